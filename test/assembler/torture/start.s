# Starts a torture test and ends it with its status in r4. With LINUX defined, it runs under qemu-nios2.
	.global	_start, exit, _exit, abort
_start:
.ifndef LINUX
	movia	sp, 0x800000
.endif
	movia	gp, _gp
	movi	r4, 0
	movi	r5, 0
	call	main
	mov	r4, r2
exit:
_exit:
.ifdef LINUX
	movi	r2, 93
	trap
.endif
	break
abort:
	movi	r4, 99
	br	exit
