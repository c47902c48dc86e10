# As start.s, but with a timer interrupt every millisecond. With FULL_HANDLER defined, the handler does as much as
# a C program's: it saves registers, asks which line is high, calls a routine, and shows a count on the LEDs.
	.section .exceptions, "ax"
.ifdef FULL_HANDLER
	.macro	each_saved op
	\op	ra, 0(sp)
	.irp	n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	\op	r\n, 4 * \n(sp)
	.endr
	.endm
	.set	noat
	subi	sp, sp, 64
	each_saved stw
	rdctl	r2, ipending
	andi	r2, r2, 1
	beq	r2, zero, 1f
	call	tick
1:	each_saved ldw
	addi	sp, sp, 64
.else
	movia	et, 0x10002000
	stwio	zero, 0(et)
.endif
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

.ifdef FULL_HANDLER
	.section .exceptions
tick:	movia	r2, 0x10000000
	stwio	zero, 0x2000(r2)
	movia	r3, ticks
	ldw	r4, 0(r3)
	addi	r4, r4, 1
	stw	r4, 0(r3)
	stwio	r4, 0(r2)
	ret

	.bss
	.align	2
ticks:	.skip	4
.endif
