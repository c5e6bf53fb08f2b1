"""The wire format, shared by terminal and server. docs/protocol.md describes it."""
