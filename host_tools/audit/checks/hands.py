"""A hand is dealt to the right seats, and its cards turn as the sealed decks have them."""

from ballserver.game.game import Game
from ballserver.journal.entries import games, tables
from ballserver.journal.entries.base import HALL
from ballserver.rules.table.deck import names
from ballserver.rules.table.settings import Table
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case
from host_tools.audit.checks import bino
from host_tools.audit.checks.at_table import cut_short, face_down, play_of
from host_tools.audit.checks.progress import is_decided
from host_tools.audit.checks.table import checks
from host_tools.audit.tables import hand
from host_tools.audit.tables.play import Play, Turned
from host_tools.audit.wording import counted, listed, parties, party


@checks(tables.HandDealt)
def dealt(case: Case, entry: tables.HandDealt) -> None:
    game, play = face_down(case, entry, "A hand was dealt")
    if table := game.rules.table:
        need(not play.seats, f"Game {game.id} was dealt a second time.")
        need(
            entry.deck == 1 or (entry.deck == 2 and table.redeal_fours),
            f"Game {game.id} was called from deck {entry.deck}, which its rules don't allow.",
        )
        seats = hand.round_the_table(game.hands)
        play.line, play.seats, play.called_deck = case.line, entry.seats, entry.deck
    else:
        seats = bino.deal(game, play, entry)
    need(
        [*entry.seats] == seats,
        f"Game {game.id} was dealt to {parties(entry.seats)}, but from the dealer's left its "
        f"seats are {parties(seats)}. That changes whose cards are whose.",
    )
    play.since = entry.time
    case.counts.hands += 1


@checks(tables.CardTurned)
def turned(case: Case, entry: tables.CardTurned) -> None:
    game, play = face_down(case, entry, "A card was turned")
    what = f"{names(entry.cards) or 'Nothing'} was turned in game {game.id}"
    if not (felt := game.felt):
        raise Breach(f"{what}, where no hand had been dealt that has cards to turn.")
    need(not felt.decided, f"{what} after the hand had been decided.")
    need(
        entry.cards and len(entry.covered) == len(play.seats),
        f"{what}, but a call is a card and a count for each seat.",
    )
    _check_round(felt.table, play, what)
    play.turned.append(Turned(case.line, entry.cards, entry.covered, tuple(play.folded)))
    play.round_cents, play.since = {}, entry.time


def _check_round(table: Table, play: Play, what: str) -> None:
    """Any round of betting that was due is complete: all who stay in have paid alike."""
    betting = table.betting
    if not (betting and len(play.turned) in betting.after and len(play.live) > 1):
        return
    most_cents = max(play.round_cents.values(), default=0)
    behind = [seat for seat in play.live if play.round_cents.get(seat) != most_cents]
    need(not behind, f"{what} while the betting was still waiting for {parties(behind)}.")
    need(
        most_cents <= betting.bet_cents * (1 + betting.raises),
        f"{what} after a round of betting that went over its limit.",
    )


def check_voided(case: Case, game: Game, table: Table, entry: games.GameVoided) -> None:
    """With its decks sealed the hall knows the result, and voids by itself only for a misdeal."""
    play = play_of(case, game)
    need(
        not (play.decks or is_decided(game)),
        f"Game {game.id} was voided after its hand was over, when its pot was due to be settled.",
    )
    sealed = game.closed and all(draw.chain for draw in game.draws.values())
    if sealed and entry.by == HALL and not case.watch(game).lost:
        need(
            table.redeal_fours and not play.seats,
            f"Game {game.id} was voided by the hall itself, which had no misdeal to void it for.",
        )
        play.misdealt = True


def check_revealed(case: Case, game: Game, table: Table, play: Play) -> dict[int, int]:
    """Judge the hand once its last deck is revealed. Returns how far each deck was used."""
    felt = game.felt
    need(
        game.void or (felt and felt.decided),
        f"A deck of game {game.id} was revealed in mid-hand, which shows every player's cards.",
    )
    if len(game.draws) == 1 and not case.watch(game).abandoned:
        if play.seats:
            _replay(case, game, table, play)
        elif play.misdealt:
            _check_misdealt(case, game, table, play)
    return hand.cards_used(table, play.seats, play.called_deck, play.calls) if play.seats else {}


