# Single bytes to and from the RS-232 port. The port interrupts only once 96 bytes
# are waiting, so it is polled. Its 128-byte FIFO fills in 12 ms.
.include "de1.inc"

# Sends the byte in r4, waiting for room.
function serial_put
        movia   r8, RS232_BASE
1:      ldwio   r2, UART_CONTROL(r8)
        andhi   r2, r2, UART_WSPACE_HI
        beq     r2, zero, 1b
        stwio   r4, UART_DATA(r8)
        ret

# Returns the next byte received in r2, or -1 if there is none.
function serial_poll
        movia   r8, RS232_BASE
        ldwio   r2, UART_DATA(r8)
        andi    r3, r2, UART_RVALID
        andi    r2, r2, 0xff
        bne     r3, zero, 1f
        movi    r2, -1
1:      ret
