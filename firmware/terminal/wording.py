"""Sums, times and counts as a player reads them."""


def dollars(cents: int) -> str:
    return f"${cents // 100:,}.{cents % 100:02}"


def clock(ms: int) -> str:
    seconds = (ms + 999) // 1000
    return f"{seconds // 60}:{seconds % 60:02}"


def several(count: int, thing: str) -> str:
    return f"{count} {thing}" if count == 1 else f"{count} {thing}s"
