"""The terminal's end of docs/protocol.md, with no I/O of its own."""
