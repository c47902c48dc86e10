# What runs before main, in a program with no _start of its own.
.include "de1.inc"

        .section .reset, "ax"           # KEY0 restarts here
        jmpi    _start

# Sets the stack, clears .bss and calls main. When that returns it halts, unless a host may call.
function _start
        movia   sp, STACK_TOP
        movia   r8, __bss_start
        movia   r9, __bss_end
        br      2f
1:      stb     zero, 0(r8)
        addi    r8, r8, 1
2:      bltu    r8, r9, 1b
        call    host_listen
        call    main
        call    host_linger
3:      br      3b
