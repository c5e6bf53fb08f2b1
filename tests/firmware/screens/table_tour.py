"""The tour's visits to tables of playing cards."""

from tests.firmware.terminal.bench import offer
from tests.firmware.terminal.dealer import CALLS, REVIEW, SLAP, Dealer, cards, seat_offer, working

THIRTEEN = "Ac 2d 3h 4s 5c 6d 7h 8s 9c Td Jh Qs Kc"
WIDE = "Wide Words Without End $({jumping})_ " * 4


def _seat(number, held="0000000000", covered=0, state="", note=""):
    return [f"Seat {number}", held, covered, state, note]


def cards_tour(bench):
    free = dict(seat_offer(title="BINO", prices_cents=[0], most_cents=0), offer="bino")
    bench.connect(account=None).connect(offers=[seat_offer(), free, offer()])
    yield "table-lobby"
    bench.press("CHOOSE")
    yield "table-join"
    dealer = Dealer("Ah Qs 7d Tc 4h", size=104)
    joining = dealer.joining(note="Waiting for players", ms=9000, seats=[_seat(2, "")])
    bench.press("JOIN").tell(bench.receipt("t1"), dealer.sit(), joining)
    yield "table-joining"
    seats = [_seat(2, covered=3, note="Bet $0.50"), _seat(3, state="folded", note="Folded")]
    turn = {"moves": CALLS, "note": "Your turn", "ms": 15_000, "seats": seats, "players": 3}
    bench.tell(dealer.seal(), dealer.table(3, face_down=2, covered=4, **turn)).wait(600)
    yield "table-turn"
    seats = [_seat(10 + at, covered=at % 4, note="Call $10.00") for at in range(6)]
    seats[2][3] = "acting"
    crowd = {"seats": seats, "players": 19, "pot_cents": 48_550, "covered": 9}
    bench.tell(dealer.table(4, face_down=1, note="Seat 12 to act", ms=9000, **crowd))
    yield "table-of-19"
    for at, seat in enumerate(seats):
        seat[1], seat[3], seat[4] = dealer.order[20 + 5 * at :][:5].hex(), "", f"Total {21 + at}"
    seats[1][3] = "won"
    bench.tell(dealer.table(5, phase="over", **crowd), dealer.deck(), dealer.result(24_275))
    bench.wait(600)
    yield "table-won"
    dealer = Dealer(THIRTEEN, size=104, game="t2")
    held = [dealer.order[13 * at :][:13].hex() for at in range(6)]
    seats = [_seat(55 + at, held[at], 0x5A5 >> at, note="7 to go") for at in range(6)]
    bench.connect(*dealer.opening(turned=37, seats=seats, players=60, covered=0xA66, face_down=15))
    yield "table-of-60"
    dealer = Dealer("Kh Jc 9d 8s 6c 2h", size=104, game="t3")
    seats = [_seat(at, dealer.order[6 * at :][:6].hex(), at, note="4 to go") for at in (1, 2, 3)]
    sums = {"jackpot_cents": 12_800, "players": 4, "seats": seats}
    bench.connect(*dealer.opening(turned=98, **sums))
    yield "table-jackpot"
    bench.tell(dealer.table(98, covered=63, moves=[["bingo", "Bingo", 0]], ms=8000, **sums))
    yield "table-bingo"
    sums = {name + "_cents": 99_999_999 for name in ("stake", "pot", "jackpot")}
    moves = [[name, label, 9_999_999 * bool(cents)] for name, label, cents in CALLS]
    seats = [[WIDE, "00" * 6, 1, "acting", "W" * 12]] * 6
    bench.tell(dealer.table(10, seats=seats, note="W" * 48, ms=99_000, moves=moves, **sums))
    bench.wait(600)
    yield "table-long"
    bench.tell(dealer.result(void=True, note="The server restarted.")).wait(600)
    yield "table-void"


def bino_tour(bench):
    dealer = Dealer("9d 2s 4h Qh 7c", "bino", game="b1")
    rows = [["Seat 7", [38, 11], 49, "", True], ["Seat 2", [51, 4], 55, "", False]]
    bino = {"round": 2, "hand": 3, "sheet": rows}
    bench.connect(*dealer.opening(moves=SLAP, bino=bino), offers=[seat_offer(most_cents=0)])
    yield "bino-dealt"
    bench.press("RIGHT", "PICK", "RIGHT", "PICK")
    rows[1][3] = "Slapped"
    bench.tell(dealer.table(moves=SLAP, bino=bino, note="Seat 2 has slapped!", ms=4000))
    yield "bino-count"
    bench.tell(dealer.table(moves=SLAP, bino=dict(bino, practice=True)))
    bench.press("RIGHT", "PICK")
    yield "bino-practice"
    bench.press("RIGHT", "PICK")
    yield "bino-ready"
    best = working("2s Qh 9d 7c 4h", 2, "1101", 11)
    bino.update(best=best, working=working("9d Qh 7c 4h 2s", 9, "1010", 1))
    review = {"phase": "review", "moves": REVIEW, "note": "Seat 2 scores 13", "ms": 20_000}
    bench.tell(dealer.table(bino=bino, **review), dealer.deck()).wait(600)
    yield "bino-working"
    bino.update(working=working("9d 7c Qh 4h 2s", 9, "0110", 0, False))
    bino.update(best=working("2s Qh 9d 7d 4h", 2, "1111", 13))
    bench.tell(dealer.table(bino=bino, **review)).press("LEAVE...")
    yield "bino-out-of-order"
    bench.press("STAY").tell(dealer.table(bino=dict(bino, working=None), **review))
    yield "bino-too-slow"
    rows = [[f"Seat {at}", [61, 48, 120, 9, 55], 290 + at, "+13", at == 7] for at in (7, 2, 3, 4)]
    rows.append([WIDE, [150] * 5, 1050, "W" * 12, False])
    bino.update(sheet=rows, round=6)
    bench.tell(dealer.table(bino=bino, **review)).press("SHEET")
    yield "bino-sheet"
    bench.tell(dealer.table(phase="over", bino=bino), dealer.result(note="Seat 4 wins with 294"))
    bench.wait(600)
    yield "bino-result"
    dealer = Dealer("As Kd Ah Js Tc", "bino", game="b2")
    bench.connect(*dealer.opening(moves=SLAP, bino=dict(bino, practice=True))).press("PICK", "PICK")
    assert bytes(bench.body["hand"]) == cards("As Kd Ah Js Tc")
    yield "bino-crowded"
