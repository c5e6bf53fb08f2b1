"""Terminals with no hardware: the real firmware and drivers, above models of pins and display."""
