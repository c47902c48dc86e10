# For ever writes a small loop to the next place in a 64 KB ring, each time with a new constant, and runs it hot.
	.global _start
_start:	movia	r16, ring
	mov	r17, zero
	movia	r18, pattern
1:	addi	r17, r17, 1
	andi	r8, r17, 0xfff
	slli	r8, r8, 4
	add	r8, r8, r16
	ldw	r9, 0(r18)
	andi	r10, r17, 0x7fff
	slli	r10, r10, 6
	or	r9, r9, r10
	stw	r9, 0(r8)
	.irp	offset, 4, 8, 12
	ldw	r9, \offset(r18)
	stw	r9, \offset(r8)
	.endr
	flushi	r8
	flushp
	movui	r4, 20000
	callr	r8
	br	1b

pattern:
	addi	r2, r2, 0
	subi	r4, r4, 1
	bne	r4, zero, pattern
	ret

	.bss
	.align	2
ring:	.skip	0x10000
