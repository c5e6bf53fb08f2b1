"""The sixteen colours. The first six run from dark to light, which smooths the edges of text."""

NIGHT = 0
PANEL = 1
SLATE = 2
GREY = 3
SILVER = 4
WHITE = 5
GOLD = 6
BRONZE = 7
RED = 8
WINE = 9
ROSE = 10
GREEN = 11
MINT = 12
BLUE = 13
VIOLET = 14
ORANGE = 15

PALETTE = (
    0x0A1028,
    0x1C2850,
    0x44527C,
    0x8490B0,
    0xC4CCE0,
    0xFFFFFF,
    0xFFC820,
    0x987824,
    0xD81C38,
    0x701830,
    0xF094A0,
    0x0C8844,
    0x78DCA0,
    0x2068E0,
    0x8440C8,
    0xE86C10,
)

COLUMNS = (BLUE, RED, VIOLET, GREEN, ORANGE)
"""A colour for each fifth of the balls: B, I, N, G and O."""


def between(paper: int, ink: int, thirds: int) -> int:
    """The colour nearest to a blend of `thirds` parts in three of ink with paper."""
    red, green, blue = (
        ((PALETTE[ink] >> shift & 255) * thirds + (PALETTE[paper] >> shift & 255) * (3 - thirds))
        // 3
        for shift in (16, 8, 0)
    )
    nearest, least = ink, 1 << 20
    for colour, rgb in enumerate(PALETTE):
        r, g, b = (rgb >> 16) - red, (rgb >> 8 & 255) - green, (rgb & 255) - blue
        distance = 3 * r * r + 5 * g * g + 2 * b * b
        if distance < least:
            nearest, least = colour, distance
    return nearest
