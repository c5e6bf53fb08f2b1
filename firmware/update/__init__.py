"""Signed changes of firmware and network settings. docs/updates.md describes them."""
