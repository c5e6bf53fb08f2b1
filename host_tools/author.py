"""Who the journal names for what is done from the command line."""

import getpass


def author() -> str:
    """Whoever can open a hall's folder can do anything in it, so the system's login is the name."""
    try:
        return f"shell:{getpass.getuser()}"
    except (KeyError, OSError):
        return "shell"
