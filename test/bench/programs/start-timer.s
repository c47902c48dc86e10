# As start.s, but with a timer interrupt every millisecond.
	.section .exceptions, "ax"
	movia	et, 0x10002000
	stwio	zero, 0(et)
	subi	ea, ea, 4
	eret

	.text
	.global _start
_start:	movia	sp, 0x08080000
	movia	r8, 0x10002000
	movui	r2, 49999
	stwio	r2, 8(r8)
	stwio	zero, 12(r8)
	movi	r2, 7
	stwio	r2, 4(r8)
	movi	r2, 1
	wrctl	ienable, r2
	wrctl	status, r2
	movi	r16, 4
1:	call	bench
	subi	r16, r16, 1
	bne	r16, zero, 1b
	break
