"""The conductor's part at a table, once its seats are taken and its decks are sealed.

Every wait has an end, so a player who drops out or stalls never blocks the others. Decks are
revealed before anything is paid or scored, so that settling needs no secret.
"""

from ballserver.game.felt import Felt
from ballserver.game.game import Draw, Game
from ballserver.game.move import timed_out
from ballserver.game.sheet import CUT, Sheet
from ballserver.hall import dealing, pots
from ballserver.hall.situation import Decision, Situation
from ballserver.hall.step import Step, at_once
from ballserver.journal.entries import games, tables
from ballserver.journal.entries.base import HALL
from ballserver.rules.table import bino, deal
from ballserver.rules.table.settings import Table

MISDEALT = "Four of a rank, and again in the redeal"


def next_step(s: Situation, game: Game) -> Step:
    if game.felt:
        return _play_hand(s, game, game.felt)
    if game.sheet:
        return _play_bino(s, game, game.sheet)
    table = game.rules.table
    return at_once(lambda: _deal(s, game, table) if table else _cut(s, game))


def _play_hand(s: Situation, game: Game, felt: Felt) -> Step:
    table = felt.table
    if felt.settled:
        return at_once(lambda: [games.GameEnded(game=game.id)])
    if not game.draws:
        return at_once(lambda: [pots.settle(s.state, game, felt, s.now)])
    if felt.awaits_claim:
        return Step("claims", lambda: dealing.reveal_all(s, game), table.claim_ms)
    if felt.decided:
        return at_once(lambda: dealing.reveal_all(s, game))
    if felt.to_act and table.betting:
        return Step("bet", lambda: [timed_out(game, felt.to_act[0])], table.betting.turn_ms)
    return Step("card", lambda: [_turn(s, game, felt)], table.pace_ms)


def _deal(s: Situation, game: Game, table: Table) -> Decision:
    """The first to sit down deals, and so bets last."""
    deck = deal.good_deck(table, len(game.hands), s.decks(game))
    if deck is None:
        return [games.GameVoided(MISDEALT, HALL, game=game.id)]
    dealer, *others = game.hands
    return [tables.HandDealt(deck, (*others, dealer), game=game.id)]


def _turn(s: Situation, game: Game, felt: Felt) -> tables.CardTurned:
    table, decks = felt.table, s.decks(game)
    cards = deal.calls(table, len(felt.seats), felt.deck, decks)[felt.calls].cards(decks)
    called = [*felt.shown, *cards]
    left = (
        deal.uncovered(table, felt.hand(each.account).cards(decks), called) for each in felt.seats
    )
    covered = (
        0 if seat.folded else seat.held - len(held)
        for seat, held in zip(felt.seats, left, strict=True)
    )
    return tables.CardTurned(cards, tuple(covered), game=game.id)


def _cut(s: Situation, game: Game) -> Decision:
    order = s.decks(game)[CUT]
    seat, drawn = bino.cut(len(game.hands), order)
    return [tables.DeckCut(tuple(order[:drawn]), [*game.hands][seat], game=game.id)]


def _play_bino(s: Situation, game: Game, sheet: Sheet) -> Step:
    if deck := game.draw_of("deck"):
        return _race(s, game, sheet, deck)
    if sheet.seats and not sheet.scored:
        return at_once(lambda: [sheet.score(game.id, game.decks)])
    unseated = (each for each in sheet.playing if not s.state.fleet.terminal_of(each))
    if gone := next((each for each in unseated if "leave" in game.moves(each)), None):
        return at_once(lambda: [tables.MoveMade(gone, game.turn, "leave", game=game.id)])
    if sheet.scored and not {*sheet.ready} >= {*sheet.playing}:
        return Step("review", lambda: _go_on(s, game, sheet), sheet.rules.review_ms)
    return at_once(lambda: _go_on(s, game, sheet))


def _race(s: Situation, game: Game, sheet: Sheet, deck: Draw) -> Step:
    if deck.card > sheet.deck:
        return at_once(lambda: [tables.HandDealt(deck.card, sheet.next_seats, game=game.id)])
    if len(sheet.slaps) == len(sheet.seats):
        return at_once(lambda: dealing.reveal_all(s, game))
    if sheet.slaps:
        return Step("count", lambda: dealing.reveal_all(s, game), sheet.rules.count_ms)
    return Step("slaps", lambda: dealing.reveal_all(s, game), sheet.rules.arrange_ms)


def _go_on(s: Situation, game: Game, sheet: Sheet) -> Decision:
    if sheet.decided:
        return [games.GameEnded(game=game.id)]
    deck = sheet.deck + 1
    return [*dealing.commit(s, game, "deck", deck), dealing.close(game, "deck", deck)]
