"""A jurisdiction's limits, as data. A programme that breaks one is refused under its name."""

from collections.abc import Iterator
from decimal import Decimal
from math import ceil
from typing import Literal

from ballserver.refusal import Refusal
from ballserver.rules.game import Prize, Rules
from ballserver.rules.programme import Programme
from ballserver.rules.rule import Rule


class Profile(Rule, frozen=True):
    """Each switch allows something when true, and a cap of zero is no cap."""

    name: str
    title: str
    about: str = ""
    based_on: str = ""
    """The profile that this one changes."""
    play_money: bool = False
    """Balances stand for nothing. Word cards need this."""
    pre_drawn: bool = True
    """Games whose balls are, or appear to be, drawn before the card is bought."""
    one_touch: bool = True
    """Play that needs no press after the purchase."""
    solo: bool = True
    """Games that one player can play alone."""
    reels: bool = True
    """Reels or a wheel beside the card."""
    on_demand: bool = True
    """Games that run off the floor, whenever players ask."""
    table_games: bool = True
    ball_source: Literal["either", "draw", "keyed"] = "either"
    ball_check: bool = False
    """No floor game starts until the session has a supervisor's good check of the balls."""
    most_cards: int = 0
    """For one player in one game."""
    game_prizes_cents: int = 0
    session_prizes_cents: int = 0
    card_stakes: bool = False
    """Playing cards for money. Unlike the others, this is off until it is turned on."""

    def check(self, programme: Programme) -> None:
        for rule, reason in self.breaches(programme):
            raise Refusal(
                "profile",
                f"The {self.name} profile's rule '{rule}' refuses {programme.name}: {reason}.",
            )

    def breaches(self, programme: Programme) -> Iterator[tuple[str, str]]:
        """Each broken rule, named by its key in a profile file, and the reason."""
        for game in programme.games:
            for rule, reason in self._game_breaches(game):
                yield rule, f"{game.name} {reason}"
        if cap := self.session_prizes_cents:
            paying = [game for game in programme.games if not game.bino]
            prizes = [most_paid_cents(game) for game in paying]
            endless = any(programme.repeat or game.sales.schedule != "programme" for game in paying)
            total = None if endless or None in prizes else sum(filter(None, prizes))
            if total is None or total > cap:
                fix = "Play a fixed list of floor games whose prizes fit"
                yield "session_prizes", f"the session {_over(total, cap)}. {fix}"

    def _game_breaches(self, game: Rules) -> Iterator[tuple[str, str]]:
        if not game.at_table:
            yield from self._ball_breaches(game)
        elif game.table and not (self.card_stakes or self.play_money):
            fix = "Where that is lawful, turn on Card stakes in Settings, or with hardway configure"
            yield "card_stakes", f"is played with playing cards for stakes. {fix}"
        if cap := self.game_prizes_cents:
            most = most_paid_cents(game)
            if most is None or most > cap:
                fix = "Use fixed prizes that fit, or set most_players"
                yield "game_prizes", f"{_over(most, cap)}. {fix}"

    def _ball_breaches(self, game: Rules) -> Iterator[tuple[str, str]]:
        instead = "Choose another game"
        if game.cards.kind == "words" and not self.play_money:
            yield "play_money", "has word cards, which are for free play. Use the free-play profile"
        if game.spots and not self.table_games:
            yield "table_games", f"is a table game. {instead}"
        if _pre_drawn(game) and not self.pre_drawn:
            yield "pre_drawn", f"sells cards for balls that are already out. {instead}"
        if game.sales.least_players < 2 and not self.solo:
            yield "solo", f"can be played by one player alone. {instead}"
        if game.show and not self.reels:
            yield "reels", "shows reels or a wheel. Set show = false"
        if game.sales.schedule != "programme" and not self.on_demand:
            yield "on_demand", f"is played off the floor. {instead}"
        if _one_touch(game) and not self.one_touch:
            yield "one_touch", 'daubs or claims for the player. Set both to "press"'
        if self.ball_source not in ("either", game.balls.source):
            yield "ball_source", f'needs source = "{self.ball_source}" under [balls]'
        if 0 < self.most_cards < game.cards.most:
            yield (
                "most_cards",
                f"sells a player {game.cards.most} cards, and the cap is {self.most_cards}. "
                "Lower most under [cards]",
            )


def _pre_drawn(game: Rules) -> bool:
    scratch = game.sales.most_players == 1 and bool(game.paytable)
    return bool(game.balls.before or game.balls.given or scratch)


def _one_touch(game: Rules) -> bool:
    """On the floor either press will do. A race played on demand needs both."""
    automatic = (game.claims.daub == "automatic", game.claims.claim == "automatic")
    return any(automatic) if game.stages and game.sales.schedule != "programme" else all(automatic)


def _over(cents: int | None, cap_cents: int) -> str:
    pays = "has no limit to its prizes" if cents is None else f"can pay ${cents / 100:,.2f}"
    return f"{pays}, and the cap is ${cap_cents / 100:,.2f}"


def most_paid_cents(game: Rules) -> int | None:
    """A ceiling on what one game pays in all, or None where its rules set none."""
    if game.table:
        return None if game.table.carries else game.most_cents * game.sales.most_players
    price = max(game.sales.prices_cents)
    claims = game.claims

    def to_each_card(prize: Prize) -> Decimal:
        free = prize.free_games
        return prize.times * price + (free.cards * free.price_cents if free else 0)

    fixed = 0
    per_card = max((row.prize.cents + to_each_card(row.prize) for row in game.paytable), default=0)
    multiples = [spot.times for spot in game.spots]
    multiples += [gap.times for spot in game.spots for gap in spot.between]
    per_card += max(multiples, default=0) * price
    for stage in game.stages:
        jackpot = stage.jackpot
        if jackpot and (jackpot.sales_percent or jackpot.session_cents):
            return None
        fixed += max(stage.prize.cents, jackpot.seed_cents if jackpot else 0)
        per_card += to_each_card(stage.prize) + stage.prize.sales_percent * price / 100
        per_card += max(claims.round_up_cents, claims.least_share_cents)
    if per_card and not game.sales.most_players:
        return None
    return fixed + ceil(per_card * game.sales.most_players * game.cards.most)
