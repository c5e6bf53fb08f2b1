"""Listening sockets, with a clear message when an address can't be had."""

import socket

from ballserver.config import Address
from ballserver.refusal import Refusal


def listen(address: Address) -> tuple[socket.socket, Address]:
    """The socket, and the address that it really has."""
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        listening = socket.create_server(address, family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        fix = "Stop whatever is using it, or choose another address."
        raise Refusal("address", f"Can't listen on {address}: {cause}. {fix}") from None
    # Accepted sockets inherit this. asyncio sets it only on sockets that it makes itself.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening, Address(address.host, listening.getsockname()[1])
