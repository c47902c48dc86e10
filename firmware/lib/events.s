# The work that goes on in the background, whenever the program waits.
.include "de1.inc"
.include "uart.inc"

.equ BYTES_PER_POLL, 256                # so that a flood cannot starve the program

shared events_on_serial                 # a routine that takes each received byte in r4, or 0
shared events_on_tick                   # a routine to call at each tick, or 0

# Serves the RS-232 port and the clock, without waiting.
function events_poll
        load    r2, events_on_serial
        beq     r2, zero, serve_rest
        uart_base r8
        uart_take r8, serve_rest
        mov     r4, r2

# Serves the received byte in r4 and those that follow it, and then the rest.
routine serve_bytes
        enter   r16, r17
        load    r16, events_on_serial
        movi    r17, BYTES_PER_POLL
1:      callr   r16
        subi    r17, r17, 1
        beq     r17, zero, 2f
        call    uart_poll_next
        mov     r4, r2
        bge     r2, zero, 1b
2:      call    serve_rest
        leave

routine serve_rest
        enter
        call    timer_poll
        beq     r2, zero, 1f
        load    r8, events_on_tick
        beq     r8, zero, 1f
        callr   r8
1:      call    tether_flush
        leave

# Waits for a received byte or a tick, and serves it. If r4 is not 0, typing ends the wait too,
# and the next byte typed is then in console_held.
function events_wait
        enter   r16
        mov     r16, r4
        call    tether_flush
        beq     r16, zero, 1f
        call    hold_typing
        bne     r2, zero, .Lserve
1:      load    r5, events_on_serial
        load    r6, timer_in_use
.ifdef JTAG_UART_BASE
        movia   r8, JTAG_UART_BASE
.endif
        uart_base r9
.ifdef TIMER_BASE
        movia   r10, TIMER_BASE
.endif

        # This loop only reads devices, so an emulator can skip it. Aligned, it lies in one SDRAM row.
        .align  7
.Lwait:
.ifdef JTAG_UART_BASE
        beq     r16, zero, 2f
        ldwio   r2, UART_DATA(r8)
        andi    r3, r2, UART_RVALID
        bne     r3, zero, .Ltyped
.endif
2:      beq     r5, zero, 3f
        uart_take r9, 3f
        br      .Lreceived
3:      beq     r6, zero, .Lwait
        ldwio   r2, TIMER_STATUS(r10)
        andi    r3, r2, TIMER_TO
        beq     r3, zero, .Lwait
        br      .Lserve

.Ltyped:
        store   r2, console_held
.Lserve:
        call    events_poll
        br      4f
.Lreceived:
        mov     r4, r2
        call    serve_bytes
4:      beq     r16, zero, 5f
        call    hold_typing
5:      leave

# Returns console_held in r2, after filling it from the host's typing if it was empty.
routine hold_typing
        enter
        load    r2, console_held
        bne     r2, zero, 1f
        call    tether_take
        store   r2, console_held
1:      leave
