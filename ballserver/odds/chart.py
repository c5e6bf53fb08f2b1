"""Odds as a self-contained SVG picture: curves for races, and bars for prizes."""

from collections.abc import Iterator, Sequence
from html import escape

from ballserver.odds.report import GameOdds, PatternOdds, PrizeOdds

_WIDTH = 760
_TOP = 76
_INK, _FAINT, _RULE = "#1c2430", "#5b6675", "#dde2e8"
# Okabe and Ito's colours, which stay distinct under colour blindness.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")


def of_pattern(odds: PatternOdds) -> str:
    curves: list[tuple[str, Sequence[float]]] = [("one card", odds.within)]
    if odds.race:
        curves.append((f"{odds.cards:,} cards", odds.race.within))
    return _curves(odds.pattern, "Chance of a bingo within so many calls", curves)


def of_game(odds: GameOdds) -> str:
    if odds.paytable:
        about = f"What each prize returns of the stake. In all, {odds.paytable_paid:.2%}"
        return _bars(odds.title, about, odds.paytable)
    if odds.spots:
        return _bars(odds.title, "What a chip on each spot returns of its stake", odds.spots)
    about = f"Chance that each stage is over within so many calls, with {odds.cards:,} cards"
    curves = [
        (f"{n}. {stage.pattern}", stage.race.within) for n, stage in enumerate(odds.stages, 1)
    ]
    return _curves(odds.title, about, curves)


def _curves(title: str, about: str, curves: Sequence[tuple[str, Sequence[float]]]) -> str:
    left, right, bottom = 64, 550, 376
    balls = len(curves[0][1]) - 1

    def x(calls: int) -> float:
        return left + (right - left) * calls / balls

    def y(chance: float) -> float:
        return bottom - (bottom - _TOP) * chance

    def parts() -> Iterator[str]:
        for chance in (0, 0.25, 0.5, 0.75, 1):
            yield f'<path d="M{left} {y(chance):.1f}H{right}" stroke="{_RULE}"/>'
            yield _text(left - 8, y(chance) + 4, f"{chance:.0%}", _FAINT, "end")
        for calls in range(0, balls + 1, 10 if balls > 75 else 5):
            yield _text(x(calls), bottom + 20, str(calls), _FAINT, "middle")
        yield _text((left + right) / 2, bottom + 42, "Calls", _FAINT, "middle")
        for index, ((name, within), colour) in enumerate(zip(curves, _COLOURS, strict=False)):
            points = " ".join(f"{x(n):.1f},{y(chance):.1f}" for n, chance in enumerate(within))
            pen = f'fill="none" stroke="{colour}" stroke-width="2.5"'
            yield f'<polyline points="{points}" {pen}/>'
            yield f'<path d="M{right + 16} {_TOP + 22 * index}h18" {pen}/>'
            yield _text(right + 40, _TOP + 22 * index + 4, name, _INK)

    return _picture(title, about, bottom + 60, parts())


def _bars(title: str, about: str, prizes: Sequence[PrizeOdds]) -> str:
    left, longest, step = 270, 300, 26
    most = max(prize.paid for prize in prizes)

    def parts() -> Iterator[str]:
        for index, prize in enumerate(prizes):
            top, width = _TOP + step * index, max(longest * prize.paid / most, 1)
            name = f"{prize.name} in {prize.within}" if prize.within else prize.name
            yield _text(
                left - 10, top + 13, f"{name}, ${prize.prize_cents / 100:,.2f}", _INK, "end"
            )
            yield f'<path d="M{left} {top}h{width:.1f}v18H{left}z" fill="{_COLOURS[0]}"/>'
            yield _text(
                left + width + 8, top + 13, f"{prize.paid:.2%}, {one_in(prize.chance)}", _FAINT
            )

    return _picture(title, about, _TOP + step * len(prizes) + 16, parts())


def one_in(chance: float) -> str:
    if not chance:
        return "never"
    times = 1 / chance
    return f"1 in {times:.3g}" if times < 99.95 or times > 1e12 else f"1 in {times:,.0f}"


def _text(x: float, y: float, words: str, colour: str, anchor: str = "start") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(words)}</text>'


def _picture(title: str, about: str, height: int, parts: Iterator[str]) -> str:
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" role="img"'
        f' viewBox="0 0 {_WIDTH} {height}" font-family="sans-serif" font-size="13">',
        f"<title>{escape(title)}: {escape(about)}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        f'<g font-size="19" font-weight="bold">{_text(24, 32, title, _INK)}</g>',
        _text(24, 53, about, _FAINT),
        *parts,
        "</svg>\n",
    ]
    return "\n".join(lines)
