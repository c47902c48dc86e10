	.file	"hash.c"
	.section	.text
	.align	2
	.global	bench
	.type	bench, @function
bench:
	addi	sp, sp, -64
	stw	r21, 44(sp)
	movhi	r21, %hiadj(words)
	addi	r21, r21, %lo(words)
	movhi	r5, %hiadj(words+128)
	movi	r2, 1
	stw	ra, 60(sp)
	stw	fp, 56(sp)
	stw	r23, 52(sp)
	stw	r22, 48(sp)
	stw	r20, 40(sp)
	stw	r19, 36(sp)
	stw	r18, 32(sp)
	stw	r17, 28(sp)
	stw	r16, 24(sp)
	mov	r4, r21
	addi	r5, r5, %lo(words+128)
	mov	r3, r2
.L2:
	slli	r2, r3, 13
	addi	r4, r4, 4
	xor	r2, r2, r3
	srli	r3, r2, 17
	xor	r2, r2, r3
	slli	r3, r2, 5
	xor	r3, r3, r2
	stw	r3, -4(r4)
	bne	r4, r5, .L2
	movhi	r2, 46
	addi	r2, r2, -14656
	stw	r2, 4(sp)
	movi	r2, 8
	mov	r19, r2
	movi	r2, 5
	movi	r23, 7
	movi	ra, 6
	movi	r22, 4
	movi	r20, 3
	movi	fp, 2
	movi	r18, 1
	mov	r9, r2
