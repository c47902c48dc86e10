# Apart from serial.s, so that a program that only sends can still be flashed over.
.include "de1.inc"

# Sends the byte in r4 on the RS-232 port, waiting for room.
function serial_put
        jmpi    uart_put
