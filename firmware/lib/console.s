# Single bytes to and from the console, which is the JTAG UART.
.include "de1.inc"

shared console_held                     # a data register word that was read early, or 0

# Sends the byte in r4. Events are served while there is no room, which lasts
# for as long as no terminal is attached.
function console_put
        movia   r8, JTAG_UART_BASE
        ldwio   r2, UART_CONTROL(r8)
        andhi   r2, r2, UART_WSPACE_HI
        beq     r2, zero, 1f
        stwio   r4, UART_DATA(r8)
        ret
1:      enter   r16
        mov     r16, r4
2:      call    events_poll
        movia   r8, JTAG_UART_BASE
        ldwio   r2, UART_CONTROL(r8)
        andhi   r2, r2, UART_WSPACE_HI
        beq     r2, zero, 2b
        stwio   r16, UART_DATA(r8)
        leave

# Returns the next byte typed in r2, or -1 if there is none yet.
function console_poll
        load    r2, console_held
        store   zero, console_held
        bne     r2, zero, 1f
        movia   r8, JTAG_UART_BASE
        ldwio   r2, UART_DATA(r8)
        andi    r3, r2, UART_RVALID
        bne     r3, zero, 1f
        movi    r2, -1
        ret
1:      andi    r2, r2, 0xff
        ret

# Waits for a byte to be typed, and returns it in r2.
function console_get
        enter
        br      2f
1:      movi    r4, 1
        call    events_wait
2:      call    console_poll
        blt     r2, zero, 1b
        leave