.L3:
	movi	r15, 11
	movi	r13, 6
	ror	r4, r9, r15
	ror	r3, r9, r13
	movi	r16, 2
	movi	r14, 13
	roli	r7, r9, 7
	ror	r8, r18, r14
	ror	r2, r18, r16
	xor	r5, ra, r23
	movhi	r6, %hiadj(words)
	ldw	r10, %lo(words)(r6)
	and	r5, r5, r9
	roli	r6, r18, 10
	xor	r3, r3, r4
	xor	r5, r5, r23
	or	r4, r18, fp
	xor	r3, r3, r7
	and	r4, r4, r20
	and	r7, r18, fp
	add	r3, r3, r5
	xor	r2, r2, r8
	or	r4, r4, r7
	add	r3, r3, r10
	xor	r2, r2, r6
	add	r2, r2, r4
	add	r3, r3, r19
	add	r19, r2, r3
	add	r3, r3, r22
	ror	r12, r3, r15
	ror	r11, r19, r14
	ldw	r6, 4(r21)
	ror	r8, r3, r13
	ror	r2, r19, r16
	stw	r10, 0(sp)
	roli	r7, r19, 10
	roli	r10, r3, 7
	xor	r5, r9, ra
	or	r4, r19, r18
	and	r5, r5, r3
	xor	r5, r5, ra
	add	r23, r6, r23
	and	r4, r4, fp
	and	r6, r19, r18
	xor	r8, r8, r12
	xor	r2, r2, r11
	add	r23, r5, r23
	or	r4, r4, r6
	xor	r8, r8, r10
	xor	r2, r2, r7
	add	r8, r8, r23
	add	r2, r2, r4
	add	r2, r2, r8
	add	r8, r8, r20
	mov	r20, r2
	mov	r17, r14
	ror	r12, r8, r15
	ror	r10, r20, r14
	ror	r7, r8, r13
	ldw	r14, 8(r21)
	ror	r2, r2, r16
	roli	r11, r8, 7
	roli	r6, r20, 10
	xor	r5, r3, r9
	or	r4, r19, r20
	and	r5, r5, r8
	xor	r5, r5, r9
	add	ra, r14, ra
	and	r4, r4, r18
	xor	r7, r7, r12
	xor	r2, r2, r10
	and	r10, r19, r20
	add	ra, r5, ra
	or	r4, r4, r10
	xor	r7, r7, r11
	xor	r2, r2, r6
	add	r7, r7, ra
	add	r2, r2, r4
	add	r23, r2, r7
	add	r7, r7, fp
	mov	r14, r13
	ror	r12, r23, r17
	ldw	r22, 12(r21)
	ror	r6, r7, r13
	ror	r2, r23, r16
	ror	r13, r7, r15
	roli	r11, r7, 7
	roli	r10, r23, 10
	xor	r5, r3, r8
	or	r4, r20, r23
	and	r5, r5, r7
	xor	r5, r5, r3
	add	r9, r22, r9
	xor	r6, r6, r13
	xor	r2, r2, r12
	and	r4, r4, r19
	and	r12, r20, r23
	add	r9, r5, r9
	or	r4, r4, r12
	xor	r6, r6, r11
	xor	r2, r2, r10
	add	r6, r6, r9
	add	r2, r2, r4
	add	ra, r2, r6
	add	r6, r6, r18
	ror	r13, r6, r15
	ror	r5, r6, r14
	ror	r10, ra, r17
	ror	r4, ra, r16
	xor	r5, r5, r13
	ldw	r13, 16(r21)
	roli	r12, r6, 7
	roli	r11, ra, 10
	xor	r9, r8, r7
	or	r2, r23, ra
	and	r9, r9, r6
	xor	r9, r9, r8
	add	r3, r13, r3
	xor	r4, r4, r10
	and	r2, r2, r20
	and	r10, r23, ra
	add	r3, r9, r3
	or	r2, r2, r10
	xor	r5, r5, r12
	xor	r4, r4, r11
	add	r5, r5, r3
	add	r4, r4, r2
	add	r4, r4, r5
	add	r5, r19, r5
	ror	r13, r5, r14
	ror	r3, r5, r15
	mov	r18, r17
	ror	r12, r4, r16
	ror	r17, r4, r17
	xor	r3, r13, r3
	ldw	r13, 20(r21)
	roli	r11, r5, 7
	roli	r10, r4, 10
	xor	r2, r7, r6
	or	r9, ra, r4
	and	r2, r2, r5
	add	r8, r13, r8
	xor	r2, r2, r7
	xor	r17, r12, r17
	and	r9, r9, r23
	and	r12, ra, r4
	add	r2, r2, r8
	or	r9, r9, r12
	xor	r3, r3, r11
	xor	r17, r17, r10
	add	r3, r3, r2
	add	r17, r17, r9
	add	r17, r17, r3
	add	r3, r20, r3
	ror	r13, r3, r14
	ror	r2, r3, r15
	ror	r12, r17, r16
	stw	r20, 12(sp)
	xor	r2, r13, r2
	mov	r20, r16
	ldw	r13, 24(r21)
	ror	r16, r17, r18
	roli	r11, r3, 7
	roli	r10, r17, 10
	xor	r9, r6, r5
	or	r8, r4, r17
	and	r9, r9, r3
	xor	r9, r9, r6
	add	r7, r13, r7
	xor	r16, r12, r16
	and	r8, r8, ra
	and	r12, r4, r17
	add	r7, r9, r7
	or	r8, r8, r12
	xor	r2, r2, r11
	xor	r16, r16, r10
	add	r2, r2, r7
	add	r16, r16, r8
	add	r16, r16, r2
	add	r2, r23, r2
	ror	r13, r2, r14
	ror	r7, r2, r15
	mov	fp, r15
	ror	r12, r16, r20
	ror	r15, r16, r18
	xor	r7, r13, r7
	ldw	r13, 28(r21)
	roli	r11, r2, 7
	roli	r10, r16, 10
	xor	r9, r5, r3
	or	r8, r17, r16
	and	r9, r9, r2
	add	r6, r13, r6
	and	r8, r8, r4
	xor	r9, r9, r5
	xor	r15, r12, r15
	and	r12, r17, r16
	xor	r7, r7, r11
	or	r12, r8, r12
	add	r9, r9, r6
	xor	r15, r15, r10
	add	r9, r7, r9
	add	r15, r15, r12
	add	r15, r15, r9
	add	r9, ra, r9
	ror	r13, r9, r14
	ror	r8, r9, fp
	mov	r22, r14
	ror	r12, r15, r20
	ror	r14, r15, r18
	xor	r8, r13, r8
	ldw	r13, 32(r21)
	roli	r11, r9, 7
	roli	r10, r15, 10
	xor	r6, r3, r2
	or	r7, r16, r15
	and	r6, r6, r9
	add	r5, r13, r5
	and	r7, r7, r17
	xor	r6, r6, r3
	xor	r14, r12, r14
	and	r12, r16, r15
	add	r6, r6, r5
	or	r12, r7, r12
	xor	r8, r8, r11
	xor	r14, r14, r10
	add	r8, r8, r6
	add	r14, r14, r12
	add	r14, r14, r8
	add	r8, r4, r8
	stw	r19, 8(sp)
	ror	r7, r8, fp
	mov	r19, r18
	ror	r18, r8, r22
	ror	r12, r14, r20
	ror	r13, r14, r19
	xor	r7, r18, r7
	ldw	r18, 36(r21)
	roli	r11, r8, 7
	roli	r10, r14, 10
	xor	r5, r2, r9
	or	r6, r15, r14
	and	r5, r5, r8
	add	r3, r18, r3
	and	r6, r6, r16
	xor	r5, r5, r2
	xor	r13, r12, r13
	and	r12, r15, r14
	add	r5, r5, r3
	or	r12, r6, r12
	xor	r7, r7, r11
	xor	r13, r13, r10
	add	r7, r7, r5
	add	r13, r13, r12
	add	r13, r13, r7
	add	r7, r17, r7
	stw	r4, 16(sp)
	ror	r6, r7, fp
	mov	r4, r19
	ror	r19, r7, r22
	ror	r18, r13, r20
	ror	r3, r13, r4
	xor	r6, r19, r6
	ldw	r19, 40(r21)
	roli	r12, r7, 7
	roli	r11, r13, 10
	xor	r5, r9, r8
	or	r10, r14, r13
	and	r5, r5, r7
	add	r2, r19, r2
	and	r10, r10, r15
	xor	r5, r5, r9
	xor	r3, r18, r3
	and	r18, r14, r13
	add	r5, r5, r2
	or	r18, r10, r18
	xor	r6, r6, r12
	xor	r3, r3, r11
	add	r6, r6, r5
	add	r3, r3, r18
	add	r3, r3, r6
	add	r6, r16, r6
	ror	r20, r6, r22
	ror	r5, r6, fp
	movi	r2, 2
	ror	r19, r3, r2
	xor	r5, r20, r5
	ror	r2, r3, r4
	ldw	r20, 44(r21)
	roli	r18, r6, 7
	roli	r12, r3, 10
	xor	r10, r8, r7
	or	r11, r13, r3
	and	r10, r10, r6
	add	r9, r20, r9
	and	r11, r11, r14
	xor	r10, r10, r8
	xor	r2, r19, r2
	and	r19, r13, r3
	add	r10, r10, r9
	or	r19, r11, r19
	xor	r5, r5, r18
	xor	r2, r2, r12
	add	r5, r5, r10
	add	r2, r2, r19
	add	r2, r2, r5
	add	r5, r15, r5
	mov	r4, r22
	ror	r9, r5, fp
	ror	r22, r5, r22
	ldw	fp, 48(r21)
	movi	r10, 13
	ror	r12, r2, r10
	roli	r19, r5, 7
	xor	r10, r7, r6
	and	r10, r10, r5
	movi	r20, 2
	ror	r20, r2, r20
	add	r8, fp, r8
	xor	r9, r22, r9
	xor	r10, r10, r7
	roli	r18, r2, 10
	add	r10, r10, r8
	xor	r9, r9, r19
	add	r9, r9, r10
	or	r11, r3, r2
	add	fp, r14, r9
	and	r11, r11, r13
	xor	r12, r20, r12
	movi	r8, 11
	and	r20, r3, r2
	ror	r22, fp, r4
	or	r20, r11, r20
	ror	r8, fp, r8
	xor	r12, r12, r18
	add	r12, r12, r20
	add	r12, r12, r9
	movi	r10, 13
	movi	r20, 2
	ror	r20, r12, r20
	ror	r11, r12, r10
	xor	r8, r22, r8
	ldw	r22, 52(r21)
	roli	r19, fp, 7
	roli	r18, r12, 10
	xor	r9, r6, r5
	or	r10, r2, r12
	and	r9, r9, fp
	add	r7, r22, r7
	and	r10, r10, r3
	xor	r9, r9, r6
	xor	r11, r20, r11
	and	r20, r2, r12
	add	r9, r9, r7
	or	r20, r10, r20
	xor	r8, r8, r19
	xor	r11, r11, r18
	add	r8, r8, r9
	add	r11, r11, r20
	add	r11, r11, r8
	add	r8, r13, r8
	ror	r9, r8, r4
	movi	r7, 11
	ror	r7, r8, r7
	mov	r4, r9
	movi	r20, 2
	movi	r10, 13
	ror	r22, r11, r20
	ror	r10, r11, r10
	xor	r7, r4, r7
	ldw	r4, 56(r21)
	roli	r20, r8, 7
	roli	r19, r11, 10
	xor	r9, r5, fp
	or	r18, r12, r11
	and	r9, r9, r8
	add	r6, r4, r6
	and	r18, r18, r2
	xor	r9, r9, r5
	xor	r10, r22, r10
	and	r22, r12, r11
	add	r9, r9, r6
	or	r22, r18, r22
	xor	r7, r7, r20
	xor	r10, r10, r19
	add	r7, r7, r9
	add	r10, r10, r22
	add	r10, r10, r7
	movi	r22, 6
	add	r7, r3, r7
	movi	r6, 11
	ror	r4, r7, r22
	ror	r6, r7, r6
	movi	r20, 2
	ror	r9, r10, r20
	xor	r6, r4, r6
	ldw	r4, 60(r21)
	stw	r9, 20(sp)
	movi	r9, 13
	roli	r22, r7, 7
	xor	r18, fp, r8
	add	r5, r4, r5
	ror	r9, r10, r9
	ldw	r4, 20(sp)
	and	r18, r18, r7
	or	r19, r11, r10
	xor	r18, r18, fp
	roli	r20, r10, 10
	and	r19, r19, r12
	add	r18, r18, r5
	xor	r9, r4, r9
	xor	r6, r6, r22
	and	r4, r11, r10
	or	r5, r19, r4
	add	r6, r6, r18
	ldw	r4, 4(r21)
	ldw	r18, 12(sp)
	xor	r9, r9, r20
	ldw	r19, 8(sp)
	xor	r20, r4, r18
	add	r9, r9, r5
	ldw	r4, 8(r21)
	ldw	r5, 0(sp)
	add	r9, r9, r6
	add	r6, r2, r6
	xor	r22, r5, r19
	xor	r19, r4, r23
	ldw	r4, 12(r21)
	ldw	r5, 16(sp)
	xor	r18, r4, ra
	ldw	r4, 16(r21)
	xor	r4, r4, r5
	ldw	r5, 20(r21)
	xor	r17, r5, r17
	ldw	r5, 24(r21)
	xor	r16, r5, r16
	ldw	r5, 28(r21)
	ldw	r23, 52(r21)
	ldw	ra, 56(r21)
	xor	r15, r5, r15
	ldw	r5, 32(r21)
	xor	r23, r23, r11
	stw	r23, 12(sp)
	xor	r14, r5, r14
	ldw	r5, 36(r21)
	xor	ra, ra, r10
	stw	r4, 16(r21)
	xor	r5, r5, r13
	ldw	r13, 40(r21)
	stw	r5, 0(sp)
	ldw	r5, 60(r21)
	xor	r3, r13, r3
	ldw	r13, 44(r21)
	ldw	r4, 0(sp)
	stw	ra, 16(sp)
	xor	r2, r13, r2
	ldw	r13, 48(r21)
	stw	r2, 44(r21)
	movi	r23, 2
	xor	r13, r13, r12
	stw	r13, 8(sp)
	ldw	r2, 8(sp)
	movi	r13, 11
	ror	r13, r6, r13
	stw	r2, 48(r21)
	ldw	r2, 12(sp)
	movi	ra, 13
	xor	r5, r5, r9
	stw	r13, 20(sp)
	ror	r13, r9, r23
	ror	r23, r9, ra
	movhi	ra, %hiadj(words)
	stw	r5, 60(r21)
	stw	r22, %lo(words)(ra)
	stw	r20, 4(r21)
	stw	r19, 8(r21)
	stw	r18, 12(r21)
	stw	r17, 20(r21)
	stw	r16, 24(r21)
	stw	r15, 28(r21)
	stw	r14, 32(r21)
	stw	r4, 36(r21)
	stw	r3, 40(r21)
	stw	r2, 52(r21)
	ldw	r2, 16(sp)
	movi	r5, 6
	ldw	r3, 20(sp)
	ror	r5, r6, r5
	stw	r2, 56(r21)
	xor	r2, r8, r7
	and	r2, r2, r6
	xor	r5, r5, r3
	xor	r3, r2, r8
	ldw	r2, 64(r21)
	roli	r15, r6, 7
	roli	r4, r9, 10
	or	r14, r10, r9
	and	r16, r10, r9
	and	r14, r14, r11
	add	r2, r2, fp
	xor	r13, r13, r23
	add	r2, r3, r2
	xor	r5, r5, r15
	or	r3, r14, r16
	xor	r13, r13, r4
	add	r5, r5, r2
	add	r13, r13, r3
	add	r17, r13, r5
	movi	r18, 6
	add	r5, r12, r5
	movi	r19, 11
	ror	r16, r5, r19
	ror	r12, r5, r18
	movi	r20, 2
	movi	r22, 13
	ror	r15, r17, r22
	ror	r2, r17, r20
	xor	r12, r12, r16
	ldw	r16, 68(r21)
	roli	r14, r5, 7
	roli	r13, r17, 10
	xor	r3, r7, r6
	or	r4, r9, r17
	and	r3, r3, r5
	add	r8, r16, r8
	xor	r3, r3, r7
	xor	r2, r2, r15
	and	r4, r4, r10
	and	r15, r9, r17
	add	r3, r3, r8
	or	r4, r4, r15
	xor	r12, r12, r14
	xor	r2, r2, r13
	add	r12, r12, r3
	add	r2, r2, r4
	add	r23, r2, r12
	add	r12, r11, r12
	ror	r15, r12, r19
	ror	r11, r12, r18
	ror	r14, r23, r22
	ror	r2, r23, r20
	xor	r11, r11, r15
	ldw	r15, 72(r21)
	roli	r13, r12, 7
	roli	r8, r23, 10
	xor	r4, r6, r5
	or	r3, r17, r23
	and	r4, r4, r12
	add	r7, r15, r7
	xor	r4, r4, r6
	xor	r2, r2, r14
	and	r3, r3, r9
	and	r14, r17, r23
	add	r4, r4, r7
	or	r3, r3, r14
	xor	r11, r11, r13
	xor	r2, r2, r8
	add	r11, r11, r4
	add	r2, r2, r3
	add	fp, r2, r11
	mov	r16, r18
	add	r11, r10, r11
	mov	r18, r19
	ror	r14, r11, r18
	ror	r4, r11, r16
	ror	r13, fp, r22
	ror	r2, fp, r20
	xor	r4, r4, r14
	ldw	r14, 76(r21)
	roli	r10, r11, 7
	roli	r8, fp, 10
	xor	r7, r5, r12
	or	r3, r23, fp
	and	r7, r7, r11
	xor	r7, r7, r5
	add	r6, r14, r6
	xor	r2, r2, r13
	and	r3, r3, r17
	and	r13, r23, fp
	add	r6, r7, r6
	or	r3, r3, r13
	xor	r4, r4, r10
	xor	r2, r2, r8
	add	r4, r4, r6
	add	r2, r2, r3
	add	ra, r2, r4
	mov	r15, r16
	add	r4, r9, r4
	ror	r13, r4, r18
	ror	r3, r4, r15
	ror	r7, ra, r22
	ror	r8, ra, r20
	xor	r3, r3, r13
	ldw	r13, 80(r21)
	roli	r10, r4, 7
	roli	r9, ra, 10
	xor	r6, r12, r11
	or	r2, fp, ra
	and	r6, r6, r4
	xor	r6, r6, r12
	add	r5, r13, r5
	xor	r8, r8, r7
	and	r2, r2, r23
	and	r7, fp, ra
	add	r5, r6, r5
	or	r2, r2, r7
	xor	r3, r3, r10
	xor	r8, r8, r9
	add	r3, r3, r5
	add	r8, r8, r2
	add	r8, r8, r3
	add	r3, r17, r3
	ror	r14, r3, r15
	ror	r2, r3, r18
	ror	r13, r8, r20
	ror	r7, r8, r22
	xor	r2, r14, r2
	ldw	r14, 84(r21)
	roli	r10, r3, 7
	roli	r9, r8, 10
	xor	r5, r11, r4
	or	r6, ra, r8
	and	r5, r5, r3
	add	r12, r14, r12
	xor	r5, r5, r11
	xor	r7, r13, r7
	and	r6, r6, fp
	and	r13, ra, r8
	add	r5, r5, r12
	or	r6, r6, r13
	xor	r2, r2, r10
	xor	r7, r7, r9
	add	r2, r2, r5
	add	r7, r7, r6
	add	r7, r7, r2
	add	r2, r23, r2
	ror	r10, r2, r18
	mov	r16, r15
	ror	r15, r2, r15
	ror	r14, r7, r20
	ror	r6, r7, r22
	xor	r10, r15, r10
	ldw	r15, 88(r21)
	roli	r13, r2, 7
	roli	r12, r7, 10
	xor	r9, r4, r3
	or	r5, r8, r7
	and	r9, r9, r2
	xor	r9, r9, r4
	add	r11, r15, r11
	xor	r6, r14, r6
	and	r5, r5, ra
	and	r14, r8, r7
	add	r11, r9, r11
	or	r5, r5, r14
	xor	r10, r10, r13
	xor	r6, r6, r12
	add	r10, r10, r11
	add	r6, r6, r5
	add	r6, r6, r10
	mov	r19, r18
	add	r10, fp, r10
	stw	r23, 8(sp)
	ror	r15, r6, r20
	ldw	r23, 92(r21)
	ror	r13, r10, r19
	ror	r5, r6, r22
	mov	r18, r16
	ror	r16, r10, r16
	roli	r14, r10, 7
	roli	r12, r6, 10
	xor	r9, r3, r2
	or	r11, r7, r6
	and	r9, r9, r10
	add	r4, r23, r4
	and	r11, r11, r8
	xor	r9, r9, r3
	xor	r13, r16, r13
	xor	r5, r15, r5
	and	r15, r7, r6
	add	r9, r9, r4
	or	r15, r11, r15
	xor	r13, r13, r14
	xor	r5, r5, r12
	add	r13, r9, r13
	add	r5, r5, r15
	add	r5, r5, r13
	add	r13, ra, r13
	mov	r23, r18
	ror	r16, r5, r20
	ror	r18, r13, r18
	ror	r9, r13, r19
	ror	r4, r5, r22
	stw	ra, 16(sp)
	mov	ra, r19
	ldw	r19, 96(r21)
	roli	r15, r13, 7
	roli	r14, r5, 10
	xor	r12, r2, r10
	or	r11, r6, r5
	and	r12, r12, r13
	add	r3, r19, r3
	and	r11, r11, r7
	xor	r12, r12, r2
	xor	r9, r18, r9
	xor	r4, r16, r4
	and	r16, r6, r5
	xor	r9, r9, r15
	or	r16, r11, r16
	add	r12, r12, r3
	xor	r4, r4, r14
	add	r12, r12, r9
	add	r4, r4, r16
	add	r4, r4, r12
	add	r12, r8, r12
	ror	r19, r12, r23
	ror	r11, r12, ra
	ror	r18, r4, r20
	ror	r3, r4, r22
	xor	r11, r19, r11
	ldw	r19, 100(r21)
	roli	r16, r12, 7
	roli	r15, r4, 10
	xor	r9, r10, r13
	or	r14, r5, r4
	and	r9, r9, r12
	add	r2, r19, r2
	and	r14, r14, r6
	xor	r9, r9, r10
	xor	r3, r18, r3
	and	r18, r5, r4
	add	r9, r9, r2
	or	r18, r14, r18
	xor	r11, r11, r16
	xor	r3, r3, r15
	add	r11, r11, r9
	add	r3, r3, r18
	add	r3, r3, r11
	add	r11, r7, r11
	stw	fp, 12(sp)
	ror	r9, r11, ra
	mov	fp, r20
	ror	r20, r11, r23
	ror	r19, r3, fp
	ror	r2, r3, r22
	xor	r9, r20, r9
	ldw	r20, 104(r21)
	roli	r18, r11, 7
	roli	r16, r3, 10
	xor	r14, r13, r12
	or	r15, r4, r3
	and	r14, r14, r11
	add	r10, r20, r10
	and	r15, r15, r5
	xor	r14, r14, r13
	xor	r2, r19, r2
	and	r19, r4, r3
	add	r14, r14, r10
	or	r19, r15, r19
	xor	r9, r9, r18
	xor	r2, r2, r16
	add	r9, r9, r14
	add	r2, r2, r19
	add	r2, r2, r9
	add	r9, r6, r9
	ror	r22, r9, r23
	ror	r10, r9, ra
	movi	r14, 13
	ror	r20, r2, fp
	ror	r14, r2, r14
	xor	r10, r22, r10
	ldw	r22, 108(r21)
	roli	r19, r9, 7
	roli	r18, r2, 10
	xor	r15, r12, r11
	or	r16, r3, r2
	and	r15, r15, r9
	add	r13, r22, r13
	and	r16, r16, r4
	xor	r15, r15, r12
	xor	r14, r20, r14
	and	r20, r3, r2
	add	r15, r15, r13
	or	r20, r16, r20
	xor	r10, r10, r19
	xor	r14, r14, r18
	add	r14, r14, r20
	add	r10, r10, r15
	add	r15, r14, r10
	add	r10, r5, r10
	ror	r20, r10, r23
	ror	r13, r10, ra
	movi	r14, 13
	ror	r19, r15, fp
	ror	r22, r15, r14
	xor	r13, r20, r13
	ldw	r20, 112(r21)
	roli	r18, r10, 7
	roli	r16, r15, 10
	xor	r14, r11, r9
	mov	fp, r15
	and	r14, r14, r10
	or	r15, r2, r15
	add	r12, r20, r12
	and	r15, r15, r3
	xor	r14, r14, r11
	xor	r22, r19, r22
	and	r19, r2, fp
	add	r14, r14, r12
	or	r19, r15, r19
	xor	r13, r13, r18
	xor	r22, r22, r16
	add	r13, r13, r14
	add	r22, r22, r19
	add	r22, r22, r13
	add	r19, r4, r13
	movi	r12, 2
	movi	r14, 13
	stw	fp, 0(sp)
	ror	r18, r19, r23
	ror	r16, r22, r12
	mov	fp, r23
	ror	r20, r22, r14
	ror	r23, r19, ra
	ldw	r13, 0(sp)
	xor	r20, r16, r20
	xor	r23, r18, r23
	ldw	r16, 0(sp)
	ldw	r18, 116(r21)
	roli	r15, r19, 7
	roli	r14, r22, 10
	xor	r12, r9, r10
	and	r12, r12, r19
	or	r13, r13, r22
	add	r11, r18, r11
	and	r13, r13, r2
	xor	r12, r12, r9
	and	r16, r16, r22
	add	r12, r12, r11
	or	r16, r13, r16
	xor	r23, r23, r15
	xor	r20, r20, r14
	add	r23, r23, r12
	add	r20, r20, r16
	add	r20, r20, r23
	add	r23, r3, r23
	ror	r16, r23, fp
	ror	ra, r23, ra
	movi	r12, 2
	movi	r14, 13
	xor	ra, r16, ra
	ldw	r16, 120(r21)
	ror	r15, r20, r12
	mov	r18, fp
	add	r9, r16, r9
	ror	fp, r20, r14
	ldw	r16, 0(sp)
	roli	r14, r23, 7
	roli	r13, r20, 10
	xor	r11, r10, r19
	and	r11, r11, r23
	or	r12, r22, r20
	and	r12, r12, r16
	xor	r11, r11, r10
	xor	fp, r15, fp
	and	r15, r22, r20
	add	r11, r11, r9
	or	r15, r12, r15
	xor	ra, ra, r14
	xor	fp, fp, r13
	add	ra, ra, r11
	add	fp, fp, r15
	add	fp, fp, ra
	movi	r12, 2
	add	ra, r2, ra
	movi	r14, 13
	movi	r9, 11
	ror	r16, ra, r18
	ror	r15, fp, r12
	ror	r18, fp, r14
	ror	r9, ra, r9
	roli	r13, fp, 10
	or	r11, r20, fp
	xor	r9, r16, r9
	xor	r18, r15, r18
	ldw	r16, 124(r21)
	and	r15, r20, fp
	and	r11, r11, r22
	roli	r14, ra, 7
	or	r11, r11, r15
	xor	r12, r19, r23
	xor	r18, r18, r13
	and	r12, r12, ra
	add	r18, r18, r11
	ldw	r11, 64(r21)
	xor	r12, r12, r19
	add	r10, r16, r10
	add	r10, r12, r10
	xor	r9, r9, r14
	add	r9, r9, r10
	xor	r17, r11, r17
	ldw	r10, 8(sp)
	ldw	r11, 68(r21)
	ldw	r12, 72(r21)
	add	r18, r18, r9
	xor	r11, r11, r10
	ldw	r10, 12(sp)
	stw	r11, 8(sp)
	xor	r16, r12, r10
	ldw	r12, 76(r21)
	ldw	r10, 16(sp)
	ldw	r13, 0(sp)
	stw	r17, 64(r21)
	xor	r15, r12, r10
	ldw	r10, 80(r21)
	ldw	r17, 8(sp)
	stw	r16, 72(r21)
	xor	r8, r10, r8
	ldw	r10, 84(r21)
	stw	r17, 68(r21)
	stw	r15, 76(r21)
	xor	r7, r10, r7
	ldw	r10, 88(r21)
	stw	r8, 80(r21)
	stw	r7, 84(r21)
	xor	r6, r10, r6
	ldw	r10, 92(r21)
	stw	r6, 88(r21)
	xor	r5, r10, r5
	ldw	r10, 96(r21)
	stw	r5, 92(r21)
	xor	r4, r10, r4
	ldw	r10, 100(r21)
	stw	r4, 96(r21)
	xor	r3, r10, r3
	ldw	r10, 104(r21)
	stw	r3, 100(r21)
	xor	r2, r10, r2
	ldw	r10, 108(r21)
	stw	r2, 104(r21)
	xor	r14, r10, r13
	ldw	r10, 112(r21)
	stw	r14, 108(r21)
	xor	r13, r10, r22
	ldw	r10, 116(r21)
	stw	r13, 112(r21)
	ldw	r13, 0(sp)
	xor	r12, r10, r20
	ldw	r10, 120(r21)
	stw	r12, 116(r21)
	add	r9, r13, r9
	xor	r11, r10, fp
	ldw	r10, 124(r21)
	stw	r11, 120(r21)
	xor	r10, r10, r18
	stw	r10, 124(r21)
	ldw	r2, 4(sp)
	addi	r2, r2, -1
	stw	r2, 4(sp)
	bne	r2, zero, .L3
	xor	r3, r19, r22
	xor	r3, r3, r23
	xor	r3, r3, r20
	xor	r3, r3, ra
	xor	r3, r3, fp
	xor	r2, r3, r9
	xor	r2, r2, r18
	ldw	ra, 60(sp)
	ldw	fp, 56(sp)
	ldw	r23, 52(sp)
	ldw	r22, 48(sp)
	ldw	r21, 44(sp)
	ldw	r20, 40(sp)
	ldw	r19, 36(sp)
	ldw	r18, 32(sp)
	ldw	r17, 28(sp)
	ldw	r16, 24(sp)
	addi	sp, sp, 64
	ret
	.size	bench, .-bench
	.global	words
	.section	.bss
	.align	2
	.type	words, @object
	.size	words, 128
words:
	.zero	128
	.ident	"GCC: (GNU) 12.2.0"
