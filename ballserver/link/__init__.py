"""The server's end of the terminal link (docs/protocol.md). Bytes in, bytes out; no sockets."""
