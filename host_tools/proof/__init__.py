"""Checking a player's proof, with nothing but the file and the keys that the player trusts."""
