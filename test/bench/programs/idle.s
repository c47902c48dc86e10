# Counts one-second timer interrupts in r20, and waits in between.
	.section .exceptions, "ax"
	stwio	zero, 0(r8)
	addi	r20, r20, 1
	subi	ea, ea, 4
	eret

	.text
	.global _start
_start:	movia	r8, 0x10002000
	movia	r2, 49999999
	stwio	r2, 8(r8)
	srli	r2, r2, 16
	stwio	r2, 12(r8)
	movi	r2, 7
	stwio	r2, 4(r8)
	mov	r20, zero
	movi	r2, 1
	wrctl	ienable, r2
	wrctl	status, r2
1:	br	1b
