"""Files as a hall would write them."""

from ballserver.catalogue import Catalogue


def write(folder, name, text):
    """`name` is such as "games/mine". The version goes on line 1."""
    path = folder / f"{name}.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"version = 1\n{text}\n", encoding="utf-8")
    return path


def own_game(folder, text):
    write(folder, "games/mine", text)
    return Catalogue(folder).game("mine")


def changed(folder, base, text):
    """A shipped game, extended. The text starts on line 3."""
    return own_game(folder, f'extends = "{base}"\n{text}')
