"""The console: the staff's pages, the public flashboard, and the JSON API under both."""
