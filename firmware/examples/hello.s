# Prints a greeting through the JTAG UART, with no help from the library.
#   de1 run hello.s

.equ JTAG_UART, 0x10001000              # data at offset 0, control at offset 4

        .text
        .global _start
_start: movia   r8, JTAG_UART
        movia   r9, greeting
next:   ldbu    r10, 0(r9)
        beq     r10, zero, done
wait:   ldwio   r11, 4(r8)
        andhi   r11, r11, 0xffff        # the upper half counts the room left to write
        beq     r11, zero, wait
        stwio   r10, 0(r8)
        addi    r9, r9, 1
        br      next
done:   br      done

        .data
greeting:
        .asciz  "Hello from the DE1!\n"
