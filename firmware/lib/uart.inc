# Reading either kind of serial core.

# Puts the serial core's address in a register.
.macro uart_base register
.ifdef SERIAL_BASE
        movia   \register, SERIAL_BASE
.endif
.endm

# Takes a received byte into r2, or else branches. It changes r3.
.macro uart_take base, otherwise
.ifndef SERIAL_BASE
        br      \otherwise
.else
.if SERIAL_IS_AVALON
        ldwio   r2, AVALON_STATUS(\base)
        andi    r3, r2, AVALON_RRDY
        beq     r3, zero, \otherwise
        ldwio   r2, AVALON_RXDATA(\base)
.else
        ldwio   r2, UART_DATA(\base)
        andi    r3, r2, UART_RVALID
        beq     r3, zero, \otherwise
.endif
        andi    r2, r2, 0xff
.endif
.endm
