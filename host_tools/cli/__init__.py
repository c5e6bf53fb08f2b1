"""The `hardway` command. Each module is one command or group, and imports its work late."""
