"""What is going on at a table, in the few words that a terminal or a flashboard has room for."""

from ballserver.game.felt import Felt, Seat
from ballserver.game.game import Game
from ballserver.game.sheet import CUT, Sheet
from ballserver.hall import pots
from ballserver.hall.state import State
from ballserver.journal.entries.tables import PotSettled
from ballserver.ledger.money import dollars
from ballserver.rules.table import deal, showdown


def name(state: State, account: str) -> str:
    """Others know a player by where they sit, never by their account."""
    terminal = state.fleet.terminal_of(account)
    return f"Seat {terminal.seat}" if terminal else "Away"


def of_table(state: State, game: Game) -> str:
    if game.void:
        return game.void
    if any(draw.book and not draw.chain for draw in game.draws.values()):
        return "Waiting for the witness"
    if game.felt:
        return _of_hand(state, game.felt)
    if game.sheet:
        return _of_bino(state, game.sheet)
    if state.lineup.hand_before(game):
        return "You are in the next hand"
    missing = game.rules.sales.least_players - len(game.hands)
    if missing > 0:
        return f"Waiting for {missing} more player{'s' * (missing > 1)}"
    return "Dealing soon"


def of_seat(game: Game, felt: Felt, seat: Seat) -> str:
    if seat.folded:
        return "Folded"
    if not felt.settled:
        staked = f" {dollars(seat.round_cents)}" if seat.round_cents else ""
        return f"{seat.move.title()}{staked}" if seat.move else f"{seat.held} to go"
    rules = felt.table.showdown
    if rules and not felt.bingos and len(felt.live) > 1:
        cards = pots.counted(game, felt)[seat.account]
        totals = {showdown.total(rules, cards, way) for way in showdown.ways(rules)}
        return f"Total {'/'.join(map(str, sorted(totals)))}"
    for penalty in felt.settled.penalties:
        if penalty.account == seat.account:
            return f"Pays {dollars(penalty.cents)}"
    return f"{seat.held} left" if seat.held else "Bingo"


def of_scorer(sheet: Sheet, account: str) -> str:
    scored = sheet.scored
    if account in sheet.left or account not in sheet.seats:
        return "Left" if account in sheet.left else ""
    if not scored:
        return "Slapped" if account in sheet.slaps else "Dealer" if account == sheet.dealer else ""
    points = f"+{scored.points[sheet.seats.index(account)]}" if account in sheet.slaps else "Late"
    if account in scored.round_winners and sheet.rules.bonus:
        return f"{points} +{sheet.rules.bonus}"
    return f"{points} double" if account == scored.doubled else points


def _of_hand(state: State, felt: Felt) -> str:
    if felt.settled:
        return _of_settlement(state, felt.settled)
    if felt.awaits_claim:
        return "Bingo! The first to claim it wins"
    if felt.to_act:
        return f"{name(state, felt.to_act[0])} to act"
    if not felt.calls:
        return "Redealt after four of a rank" if felt.deck == deal.SPARE else "The cards are dealt"
    if felt.table.jackpot_stakes and felt.calls >= felt.table.pile:
        return f"Call {felt.calls}. The jackpot carries"
    return f"Call {felt.calls}" + (f" of {felt.table.pile}" if felt.table.pile else "")


def _of_settlement(state: State, settled: PotSettled) -> str:
    takers: dict[str, list[str]] = {}
    for win in settled.wins:
        takers.setdefault(win.title, []).append(win.account)
    if settled.jackpot:
        return f"Bingo and jackpot: {_named(state, takers[pots.JACKPOT])}"
    parts = (f"{title}: {_named(state, winners)}" for title, winners in takers.items())
    return ". ".join(parts) or "No bingo. The pot carries"


def _of_bino(state: State, sheet: Sheet) -> str:
    if sheet.played_out and sheet.leaders:
        leader = sheet.leaders[0]
        return f"{name(state, leader)} wins with {sum(sheet.rounds[leader])} points"
    if sheet.abandoned:
        return "Nobody is playing" if sheet.idle_hands else "Too few players are left"
    if scored := sheet.scored:
        if scored.round_winners:
            return f"Round {sheet.round_and_hand[0]} to {_named(state, [*scored.round_winners])}"
        return f"Double Bino: {name(state, scored.doubled)}" if scored.doubled else "Hand scored"
    if sheet.slaps:
        return f"{name(state, next(iter(sheet.slaps)))} slapped!"
    if sheet.deck == CUT + 1 and sheet.cut:
        return f"{name(state, sheet.dealer)} cut highest and deals"
    return "Arrange your cards, then slap"


def _named(state: State, accounts: list[str]) -> str:
    return name(state, accounts[0]) if len(accounts) == 1 else f"{len(accounts)} players"
