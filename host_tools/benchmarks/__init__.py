"""Benchmarks of the server and the audit, each beside its floor (docs/performance.md)."""
