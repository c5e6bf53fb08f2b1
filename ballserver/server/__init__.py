"""The running hall: the event loop, sockets and serial ports round the pure core."""
