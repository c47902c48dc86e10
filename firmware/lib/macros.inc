# Shorthand used throughout the firmware.
#
# Routines follow the standard calling convention: arguments in r4 to r7, results in
# r2 and r3. A call may change r1 to r15, and keeps r16 to r23 and sp.

# Starts a routine that other files can call.
.macro function name
        .global \name
        routine \name
.endm

# Starts a routine that is private to this file.
.macro routine name
        .text
        .align  2
        .type   \name, @function
\name:
.endm

# Moves ra and the listed registers to or from the stack.
.macro stack_frame instruction, registers:vararg
        \instruction ra, 0(sp)
        .set    .Lslot, 4
        .ifnb   \registers
        .irp    register, \registers
        \instruction \register, .Lslot(sp)
        .set    .Lslot, .Lslot + 4
        .endr
        .endif
.endm

# Opens a routine that calls others: saves ra and the listed registers.
# The "leave" that it defines restores the same ones and returns.
.macro enter registers:vararg
        .set    .Lframe, 4
        .ifnb   \registers
        .irp    register, \registers
        .set    .Lframe, .Lframe + 4
        .endr
        .endif
        subi    sp, sp, .Lframe
        stack_frame stw, \registers
        .purgem leave
        .macro  leave
        stack_frame ldw, \registers
        addi    sp, sp, .Lframe
        ret
        .endm
.endm

.macro leave
        .error  "leave needs an enter before it"
.endm

# Reserves memory that starts as zeros: "shared" for all files, "private" for this one.
.macro private name, size=4
        .pushsection .bss
        .balign 4
        .type   \name, @object
        .size   \name, \size
\name:  .skip   \size
        .popsection
.endm

.macro shared name, size=4
        .global \name
        private \name, \size
.endm

# Reads or writes a word by name. "store" uses the register at.
.macro load register, name
        movhi   \register, %hiadj(\name)
        ldw     \register, %lo(\name)(\register)
.endm

.macro store register, name
        .set    noat
        movhi   at, %hiadj(\name)
        stw     \register, %lo(\name)(at)
        .set    at
.endm

# Puts a string among the constants, under a label.
.macro string_at label, text
        .pushsection .rodata.strings, "a"
\label: .asciz  "\text"
        .popsection
.endm

# Prints text, with r5, r6 and r7 for its % codes. See console_printf.
.macro say text
        string_at .Lsay\@, "\text"
        movia   r4, .Lsay\@
        call    console_printf
.endm

# A word that points to a string.
.macro string_pointer text
        string_at .Lstring\@, "\text"
        .word   .Lstring\@
.endm

# A table for parse_keyword: "keywords name", then "keyword text, value" lines, then "end_keywords".
.macro keywords name
        .section .rodata
        .align  2
\name:
.endm

.macro keyword text, value
        string_pointer "\text"
        .word   \value
.endm

.macro end_keywords
        .word   0
.endm
