"""Linked play as decisions: what a host tells its members, and what each side will accept."""
