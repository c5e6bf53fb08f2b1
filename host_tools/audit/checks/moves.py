"""A move is the player's own, signed and in turn, or else is what running out of time does."""

from ballserver.game.game import Game
from ballserver.game.move import check_move, parse_move
from ballserver.journal.entries.tables import MoveMade
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.refusal import Refusal
from firmware.wire.frames import statement
from host_tools.audit import parsing
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case
from host_tools.audit.checks.at_table import cut_short, face_down, play_of
from host_tools.audit.checks.desk import as_the_hall_must
from host_tools.audit.checks.fleet import absence, enrolled
from host_tools.audit.checks.progress import in_play
from host_tools.audit.checks.table import checks
from host_tools.audit.tables.play import Play
from host_tools.audit.wording import party


@checks(MoveMade)
def made(case: Case, move: MoveMade) -> None:
    if move.move in ("next", "leave"):
        game = in_play(case, move, "A move was made")
    else:
        game, _ = face_down(case, move, "A move was made")
    play = play_of(case, game)
    cost = f" for {dollars(move.cents)}" * bool(move.cents)
    what = f"The move “{move.move}”{cost} is recorded for {party(move.account)} in game {game.id}"
    signed = bool(move.terminal or move.order or move.signature)
    if signed:
        _check_signed(case, move, what)
    with as_the_hall_must(what):
        check_move(game, move)
    if not signed and move.move == "leave":
        seated = case.state.fleet.terminal_of(move.account)
        need(not seated, f"{what} with no signature, though the player still had a seat.")
    elif not signed:
        _check_timed_out(case, game, play, move, what)
    _follow(play, move)


def _check_signed(case: Case, move: MoveMade, what: str) -> None:
    terminal = enrolled(case, move.terminal)
    signed = statement("move", case.state.origin, move.order)
    need(
        case.is_order_signed(terminal.public_key, signed, move.signature),
        f"{what}, but terminal {terminal.serial} never signed it: a forged move.",
        terminal.serial,
    )
    try:
        meant = parse_move(move.order, move.terminal)
    except Refusal:
        raise Breach(f"{what}, on a signed text that makes no sense.") from None
    need(not parsing.has_repeats(move.order), f"{what}, on a text that can be read in two ways.")
    if first := case.used_before("order", meant.id):
        raise Breach(f"{what}, under an id that had already been used on line {first}.")
    for name, asked, given in (
        ("account", accounts.player(meant.account), move.account),
        ("game", meant.game, move.game),
        ("turn", meant.turn, move.turn),
        ("move", meant.move, move.move),
        ("amount in cents", meant.cents, move.cents),
        ("order of cards", meant.places, move.places),
    ):
        need(asked == given, f"{what}, but the {name} that was signed is {asked}, not {given}.")
    if absent := absence(terminal, move.account):
        raise Breach(f"{what} {absent}.", topic=terminal.serial)


def _check_timed_out(case: Case, game: Game, play: Play, move: MoveMade, what: str) -> None:
    betting = game.rules.table and game.rules.table.betting
    if not betting or move.move not in ("check", "fold"):
        raise Breach(f"{what} with no signature: a forged move.")
    need(
        (move.move == "fold") == any(play.round_cents.values()),
        f"{what} as a time-out, but a player who runs out of time checks if there is no bet.",
    )
    short = cut_short(case, play, betting.turn_ms)
    if short or move.move == "fold":
        stake = dollars(game.hands[move.account].stake_cents)
        result = f"was folded with {stake} in the pot" if move.move == "fold" else "was checked for"
        timed = " ".join(filter(None, [f"was timed out in game {game.id}", short]))
        case.note(
            "time-out", f"{party(move.account)} {timed}, and {result}.", game.id, [move.account]
        )


def _follow(play: Play, move: MoveMade) -> None:
    account = move.account
    if scores := play.scores:
        if move.move == "slap":
            play.since = play.since if scores.slaps else move.time
            scores.slaps[account] = move.places
        elif move.move == "leave":
            scores.gone.append(account)
    elif move.move == "bingo":
        play.claimed = account
    else:
        play.bets_cents[account] = play.bets_cents.get(account, 0) + move.cents
        play.round_cents[account] = play.round_cents.get(account, 0) + move.cents
        play.folded += [account] * (move.move == "fold")
        play.since = move.time
