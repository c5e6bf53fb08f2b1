"""The cards played are the cards that were ordered, paid for and on sale."""

from bisect import bisect_left

from ballserver.game.game import Game
from ballserver.game.order import check_sale, parse_order
from ballserver.journal.entries import games
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.refusal import Refusal
from ballserver.rules.cards import STRIP_CARDS
from firmware.wire.frames import statement
from host_tools.audit import parsing, wording
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case
from host_tools.audit.checks import decks, desk
from host_tools.audit.checks.draws import settling
from host_tools.audit.checks.fleet import absence, enrolled
from host_tools.audit.checks.money import check_account, is_by_staff
from host_tools.audit.checks.table import checks
from host_tools.audit.wording import party

_BROKEN_RULES = {
    "closed": "when sales were closed",
    "price": "at a price that is not in the game's rules",
    "limit": "beyond the number that one player may have",
    "strips": "though this game sells only whole strips",
    "full": "though the game was full",
    "spot": "on a spot that the game doesn't offer",
    "picks": "with numbers that can't be picked",
    "pick-taken": "with the same numbers as a card already sold",
}


@checks(games.CardsSold)
def sold(case: Case, sale: games.CardsSold) -> None:
    game, state = case.game(sale), case.state
    case.counts.purchases += 1
    case.counts.cards += len(sale.cards)
    try:
        check_sale(game, sale)
    except Refusal as refusal:
        raise _breach(game, sale, _BROKEN_RULES.get(refusal.code, "against its rules")) from None
    if not (state.lineup.session and game.digest in state.lineup.session.games):
        raise _breach(game, sale, "when no session offered it", "session")
    _check_cards(case, game, sale)
    _check_draws(case, game, sale)
    if sale.terminal or sale.order or sale.signature:
        _check_order(case, game, sale)
    elif game.rules.at_table:
        raise _breach(game, sale, "with no signed order, though only its player can take a seat")
    else:
        _check_desk_sale(case, game, sale)
    credit = accounts.credit(sale.account, game.rules.name)
    funds_cents = state.ledger[sale.account] + state.ledger[credit]
    if sale.price_cents * len(sale.cards) > funds_cents and sale.account not in case.doubted:
        raise _breach(game, sale, f"though it had only {dollars(funds_cents)} to pay with")
    free_cents = funds_cents - (state.reserved_cents(sale.account) if game.rules.table else 0)
    if game.rules.most_cents > max(free_cents, 0) and sale.account not in case.doubted:
        most = dollars(game.rules.most_cents)
        raise _breach(
            game, sale, f"with only {dollars(free_cents)}, though the hand could cost {most}"
        )
    desk.check_sale(case, game, sale)


@checks(games.CardsReturned)
def returned(case: Case, entry: games.CardsReturned) -> None:
    game = case.game(entry)
    taken = f"The cards of {party(entry.account)} were taken out of game {game.id}"
    need(entry.account in game.hands and not game.void, f"{taken}, where it had none in play.")
    need(not game.closed, f"{taken} after sales closed, when the hall could know who would win.")
    need(not game.rules.cards.sealed, f"{taken} after they had been opened.")
    desk.check_return(case, entry)


def _breach(game: Game, sale: games.CardsSold, how: str, topic: str = "") -> Breach:
    sold = "a seat" if game.rules.at_table else wording.cards(sale.cards)
    what = f"{party(sale.account)} was sold {sold} in game {sale.game}"
    return Breach(f"{what} {how}.", topic=topic)


def _check_cards(case: Case, game: Game, sale: games.CardsSold) -> None:
    numbers = set(sale.cards)
    if len(numbers) != len(sale.cards):
        raise _breach(game, sale, "with one card in it twice")
    if not game.cards.keys().isdisjoint(numbers):
        card = game.cards[min(numbers & game.cards.keys())]
        raise _breach(game, sale, f"though {party(card.account)} already had card {card.number}")
    if not game.perm:
        if min(numbers) <= game.last_card:
            raise _breach(game, sale, "under a card number that had been used already")
        return
    perm = case.perms[game.perm]
    if not perm.faces.keys() >= numbers:
        raise _breach(game, sale, "though there is no such card in the registered set")
    if not all(game.may_sell(perm.faces[number]) for number in numbers):
        raise _breach(game, sale, "with a face that only another of its linked halls may sell")
    if game.rules.cards.strips:
        strips = {bisect_left(perm.numbers, number) // STRIP_CARDS for number in numbers}
        if len(strips) * STRIP_CARDS != len(numbers):
            raise _breach(game, sale, _BROKEN_RULES["strips"])


def _check_draws(case: Case, game: Game, sale: games.CardsSold) -> None:
    if case.watch(game).abandoned:
        raise _breach(game, sale, "after its draw was abandoned")
    for decides in settling(game):
        if game.draw_of(decides) is None:
            raise _breach(game, sale, "before the hall had committed itself to a draw")
    if game.rules.at_table and len(game.draws) < decks.needed(game, len(game.hands) + 1):
        raise _breach(
            game, sale, "before the hall had committed itself to every deck that it needs"
        )
    if game.rules.cards.sealed:
        committed = {draw.card for draw in game.draws.values() if not draw.book}
        if not committed.issuperset(sale.cards):
            raise _breach(
                game, sale, "before the hall had committed itself to a draw for each face"
            )


def _check_order(case: Case, game: Game, sale: games.CardsSold) -> None:
    terminal = enrolled(case, sale.terminal)
    signed = statement("order", case.state.origin, sale.order)
    if not case.is_order_signed(terminal.public_key, signed, sale.signature):
        forged = f"on an order that terminal {terminal.serial} never signed: a forged purchase"
        raise _breach(game, sale, forged, terminal.serial)
    try:
        order = parse_order(sale.order, sale.terminal)
    except Refusal:
        raise _breach(game, sale, "on an order that makes no sense") from None
    if parsing.has_repeats(sale.order):
        raise _breach(game, sale, "on an order that can be read in two ways")
    if first := case.used_before("order", order.id):
        raise _breach(game, sale, f"on an order that had already been charged on line {first}")
    for what, ordered, given in (
        ("account", accounts.player(order.account), sale.account),
        ("game", order.offer, game.offer),
        ("number of cards", order.cards, len(sale.cards)),
        ("price in cents", order.price_cents, sale.price_cents),
        ("choice of numbers", order.picks, sale.picks),
        ("spot", order.spot, sale.spot),
    ):
        if ordered != given:
            raise _breach(
                game, sale, f"but the {what} in the signed order is {ordered}, not {given}"
            )
    if game.rules.at_table and order.most_cents != game.rules.most_cents:
        most = dollars(game.rules.most_cents)
        raise _breach(
            game, sale, f"but the signed order does not agree that the hand may cost {most}"
        )
    if absent := absence(terminal, sale.account):
        raise _breach(game, sale, absent, terminal.serial)


def _check_desk_sale(case: Case, game: Game, sale: games.CardsSold) -> None:
    if not is_by_staff(sale.by):
        raise _breach(
            game, sale, "with neither a signed order nor a seller's name: a forged purchase"
        )
    check_account(case, sale.account)
    if accounts.is_player(sale.account):
        cents = dollars(sale.price_cents * len(sale.cards))
        what = f"{sale.by} charged {party(sale.account)} {cents} for cards in game {sale.game}"
        case.note("unsigned-sale", f"{what}, with no signed order.", sale.game, [sale.account])
