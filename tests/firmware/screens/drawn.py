"""Runs on MicroPython: takes the tour on a real canvas, and lists what was drawn wrongly."""

import gc
import json
import sys
from hashlib import sha256

from firmware.screens import display
from firmware.terminal.halt import halt
from tests.firmware.screens.canvas import Canvas
from tests.firmware.screens.table_tour import THIRTEEN
from tests.firmware.screens.tour import CARDS, tour
from tests.firmware.terminal.bench import Bench, Deal, offer, player, refused, status
from tests.firmware.terminal.dealer import CALLS, SLAP, Dealer, seat_offer, working


def _afresh(bench, canvas):
    """The same view on a new display, and whether any of its parts overlap or leave the screen."""
    fresh = display.Display(canvas)
    fresh._scratch = bytearray(len(canvas.buffer))  # so that nothing is painted in bands
    fresh.show(bench.terminal._view)
    boxes = [part[1] for part in fresh._waiting]
    while fresh.paint():
        pass
    outside = any(
        min(x, y, canvas.width - x - w, canvas.height - y - h) < 0 for x, y, w, h in boxes
    )
    overlap = any(
        a[0] < b[0] + b[2] and b[0] < a[0] + a[2] and a[1] < b[1] + b[3] and b[1] < a[1] + a[3]
        for at, a in enumerate(boxes)
        for b in boxes[:at]
    )
    return bytes(canvas.buffer), outside or overlap


