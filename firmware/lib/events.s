# The work that goes on in the background, whenever the program waits.
.include "de1.inc"

.equ BYTES_PER_POLL, 128                # so that a flood cannot starve the program

shared events_on_serial                 # a routine that takes each received byte in r4, or 0
shared events_on_tick                   # a routine to call at each tick, or 0

# Serves the RS-232 port and the clock, without waiting.
function events_poll
        enter   r16, r17
        load    r16, events_on_serial
        beq     r16, zero, 2f
        movi    r17, BYTES_PER_POLL
1:      call    serial_poll
        blt     r2, zero, 2f
        mov     r4, r2
        callr   r16
        subi    r17, r17, 1
        bne     r17, zero, 1b
2:      call    timer_poll
        beq     r2, zero, 3f
        load    r8, events_on_tick
        beq     r8, zero, 3f
        callr   r8
3:      leave

# Waits for a received byte or a tick, and serves it. If r4 is not 0, typing ends the wait too.
function events_wait
        enter
        load    r8, console_held
        beq     r4, zero, 1f
        bne     r8, zero, .Lserve
1:      load    r5, events_on_serial
        load    r6, timer_in_use
        movia   r8, JTAG_UART_BASE
        movia   r9, RS232_BASE
        movia   r10, TIMER_BASE

        # This loop only reads devices, so an emulator can skip it. Aligned, it lies in one SDRAM row.
        .align  6
.Lwait: beq     r4, zero, 2f
        ldwio   r2, UART_DATA(r8)
        andi    r3, r2, UART_RVALID
        bne     r3, zero, .Ltyped
2:      beq     r5, zero, 3f
        ldwio   r2, UART_DATA(r9)
        andi    r3, r2, UART_RVALID
        bne     r3, zero, .Lreceived
3:      beq     r6, zero, .Lwait
        ldwio   r2, TIMER_STATUS(r10)
        andi    r3, r2, TIMER_TO
        beq     r3, zero, .Lwait
        br      .Lserve

.Ltyped:
        store   r2, console_held
        br      .Lserve
.Lreceived:
        andi    r4, r2, 0xff
        callr   r5
.Lserve:
        call    events_poll
        leave
