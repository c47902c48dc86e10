	.file	"life.c"
	.section	.text
	.align	2
	.type	next, @function
next:
	addi	sp, sp, -8
	stw	fp, 4(sp)
	addi	fp, sp, 4
	stw	r4, -4(fp)
	ldw	r2, -4(fp)
	slli	r2, r2, 13
	ldw	r3, -4(fp)
	xor	r2, r3, r2
	stw	r2, -4(fp)
	ldw	r2, -4(fp)
	srli	r2, r2, 17
	ldw	r3, -4(fp)
	xor	r2, r3, r2
	stw	r2, -4(fp)
	ldw	r2, -4(fp)
	slli	r3, r2, 5
	ldw	r2, -4(fp)
	xor	r2, r3, r2
	mov	sp, fp
	ldw	fp, 0(sp)
	addi	sp, sp, 4
	ret
	.size	next, .-next
	.section	.bss
	.type	cells, @object
	.size	cells, 8192
	.align	0
cells:
	.zero	8192
	.section	.text
	.align	2
	.type	neighbours, @function
neighbours:
	addi	sp, sp, -28
	stw	fp, 24(sp)
	addi	fp, sp, 24
	stw	r4, -16(fp)
	stw	r5, -20(fp)
	stw	r6, -24(fp)
	stw	zero, -4(fp)
	movi	r2, -1
	stw	r2, -8(fp)
	br	.L4
.L9:
	movi	r2, -1
	stw	r2, -12(fp)
	br	.L5
.L8:
	ldw	r2, -8(fp)
	bne	r2, zero, .L6
	ldw	r2, -12(fp)
	beq	r2, zero, .L7
.L6:
	ldw	r3, -8(fp)
	ldw	r2, -20(fp)
	add	r2, r3, r2
	andi	r3, r2, 63
	ldw	r4, -12(fp)
	ldw	r2, -24(fp)
	add	r2, r4, r2
	andi	r2, r2, 63
	ldw	r4, -16(fp)
	slli	r4, r4, 6
	add	r3, r4, r3
	slli	r3, r3, 6
	add	r3, r3, r2
	movhi	r2, %hiadj(cells)
	add	r2, r3, r2
	ldbu	r2, %lo(cells)(r2)
	andi	r2, r2, 0xff
	ldw	r3, -4(fp)
	add	r2, r3, r2
	stw	r2, -4(fp)
.L7:
	ldw	r2, -12(fp)
	addi	r2, r2, 1
	stw	r2, -12(fp)
.L5:
	ldw	r2, -12(fp)
	cmplti	r2, r2, 2
	bne	r2, zero, .L8
	ldw	r2, -8(fp)
	addi	r2, r2, 1
	stw	r2, -8(fp)
.L4:
	ldw	r2, -8(fp)
	cmplti	r2, r2, 2
	bne	r2, zero, .L9
	ldw	r2, -4(fp)
	mov	sp, fp
	ldw	fp, 0(sp)
	addi	sp, sp, 4
	ret
	.size	neighbours, .-neighbours
	.align	2
	.global	bench
	.type	bench, @function
bench:
	addi	sp, sp, -44
	stw	ra, 40(sp)
	stw	fp, 36(sp)
	addi	fp, sp, 36
	movi	r2, 1
	stw	r2, -4(fp)
	stw	zero, -8(fp)
	stw	zero, -12(fp)
	br	.L12
.L13:
	ldw	r4, -4(fp)
	call	next
	stw	r2, -4(fp)
	ldw	r2, -4(fp)
	srli	r4, r2, 31
	ldw	r2, -12(fp)
	srli	r3, r2, 6
	ldw	r2, -12(fp)
	andi	r2, r2, 63
	slli	r3, r3, 6
	add	r3, r3, r2
	movhi	r2, %hiadj(cells)
	add	r2, r3, r2
	stb	r4, %lo(cells)(r2)
	ldw	r2, -12(fp)
	addi	r2, r2, 1
	stw	r2, -12(fp)
.L12:
	ldw	r2, -12(fp)
	cmpltui	r2, r2, 4096
	bne	r2, zero, .L13
	stw	zero, -16(fp)
	br	.L14
.L23:
	stw	zero, -20(fp)
	br	.L15
.L22:
	stw	zero, -24(fp)
	br	.L16
.L21:
	ldw	r2, -16(fp)
	andi	r2, r2, 1
	stw	r2, -28(fp)
	ldw	r6, -24(fp)
	ldw	r5, -20(fp)
	ldw	r4, -28(fp)
	call	neighbours
	stw	r2, -32(fp)
	ldw	r2, -32(fp)
	cmpeqi	r2, r2, 3
	bne	r2, zero, .L17
	ldw	r2, -32(fp)
	cmpnei	r2, r2, 2
	bne	r2, zero, .L18
	ldw	r2, -28(fp)
	slli	r3, r2, 6
	ldw	r2, -20(fp)
	add	r2, r3, r2
	slli	r3, r2, 6
	ldw	r2, -24(fp)
	add	r3, r3, r2
	movhi	r2, %hiadj(cells)
	add	r2, r3, r2
	ldbu	r2, %lo(cells)(r2)
	andi	r2, r2, 0xff
	beq	r2, zero, .L18
.L17:
	movi	r2, 1
	br	.L19
.L18:
	mov	r2, zero
.L19:
	stb	r2, -33(fp)
	ldw	r2, -28(fp)
	cmpeq	r2, r2, zero
	andi	r2, r2, 0xff
	slli	r3, r2, 6
	ldw	r2, -20(fp)
	add	r2, r3, r2
	slli	r3, r2, 6
	ldw	r2, -24(fp)
	add	r4, r3, r2
	ldbu	r3, -33(fp)
	movhi	r2, %hiadj(cells)
	add	r2, r4, r2
	stb	r3, %lo(cells)(r2)
	ldbu	r2, -33(fp)
	beq	r2, zero, .L20
	ldw	r2, -8(fp)
	roli	r3, r2, 1
	ldw	r2, -24(fp)
	add	r3, r3, r2
	ldw	r2, -20(fp)
	slli	r2, r2, 8
	add	r2, r3, r2
	stw	r2, -8(fp)
.L20:
	ldw	r2, -24(fp)
	addi	r2, r2, 1
	stw	r2, -24(fp)
.L16:
	ldw	r2, -24(fp)
	cmpltui	r2, r2, 64
	bne	r2, zero, .L21
	ldw	r2, -20(fp)
	addi	r2, r2, 1
	stw	r2, -20(fp)
.L15:
	ldw	r2, -20(fp)
	cmpltui	r2, r2, 64
	bne	r2, zero, .L22
	ldw	r2, -16(fp)
	addi	r2, r2, 1
	stw	r2, -16(fp)
.L14:
	ldw	r2, -16(fp)
	cmpltui	r2, r2, 600
	bne	r2, zero, .L23
	ldw	r2, -8(fp)
	mov	sp, fp
	ldw	ra, 4(sp)
	ldw	fp, 0(sp)
	addi	sp, sp, 8
	ret
	.size	bench, .-bench
	.ident	"GCC: (GNU) 12.2.0"
