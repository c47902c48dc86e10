# Plain bytes to and from the RS-232 port. A program that calls serial_poll has the port
# to itself: the library then reads nothing from it, and so cannot hand back to the monitor.
.include "de1.inc"

# Returns the next byte received in r2, or -1 if there is none.
function serial_poll
        jmpi    uart_poll
