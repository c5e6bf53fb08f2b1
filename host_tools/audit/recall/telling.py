"""What each entry means, in the words of a timeline."""

from collections.abc import Iterator

from ballserver.game.game import Game
from ballserver.journal.entries import draws, fleet, games, linked
from ballserver.journal.entries.base import GameEntry
from ballserver.ledger.money import dollars
from host_tools.audit import wording
from host_tools.audit.recall.replay import MomentKind, Replay, Told
from host_tools.audit.wording import awards, counted, party

_CLAIMED = {
    games.PLAYER: "pressed and claimed",
    games.AUTOMATIC: "claimed automatically",
    games.ABSENT: "could not press, so the hall claimed",
    games.LAST_BALL: "had the pattern first when the balls ran out,",
}
_FAULTS = {
    "false-alarm": "no card had the pattern",
    "early": "the ball that it needed had not been called yet",
    "stale": "a bingo must use the last number called",
    "already-won": "the card had already won this pattern",
}


def of_game(replay: Replay, game: Game, entry: GameEntry) -> Iterator[Told]:
    """`game` is as the entry has left it."""
    match entry:
        case games.CardsSold():
            what = f"{counted(len(entry.cards), 'chip')} on {entry.spot}" if entry.spot else ""
            where = f"at terminal {entry.terminal}" if entry.terminal else f"from {entry.by}"
            cost = dollars(entry.price_cents * len(entry.cards))
            bought = f"bought {what or wording.cards(entry.cards)} for {cost} {where}"
            seated = f"took a seat{f' for {cost}' * bool(entry.price_cents)} {where}"
            yield _about("sale", entry.account, seated if replay.at_table else bought)
        case games.CardsReturned():
            returned = "gave up its seat" if replay.at_table else "returned its cards"
            yield _about("sale", entry.account, f"{returned} ({entry.reason})")
        case games.GameClosed() if replay.at_table:
            yield "game", f"Seats closed with {counted(len(game.hands), 'player')}", ()
        case games.GameClosed():
            sold = f"{counted(len(game.cards), 'card')} and {counted(len(game.hands), 'player')}"
            yield "game", f"Sales closed with {sold}", ()
        case draws.DrawSealed() if game.draws[entry.draw].decides != "card":
            draw = f"Deck {game.draws[entry.draw].card}" if replay.at_table else "Draw"
            yield "game", f"{draw} sealed, with {'its' if entry.witness else 'no'} witness", ()
        case linked.MemberEntered():
            entered = f"Hall {entry.word.member} entered {counted(len(entry.word.cards), 'card')}"
            yield "game", entered, ()
        case linked.HostSealed():
            yield "game", f"The host sealed its draw, with {entry.word.cards:,} cards in all", ()
        case draws.DrawAbandoned():
            yield "game", f"Draw {entry.draw} abandoned", ()
        case games.BallCalled() | games.BallKeyed():
            yield "ball", _ball(replay, game), ()
        case games.BallCorrected():
            change = f"changed to {replay.ball_name(entry.ball)}" if entry.ball else "taken back"
            yield "correction", f"{replay.ball_name(entry.was)} {change} by {entry.by}", ()
        case games.StageSettled():
            yield "prize", f"Settled on call {entry.call}: {awards(entry.wins)}", ()
        case games.TableSettled():
            yield "prize", f"The table paid {awards(entry.wins)}", (entry.account,)
        case games.GameVoided():
            yield "game", f"Voided by {entry.by}: {entry.reason}", ()
        case games.GameEnded():
            yield "game", "Game over", ()
        case _:
            yield from _of_presses(game, entry)


def _of_presses(game: Game, entry: GameEntry) -> Iterator[Told]:
    match entry:
        case games.DaubMade():
            how = "could not press, so the hall daubed" if entry.by == games.ABSENT else "daubed"
            yield _about("claim", entry.account, f"{how} on call {entry.call}")
        case games.ClaimMade():
            how = _CLAIMED.get(entry.by, f"had its claim checked by {entry.by},")
            claimed = f"{how} for {wording.cards(entry.cards)} on call {entry.call}"
            yield _about("claim", entry.account, claimed)
        case games.ClaimRefused():
            refused = f"claimed on call {entry.call} and was refused: {_FAULTS[entry.reason]}"
            yield _about("claim", entry.account, refused)
        case games.ClaimsClosed() | games.DaubsClosed():
            press = "claim" if isinstance(entry, games.ClaimsClosed) else "daub"
            for sleeper in entry.slept:
                slept = (
                    f"has no {press} on record for {wording.cards(sleeper.cards)} on call "
                    f"{entry.call}, in a window of {game.rules.claims.window_ms / 1000:g} s. Its "
                    f"terminal had acknowledged {sleeper.seen} of {len(game.calls)} balls"
                )
                yield _about("claim", sleeper.account, slept)


def of_terminal(entry: fleet.TerminalEntry) -> str:
    """Empty for what has no bearing on play."""
    terminal = f"Terminal {entry.terminal}"
    match entry:
        case fleet.LinkLost():
            return f"{terminal} lost its link ({entry.reason})"
        case fleet.LinkMade():
            return f"{terminal} came on the link"
        case fleet.TerminalReported():
            return f"{terminal} reported {entry.what} {entry.detail}".strip()
        case fleet.TerminalSet():
            state = f"put in {entry.mode} mode" if entry.enabled else f"disabled ({entry.reason})"
            return f"{terminal} was {state} by {entry.by}"
        case fleet.TerminalRevoked():
            return f"{terminal} was revoked by {entry.by}"
        case fleet.SeatTaken():
            return f"{party(entry.account)} signed in at terminal {entry.terminal}"
        case fleet.SeatLocked():
            return f"{terminal} was locked"
        case fleet.SeatLeft():
            return f"{party(entry.account)} left terminal {entry.terminal}"
    return ""


def _ball(replay: Replay, game: Game) -> str:
    call, name = game.calls[-1], replay.ball_name(game.calls[-1].ball)
    if call.passed:
        return f"{name} passed over, being wild already"
    wild = f", making {', '.join(map(str, call.wild))} wild" if call.wild else ""
    return f"Call {call.count}: {name}{wild}"


def _about(kind: MomentKind, account: str, what: str) -> Told:
    return kind, f"{party(account)} {what}", (account,)