def inspect(width, height):
    canvas, scratch = Canvas(width, height), Canvas(width, height)
    bench, pictures, faults = Bench(canvas), set(), []
    notices = None
    for name in tour(bench):
        picture, strays = _afresh(bench, scratch)
        pictures.add(sha256(picture).digest())
        foot = picture[(height - 23 * height // 240 - height // 12) * width // 2 :][: width * 9]
        notices = notices or foot
        for fault, found in (
            ("differs from a fresh paint", picture != canvas.buffer),
            ("has a misplaced part", strays),
            ("lacks the notices", foot != notices or not any(foot)),
        ):
            if found:
                faults.append(name + " " + fault)
    scratch.fill(1)
    bench.terminal.repaint(scratch)
    if scratch.buffer != canvas.buffer:
        faults.append("a screenshot differs")
    halt(canvas, "storage", "The identity is damaged.")
    pictures.add(sha256(canvas.buffer).digest())
    return len(pictures), faults


def pixels_for_each_ball():
    """With 30 cards: those changed by the first tick that paints, and by all of them."""
    canvas, deal, counts = Canvas(320, 240), Deal(CARDS), []
    bench = Bench(canvas).connect(*deal.opening())
    for _ in range(30):
        canvas.take_dirty()
        bench.feed(deal.balls())
        first, pixels = [], 0
        while not first and bench.terminal.tick(0):
            first = canvas.take_dirty()
        while bench.terminal.tick(0):
            pixels += sum(box[2] * box[3] for box in canvas.take_dirty())
        counts.append((first, pixels))
    return counts


def first_response_to_a_press():
    """The boxes that one tick changes, while a seal is being verified."""
    canvas = Canvas(320, 240)
    bench = Bench(canvas).connect()
    bench.feed(*Deal(CARDS).opening(balls=20))
    bench.terminal.tick(0)
    canvas.take_dirty()
    bench.terminal.press(1)
    bench.terminal.tick(0)
    return canvas.take_dirty()


def loads_in_a_game():
    """For the deal, the first ball and the result: how many modules and fonts each tick loads."""
    bench, deal = Bench(Canvas(320, 240)).connect(), Deal(CARDS)
    pen, steps = bench.terminal._display._pen, []
    for messages in (deal.opening(), [deal.balls()], [deal.result(100)]):
        bench.feed(*messages)
        counts, busy = [], True
        while busy:
            before = set(sys.modules) | pen._loaded
            busy = bench.terminal.tick(0)
            counts.append(len((set(sys.modules) | pen._loaded) - before))
        steps.append([count for count in counts if count])
    return steps


def painted_while_an_order_is_signed():
    canvas = Canvas(320, 240)
    bench = Bench(canvas).connect().press("CHOOSE")
    canvas.take_dirty()
    bench.terminal.press(3)
    while not bench.sent("order") and bench.terminal.tick(0):
        pass
    return canvas.take_dirty()


def heap_after_games(*counts):
    canvas = Canvas(320, 240)
    bench, used = Bench(canvas).connect(), []
    for count in counts:
        for _ in range(count):
            deal = Deal(CARDS[:4])
            bench.press("CHOOSE", "BUY").tell(bench.receipt(), *deal.opening(balls=20))
            bench.tell(deal.result(100)).wait(6000, 1000).press("LOBBY")
            bench.link.sent.clear()
            canvas.take_dirty()
        gc.collect()
        used.append(gc.mem_alloc())
    return used


def _loaded(*words):
    return any(name.split(".")[-1] in words for name in sys.modules)


def heap_between_balls_and_tables(visits):
    """For each visit: the heap at a game of balls and at each table, and whose code was loaded."""
    canvas = Canvas(320, 240)
    bench = Bench(canvas).connect(offers=[offer(), seat_offer()])
    weights = [[[0, 0, 0] for _ in range(3)] for _ in range(visits)]

    def weigh(weight):
        bench.link.sent.clear()
        canvas.take_dirty()
        gc.collect()
        balls = _loaded("hand", "playing", "tabling", "play", "squares", "cards", "balls")
        table = _loaded("sitting", "decks", "seated", "betting", "bino", "faces", "felt")
        weight[0], weight[1], weight[2] = gc.mem_alloc(), balls, table

    for visit in weights:
        deal = Deal(CARDS)
        bench.press("CHOOSE", "BUY").tell(bench.receipt(), *deal.opening(balls=20))
        bench.tell(deal.result(100)).wait(1000)
        weigh(visit[0])
        bench.press("LOBBY")
        for at, kind, moves in ((1, "cards", CALLS), (2, "bino", SLAP)):
            dealer = Dealer(kind=kind, game=kind)
            bench.choose("High-Low").press("JOIN")
            bench.tell(bench.receipt(kind), *dealer.opening(moves=moves)).wait(1000)
            weigh(visit[at])
            bench.tell(dealer.deck(), dealer.result()).wait(1000).press("LOBBY")
    return weights


def heap_added_by_a_crowd():
    """At a table of 13-card hands, and at BINO's working: the most players against two."""
    canvas = Canvas(320, 240)
    bench = Bench(canvas).connect()
    best = working("2s Qh 9d 7c 4h", 2, "1101", 11)

    def felt(players):
        dealer = Dealer(THIRTEEN, size=104)
        hands = [dealer.order[13 * at :][:13].hex() for at in range(players - 1)]
        seats = [[f"Seat {at}", hand, 5, "", f"{at} to go"] for at, hand in enumerate(hands)]
        bench.connect(*dealer.opening(turned=37, seats=seats))

    def bino(players):
        rows = [[f"Seat {at}", [30] * players, 150, f"+{at}", not at] for at in range(players)]
        fields = {"sheet": rows, "best": best, "working": best}
        bench.connect(*Dealer(kind="bino").opening(phase="review", bino=fields))

    def weigh(show, players):
        show(players)
        bench.wait(700).link.sent.clear()
        canvas.take_dirty()
        gc.collect()
        return gc.mem_alloc()

    added = []
    for show, most in ((felt, 7), (bino, 5)):
        weigh(show, most)  # Its names stay for good, so they count on both sides.
        added.append(-weigh(show, 2) + weigh(show, most))
    return added


def _spoilt(value):
    """Copies of a JSON value, each with one part of it, however deep, of another type."""
    yield 7 if isinstance(value, str) else "x"
    yield [None] if value is None else None
    if isinstance(value, dict):
        for name in value:
            for part in _spoilt(value[name]) if name != "type" else ():
                yield dict(value, **{name: part})
    elif isinstance(value, list) and value:
        for at in range(min(5, len(value))):
            for part in _spoilt(value[at]):
                yield value[:at] + [part] + value[at + 1 :]


def screens_after_ill_typed_fields():
    """How often each screen was the last one drawn. A crash ends the run instead."""
    deal, dealer, bino = Deal(CARDS[:1]), Dealer(), Dealer(kind="bino")
    review = {"best": working("Kh 9c 5s 3c 2s", 13, "0000", 13)}
    table = dealer.table(1, moves=CALLS[:1], seats=[["Seat 2", "00", 0, "", ""]])
    cases = [([], each) for each in (status(), player(held={"regular": 1}), refused("order", "No"))]
    cases += [([], {"type": "lobby", "offers": [offer(ms=5000)]})]
    cases += [
        (deal.opening(), each) for each in (deal.game, deal.stage(shapes=[1]), deal.phase("paused"))
    ]
    cases += [(dealer.opening(), table), (bino.opening(), bino.table(phase="review", bino=review))]
    counts, canvas = {}, Canvas(320, 240)
    for before, message in cases:
        for spoilt in _spoilt(json.loads(json.dumps(message))):
            if isinstance(spoilt, dict):
                bench = Bench(canvas).connect(*before).tell(spoilt).wait(700, 700)
                bench.terminal.press(3)
                bench.terminal.press(3)
                assert bench.settle().terminal.between_games in (True, False)
                assert (bench.name == "fault") == (bench.terminal.lamp == (255, 0, 0))
                counts[bench.name] = counts.get(bench.name, 0) + 1
                canvas.take_dirty()
    return counts
