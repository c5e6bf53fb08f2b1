"""Good claims are taken, bad ones are not, and no bingo is passed over in silence.

Only the cards that an entry names are judged as it goes by. All of a game's cards are judged
once a stage, looking back, which finds the same faults as judging them after every ball.
"""

from ballserver.game.game import Game
from ballserver.journal.entries import games
from ballserver.journal.entries.base import GameEntry
from ballserver.rules.game import Stage
from host_tools.audit import winners, wording
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case, Race
from host_tools.audit.checks.progress import in_play
from host_tools.audit.checks.table import checks
from host_tools.audit.wording import party


def open_stage(case: Case, entry: GameEntry, call: int, what: str) -> tuple[Game, Stage]:
    game = in_play(case, entry, what)
    if game.stage is None:
        raise Breach(f"{what} in game {game.id} when no prize was left to play for.")
    need(call == game.call, f"{what} in game {game.id} for call {call}, on call {game.call}.")
    return game, game.stage


@checks(games.ClaimMade)
def made(case: Case, entry: games.ClaimMade) -> None:
    game, stage = open_stage(case, entry, entry.call, "A claim was taken")
    _check_held(game, entry.account, entry.cards)
    rules = game.rules
    what = f"A claim by {party(entry.account)} was taken in game {game.id}"
    if entry.by == games.LAST_BALL:
        need(len(game.marks) > rules.layout.balls, f"{what} as if on the last ball, but too soon.")
        good = winners.earliest(winners.contenders(game, stage))
    else:
        good = winners.claimable(game, stage, entry.cards)
    if bad := set(entry.cards) - good:
        raise Breach(
            f"{what}, but {wording.cards(bad)} could not claim {wording.pattern(stage)} on call "
            f"{game.call}."
        )
    allowed = {games.AUTOMATIC: rules.claims.claim == "automatic"}
    allowed[games.ABSENT] = rules.claims.for_absent
    need(allowed.get(entry.by, True), f"{what} without a press, which the rules don't allow.")


@checks(games.ClaimRefused)
def refused(case: Case, entry: games.ClaimRefused) -> None:
    game = case.game(entry)
    hand = game.hands.get(entry.account)
    held = tuple(hand.cards if hand else ())
    _check_held(game, entry.account, entry.cards or held)
    # A caller checks one card, but a player's press claims for them all.
    cards = entry.cards if entry.cards and entry.by != games.PLAYER else held
    if game.stage and (good := winners.claimable(game, game.stage, cards)):
        raise Breach(
            f"A good claim was refused in game {game.id}: {winners.named(game, good)} had won "
            f"{wording.pattern(game.stage)} on call {game.call}."
        )


@checks(games.ClaimsClosed)
def window_closed(case: Case, entry: games.ClaimsClosed) -> None:
    game, stage = open_stage(case, entry, entry.call, "The wait for claims ended")
    for sleeper in entry.slept:
        _check_held(game, sleeper.account, sleeper.cards)
        unclaimed = winners.claimable(game, stage, sleeper.cards) - game.claims.keys()
        need(
            unclaimed == set(sleeper.cards) and game.rules.claims.claim == "press",
            f"{party(sleeper.account)} is said to have slept a bingo in game {game.id}, but it "
            "had none that was waiting for a press.",
        )
        check_sleeper(case, game, sleeper)
        for card in sleeper.cards:
            case.watch(game).race.slept.setdefault(card, game.call)


def check_sleeper(case: Case, game: Game, sleeper: games.Sleeper) -> None:
    terminal = case.state.fleet.terminal_of(sleeper.account)
    could_press = terminal and terminal.in_service and not terminal.locked
    need(
        not game.rules.claims.for_absent or (could_press and sleeper.seen == len(game.calls)),
        f"{party(sleeper.account)} is said to have slept in game {game.id}, but it had no working "
        "terminal with the latest ball, so the rules required the hall to press for it.",
    )


def check_no_bingo_passed(case: Case, game: Game) -> dict[int, list[int]]:
    """The hall stopped for every bingo before this call. Returns the cards with the pattern."""
    race, stage = case.watch(game).race, game.stage
    if stage is None:
        return {}
    if stage.wins != "first":
        _check_no_survivor_passed(game, stage, race)
        return {}
    contenders = winners.contenders(game, stage)
    passed: dict[int, set[int]] = {}
    for card, calls in contenders.items():
        call = _first_chance(game, race, card, calls)
        if call in race.moved_on and _is_awaited(game, card) and race.slept.get(card) != call:
            passed.setdefault(call, set()).add(card)
    if passed:
        raise _passed_over(game, stage, race, min(passed), passed[min(passed)])
    return contenders


def check_all_heard(game: Game, stage: Stage, contenders: dict[int, list[int]]) -> None:
    """Every card that could claim on this call has either done so or been given its chance."""
    cards = contenders if stage.wins == "first" else game.cards
    unheard = {
        card
        for card in winners.claimable(game, stage, cards) - game.claims.keys()
        if _is_awaited(game, card) and game.slept.get(card) != game.call
    }
    if games.LAST_BALL in game.claims.values():
        unheard |= winners.earliest(contenders) - game.claims.keys()
    need(
        not unheard,
        f"{wording.pattern(stage)} was settled in game {game.id} without "
        f"{winners.named(game, unheard)}, who had also won it and was given no chance to claim.",
    )


def _check_no_survivor_passed(game: Game, stage: Stage, race: Race) -> None:
    # Once decided, a death bingo stays decided, so the latest call settles whether to look back.
    if race.moved_on and winners.survivors(game, stage, max(race.moved_on)):
        for call in sorted(race.moved_on):
            if cards := winners.survivors(game, stage, call):
                raise _passed_over(game, stage, race, call, cards)


def _first_chance(game: Game, race: Race, card: int, calls: list[int]) -> int:
    """The first call of the race on which a card with these completions could claim, or -1."""
    start = min(race.moved_on, default=game.call)
    if game.rules.claims.last_number and not (race.inherits or card in race.righted):
        return min((call for call in calls if call >= start), default=-1)
    return max(min(calls), start)


def _is_awaited(game: Game, card: int) -> bool:
    """The hall can't know that a paper card has won until its holder calls out."""
    return game.rules.claims.claim == "automatic" or game.hands[game.cards[card].account].electronic


def _passed_over(game: Game, stage: Stage, race: Race, call: int, cards: set[int]) -> Breach:
    return Breach(
        f"{winners.named(game, cards)} had won {wording.pattern(stage)} on call {call} of game "
        f"{game.id}, but the hall called another ball without giving a chance to claim.",
        line=race.moved_on[call],
    )


def _check_held(game: Game, account: str, cards: tuple[int, ...]) -> None:
    hand = game.hands.get(account)
    need(
        cards and hand and set(hand.cards).issuperset(cards),
        f"{party(account)} played {wording.cards(cards)} in game {game.id} without having bought "
        f"{'it' if len(cards) == 1 else 'them'}.",
    )
