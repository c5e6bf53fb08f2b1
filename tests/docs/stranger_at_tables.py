"""The verifier of stranger.py, taken on through the sections of docs/formats.md on card tables."""

import json
from collections import Counter
from itertools import count, product

from tests.docs.stranger import Verifier, read, verify_signature


def rank(card):
    return (card - 1) % 13 + 1


def either_rank(card):
    return (1, 14) if rank(card) == 1 else (rank(card),)


def top(values, best=max):
    return [who for who in values if values[who] == best(values.values())]


def split(cents, between):
    return [
        (who, cents // len(between) + (at < cents % len(between))) for at, who in enumerate(between)
    ]


class Hand:
    def __init__(self, table, seats, deck):
        self.table, self.seats, self.deck = table, seats, deck
        self.live, self.turned, self.turn, self.claimed = [*seats], [], 0, None
        self.betting = table.betting and read("Betting", table.betting)
        self.open_round()

    def open_round(self):
        due = self.betting and len(self.turned) in self.betting.after
        self.waiting, self.bets, self.paid = [*self.live] if due else [], 0, Counter()

    def bet(self, e):
        bet, owed = (
            self.betting.bet_cents,
            self.bets * self.betting.bet_cents - self.paid[e.account],
        )
        costs = {"call": owed} if self.bets else {"check": 0, "bet": bet}
        costs |= {"raise": owed + bet} if 0 < self.bets <= self.betting.raises else {}
        assert (e.account, e.cents) == (self.waiting.pop(0), (costs | {"fold": 0})[e.move])
        assert e.order or e.move == ("fold" if self.bets else "check")
        self.paid[e.account] += e.cents
        at = self.live.index(e.account)
        if e.move == "fold":
            del self.live[at]
        elif e.move in ("bet", "raise"):
            self.bets, self.waiting = self.bets + 1, self.live[at + 1 :] + self.live[:at]

    def deal(self, decks, number):
        """Each seat's cards, and every call that there could be."""
        table, hands = self.table, {seat: [] for seat in self.seats}
        if not table.pile:
            size = table.players_a_deck or len(self.seats)
            for _, (at, seat) in product(range(table.hand), enumerate(self.seats)):
                hands[seat].append(decks[2 + at // size].pop(0))
            return hands, [[card] for card in decks[1]]
        deck, pile, calls = decks[number], [], []
        for _ in range(table.hand):
            for cards in (*hands.values(), *[pile] * table.pile_each_round):
                cards.append(deck.pop(0))
        pile += [deck.pop(0) for _ in range(table.pile - len(pile))]
        for call in ([card] for card in pile + deck * table.beyond_pile):
            called = {rank(earlier[-1]) for earlier in calls}
            while table.replace_repeats and deck and rank(call[-1]) in called:
                call.append(deck.pop(0))
            calls.append(call)
        return hands, calls

    def replay(self, orders):
        """Each seat's cards, and those of them that no call covered."""
        decks = {number: [*order] for number, order in orders.items()}
        for number in count(1):
            hands, calls = self.deal(decks, number)
            most_alike = max(max(Counter(map(rank, cards)).values()) for cards in hands.values())
            if not self.table.redeal_fours or most_alike < 4:
                break
        assert number == self.deck
        left, alike = dict(hands), 13 if self.table.match == "rank" else 52
        for (e, live), call in zip(self.turned, calls[: len(self.turned)], strict=True):
            assert e.cards == call
            assert all(left[seat] for seat in live)
            for seat, covered in zip(self.seats, e.covered, strict=True):
                held = [card for card in left[seat] if (card - call[-1]) % alike]
                assert covered == (len(left[seat]) - len(held)) * (seat in live)
                left[seat] = held
        if len(self.live) > 1 and all(left[seat] for seat in self.live):
            assert (len(self.turned), self.waiting) == (len(calls), [])
        return hands, left

    def winners(self, hands, left):
        if bingos := [seat for seat in self.live if not left[seat]]:
            assert self.claimed in (None, *bingos)
            return {"Bingo": [self.claimed] if self.claimed else bingos}
        if len(self.live) == 1:
            return {"Last in": self.live}
        if not self.table.showdown:
            return {}
        rules, parts = read("Showdown", self.table.showdown), {}
        counted, most = (
            hands if rules.counts == "all" else left,
            10 if rules.pictures == "ten" else 13,
        )
        for title, ace, best in (("High", rules.ace_high, max), ("Low", rules.ace_low, min)):
            if title.lower() in rules.wins.split("-"):
                totals = {
                    seat: sum(ace if rank(c) == 1 else min(rank(c), most) for c in counted[seat])
                    for seat in self.live
                }
                parts[title] = top(totals, best)
        return parts


def slap_score(laid):
    readings = product(*map(either_rank, laid[1:]))
    if not any([*ranks] == sorted(ranks, reverse=True) for ranks in readings):
        return 0
    number = int("".join("01"[(card - 1) // 13 in (1, 2)] for card in laid[1:]), 2)
    return max(abs(value - number) for value in either_rank(laid[0]))


class TableVerifier(Verifier):
    def __init__(self, folder):
        super().__init__(folder)
        self.paid_in = {}

    def game_opened(self, e, _):
        super().game_opened(e, _)
        game = self.games[e.game]
        game.pot = f"pot:{e.session}-{game.rules.name}"
        game.table = game.rules.table and read("Table", game.rules.table)
        game.bino = None if game.rules.bino is None else read("Bino", game.rules.bino)

    def cards_sold(self, e, game):
        price = most = 0
        if table := game.table:
            price = table.stake_cents * (1 + table.jackpot_stakes)
            most = price + table.hand * table.penalty_stakes * table.stake_cents
            if betting := table.betting and read("Betting", table.betting):
                most += betting.bet_cents * (1 + betting.raises) * len(betting.after)
        assert (e.price_cents, json.loads(e.order)["most_cents"]) == (price, most)
        return super().cards_sold(e, game)

    def deck_cut(self, e, game):
        game.cut, game.dealer, game.hands, game.gone = e, e.dealer, 0, set()

    def hand_dealt(self, e, game):
        ring, at = [*game.stakes], 0
        if game.bino:
            new_round = game.hands % game.bino.hands == 0
            at = ring.index(game.dealer) + (new_round and game.hands > 0)
            ring = [who for who in ring[at:] + ring[:at] if who not in game.gone]
            game.dealer, game.hands, game.slaps = ring[0], game.hands + 1, {}
            game.round = Counter() if new_round else game.round
            game.seats = e.seats
            assert e.deck == game.hands + 1
        else:
            game.hand = Hand(game.table, e.seats, e.deck)
        assert e.seats == [*ring[1:], ring[0]]

    def card_turned(self, e, game):
        hand = game.hand
        assert not hand.waiting
        hand.turned.append((e, [*hand.live]))
        hand.turn += 1
        hand.open_round()

    def move_made(self, e, game):
        if e.order or e.move not in ("check", "fold"):
            verify_signature(self.keys[e.terminal], e.signature, self.statement("move", e.order))
            signed = read("Move", json.loads(e.order))
            signed.account = f"player:{signed.account}"
            for field in ("account", "game", "turn", "move", "cents", "places"):
                assert getattr(signed, field) == getattr(e, field)
        assert e.turn == (game.hands + 1 if game.bino else game.hand.turn)
        if e.move == "slap":
            game.slaps[e.account] = e.places
        elif e.move == "leave":
            game.gone.add(e.account)
        elif e.move == "bingo":
            game.hand.claimed = e.account
        elif game.table:
            game.hand.bet(e)
            game.hand.turn += 1
        game.stakes[e.account] += e.cents
        yield e.account, f"game:{e.game}", e.cents, "purchase"

    def pot_settled(self, e, game):
        table, stakes = game.table, f"game:{e.game}"
        hands, left = game.hand.replay(game.decks)
        penalties = {s: len(left[s]) * table.penalty_stakes * table.stake_cents for s in left}
        assert e.penalties == [{"account": s, "cents": c} for s, c in penalties.items() if c]
        yield from ((seat, stakes, cents, "purchase") for seat, cents in penalties.items())
        winners, each = game.hand.winners(hands, left), table.jackpot_stakes * table.stake_cents
        assert e.jackpot == bool(
            each and "Bingo" in winners and len(game.hand.turned) <= table.pile
        )
        pots = [(game.pot, winners, {s: game.stakes[s] - each + penalties[s] for s in left})]
        if each:
            takers = {"Jackpot": winners["Bingo"]} if e.jackpot else {}
            pots.append((f"{game.pot}:jackpot", takers, dict.fromkeys(left, each)))
        seat_cards, due = {sale.account: card for card, sale in game.sales.items()}, []
        for pot, takers, paid in pots:
            paid_in = self.paid_in.pop(pot, Counter()) + Counter(paid)
            if takers:
                yield pot, stakes, self.balances[pot], "carried"
            else:
                self.paid_in[pot] = paid_in
                yield stakes, pot, sum(paid.values()), "carry"
            for title, part in split(paid_in.total(), takers):
                due += [(title, who, cents) for who, cents in split(part, takers[title])]
        assert [(win["title"], win["account"]) for win in e.wins] == [each[:2] for each in due]
        yield from self.prizes(e, [(seat_cards[who], cents, 0) for _, who, cents in due])

    def pot_returned(self, e, _):
        assert {each["account"]: each["cents"] for each in e.shares} == self.paid_in.pop(e.pot)
        return [(e.pot, each["account"], each["cents"], "unwon") for each in e.shares]

    def hand_scored(self, e, game):
        deck, seats = game.decks[game.hands + 1], game.seats
        points = dict.fromkeys(seats, 0)
        for who, places in game.slaps.items():
            points[who] = slap_score([deck[seats.index(who) + at * len(seats)] for at in places])
        assert e.doubled == (next(iter(game.slaps), "") if len(game.slaps) < len(seats) else "")
        assert e.points == [points[who] * (1 + (who == e.doubled)) for who in seats]
        game.round.update(dict(zip(seats, e.points, strict=True)))
        leaders = top({who: game.round[who] for who in seats})
        assert e.round_winners == (leaders if game.hands % game.bino.hands == 0 else [])
        if game.hands == 1:
            drawing, deck, drawn = [*game.stakes], iter(game.decks.get(1, ())), []
            while len(drawing) > 1:
                cards = dict(zip(drawing, deck, strict=False))
                drawn += cards.values()
                drawing = top({who: max(either_rank(card)) for who, card in cards.items()})
            assert (game.cut.cards, [game.cut.dealer]) == (drawn, drawing)
