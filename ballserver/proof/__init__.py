"""A player's proof (docs/formats.md): one game's draws and one account's cards, in a small file."""