def _check_misdealt(case: Case, game: Game, table: Table, play: Play) -> None:
    void = case.watch(game).void
    if good := hand.playable_deck(table, hand.round_the_table(game.hands), play.decks):
        raise Breach(
            f"Game {game.id} was voided for a misdeal, but deck {good} gave nobody four of a rank.",
            line=void.line if void else None,
        )


def _replay(case: Case, game: Game, table: Table, play: Play) -> None:
    if play.called_deck != hand.playable_deck(table, play.seats, play.decks):
        how = f"played from deck {play.called_deck}, which gave someone"
        if hand.playable_deck(table, play.seats, play.decks) == 1:
            how = "dealt again, though the first deal gave nobody"
        raise Breach(f"Game {game.id} was {how} four of a rank.", line=play.line)
    deal = hand.deal(table, play.seats, play.decks, play.called_deck)
    left = deal.hands
    for at, turn in enumerate(play.turned):
        what = f"{names(turn.cards)} was turned in game {game.id}"
        if at == len(deal.calls) or not all(left[s] for s in left if s not in turn.folded):
            raise Breach(f"{what} after the hand had been decided.", line=turn.line)
        if [*turn.cards] != deal.calls[at]:
            raise Breach(
                f"{what}, but the sealed deck has {names(deal.calls[at])}.", line=turn.line
            )
        before, left = left, {s: hand.held(table, left[s], [turn.cards]) for s in left}
        for seat, count in zip(play.seats, turn.covered, strict=True):
            if count != (due := 0 if seat in turn.folded else len(before[seat]) - len(left[seat])):
                raise Breach(
                    f"{what} and said to cover {counted(count, 'card')} of {party(seat)}, but it "
                    f"covers {due} of {names(before[seat])}.",
                    line=turn.line,
                )
    if not game.void:
        _check_finished(case, game, table, play, deal)


def _check_finished(case: Case, game: Game, table: Table, play: Play, deal: hand.Deal) -> None:
    bingos = [seat for seat in play.live if not hand.held(table, deal.hands[seat], play.calls)]
    what = f"The decks of game {game.id} were revealed"
    if not bingos and len(play.live) > 1:
        need(len(play.turned) == len(deal.calls), f"{what} with cards still to be called.")
        _check_round(table, play, what)
    awaited = len(bingos) > 1 and table.ties == "first-claim" and not play.claimed
    if awaited and (short := cut_short(case, play, table.claim_ms)):
        shared = f"so {parties(bingos)} shared a pot that the first claim would have taken"
        case.note("time-out", f"{what} {short} for a claim, {shared}.", game.id, bingos)


def foresee(game: Game, table: Table, play: Play) -> tuple[str, list[str]]:
    """Who would have won a void hand, as far as its revealed decks tell."""
    if not (game.closed and play.decks) or game.draws:
        return "", []
    seats = hand.round_the_table(game.hands)
    if not (deck := hand.playable_deck(table, seats, play.decks)):
        return "Both decks gave someone four of a rank.", []
    deal = hand.deal(table, seats, play.decks, deck)
    hands = {seat: deal.hands[seat] for seat in seats if seat not in play.folded}
    calls = deal.calls[: hand.calls_needed(table, hands, deal.calls)]
    takers = hand.takers(table, hands, calls)
    won = listed(f"{parties(who)} would have won “{title}”" for title, who in takers.items())
    outcome = f"{won} on call {len(calls)}" if takers else "the pot would have carried"
    if table.jackpot_stakes and "Bingo" in takers and len(calls) <= table.pile:
        outcome += ", and the jackpot"
    how = " with nobody else folding" * bool(table.betting)
    return f"Had it gone on{how}, {outcome}.", [each for who in takers.values() for each in who]
