"""Visits every screen on MicroPython. `tour` yields a name whenever the bench shows a new one."""

from tests.firmware.screens.table_tour import bino_tour, cards_tour
from tests.firmware.terminal.bench import Deal, face, offer, player, refused, shuffled, status

SPOTS = ["Red", "Black", "First dozen"] + [str(number) for number in range(1, 37)]
OFFERS = [
    offer(ms=42_000, note="Three stages on the same cards"),
    offer(
        "sevens",
        title="Lucky Sevens",
        pattern="12 patterns pay",
        prize="Top prize 5,000 times the stake",
        prices_cents=[25, 100, 500],
        most=1,
        instant=True,
        long_odds=True,
    ),
    offer("pick", title="U-Pick'Em", pattern="All 8 picks", picks=8, most=3),
    offer("ninety", title="90-Ball", pattern="Line, two lines, house", step=6, most=36),
    offer("roulette", title="Roulette Bingo", unit="chip", spots=SPOTS, prices_cents=[100, 500]),
]
WORDS = "apple,banana,cherry,ice cream,watermelon,fig,7 x 8,grape,kiwi,lemon,mango,passion fruit"
CARDS = [face(seed) for seed in range(30)]
TICKET = [
    3,
    0,
    21,
    0,
    44,
    0,
    60,
    0,
    81,
    0,
    12,
    25,
    0,
    47,
    53,
    0,
    72,
    0,
    8,
    0,
    0,
    36,
    0,
    58,
    66,
    0,
    90,
]


def tour(bench):
    balls = _arriving, _buying, _playing, _variations, _extremes, _shows
    for visit in balls + (cards_tour, bino_tour, _reading, _stops):
        for name in visit(bench):
            bench.wait(150)
            yield name


def _arriving(bench):
    bench.terminal.closed("Wi-Fi: the password for Riverside was refused.")
    yield "connecting"
    bench.connect(account=None)
    yield "welcome"
    bench.press("SIGN IN", "RIGHT", "ENTER", "ENTER", "RIGHT", "RIGHT", "ENTER", "LEFT")
    yield "account"
    bench.press("ENTER", "ENTER", "RIGHT", "ENTER", "ENTER", "LEFT", "LEFT", "LEFT")
    yield "pin"
    bench.tell(player(locked=True))
    yield "locked"


def _buying(bench):
    bench.connect(offers=[])
    yield "empty-lobby"
    last = {"title": "Regular Bingo", "stake_cents": 600, "prize_cents": 2500}
    bench.connect(offers=OFFERS, last=last, credits={"pick": 200}, held={"ninety": 6})
    yield "lobby"
    bench.press("CHOOSE", "LESS")
    yield "buy"
    bench.press("BACK").choose("Lucky Sevens")
    yield "buy-long-odds"
    bench.press("BACK").choose("U-Pick'Em").press("PICK", "DOWN", "RIGHT", "PICK")
    bench.press(*["RIGHT"] * 6).press("PICK", "RIGHT", "DOWN")
    yield "pick"
    bench.press(*["PICK", "RIGHT"] * 4).press("PICK")
    yield "buy-picks"
    bench.connect(account=None).connect(offers=OFFERS).choose("Roulette Bingo")
    bench.press("RIGHT", "RIGHT", "NEXT", "NEXT", "MORE")
    yield "buy-chips"
    bench.tell(refused("order", "Sales for this game have closed. The next one opens shortly."))
    yield "refused"


def _playing(bench):
    deal = Deal(CARDS, daub="press")
    bench.connect(*deal.opening("selling", count=3)).tell(deal.phase("selling", ms=12_000))
    bench.wait(4000)
    yield "selling"
    bench.tell(deal.phase("calling"))
    while not bench.screen["status"].startswith("READY"):
        bench.tell(deal.balls())
    bench.press("DAUB").tell(deal.balls(2))
    yield "play"
    bench.press("DAUB", "CALLS")
    yield "calls"
    bench.press("3 CARDS")
    while "BINGO!" not in bench.screen["keys"]:
        bench.tell(deal.balls())
        if "DAUB" in bench.screen["keys"]:
            bench.press("DAUB")
    bench.tell(deal.phase("claims", ms=8000))
    yield "bingo"
    number = int(bench.body["cards"][0]["name"][1:])
    wins = [{"title": "Any line", "cards": [number], "cents": 5000}]
    bench.press("BINGO!").tell(deal.result(5000, wins=wins, note="Won by seat 7"))
    yield "win"
    deal = Deal(CARDS[:2], game="g2")
    bench.connect(*deal.opening(balls=40)).tell(deal.result(note="Seats 2 and 11 shared $50.00"))
    yield "no-win"


def _variations(bench):
    tickets = [[n and (n + shift - 1) % 90 + 1 for n in TICKET] for shift in range(6)]
    ninety = {"rows": 3, "columns": 9, "size": 90, "letters": "", "free": False}
    picks = [sorted(shuffled(75, seed)[:8]) for seed in range(3)]
    words = [WORDS.split(",")[at % 12] for at in range(75)]
    chips = [[17], [17], range(1, 13), range(2, 37, 4)]
    labels = ["17", "17", "First dozen", "Black"]
    for name, deal, balls in (
        ("double-action", Deal([face(seed, 2) for seed in range(4)], depth=2), 9),
        ("90-ball", Deal(tickets, shapes=[511 << 9 * row for row in range(3)], **ninety), 30),
        ("picked", Deal(picks, shapes=[255], rows=2, columns=4, letters="", free=False), 45),
        ("horse", Deal([range(7, 76, 15)], shapes=[31], rows=1, free=False), 38),
        ("words", Deal(CARDS[:2], words=words, letters=""), 20),
        ("chips", Deal(chips, [10], [], labels, rows=0, columns=0, size=38, letters=""), 1),
        ("given", Deal(CARDS, shapes=[2**25 - 1], given=list(range(1, 76, 2))), 12),
    ):
        bench.connect(*deal.opening(balls=balls))
        yield name
    deal = Deal(CARDS[:3], [22], daub="hand")
    bench.connect(*deal.opening()).tell(deal.balls(wild=[2, 12, 32, 42, 52, 62, 72]), deal.balls(3))
    bench.press("CALLS")
    yield "wild"
    bench.connect(*Deal(CARDS[:3]).opening(balls=41, avoid=True, title="Avoid any line"))
    yield "death"


def _extremes(bench):
    long = "Wide Words Without End $({jumping})_ " * 4
    texts = {"title": long, "pattern": long, "prize": long, "note": long, "long_odds": True}
    offers = [offer(prices_cents=[99_999_999, 1], spots=[long, "é"], **texts)]
    bench.connect(account=None).connect(offers=offers, balance_cents=2**40)
    yield "long-lobby"
    bench.press("CHOOSE")
    yield "long-buy"
    picks = {"rows": 6, "columns": 5, "letters": "", "free": False, "title": long}
    deal = Deal([shuffled(75, 1)[:30]] * 200, shapes=[2**30 - 1], **picks)
    bench.tell(*deal.opening(balls=70, title=long, prize=long), deal.phase("paused", long))
    yield "long-play"
    wins = [{"title": long, "cards": [1200], "cents": 2**34}] * 8
    bench.tell(deal.result(2**37, wins=wins, note=long))
    yield "long-result"


def _shows(bench):
    for kind, symbols in (
        ("reels", ["7", "BAR", "BELL"]),
        ("reels", ["CHERRY", "STAR", "LEMON"]),
        ("wheel", ["5x"]),
    ):
        deal = Deal(CARDS[:1], offer="sevens", title="Lucky Sevens", show=kind, again=True)
        bench.connect(*deal.opening(), offers=OFFERS[1:2] if kind == "reels" else [offer("sevens")])
        bench.tell(deal.balls(30), deal.phase("daub", ms=5000))
        if symbols[0] != "CHERRY":
            yield kind + "-turning"
        bench.press("DAUB").tell(deal.balls(32), deal.result(1250, show=symbols)).wait(700)
        yield kind + "-" + symbols[0].lower()
    bench.press("MENU").choose("Reels and wheels").press("BACK")
    yield "show-off"
    bench.connect(*Deal([], game="sealed", stake_cents=300).opening("selling")).press("NEXT GAME")
    yield "sealed"


def _reading(bench):
    bench.connect().press("MENU")
    yield "menu"
    bench.choose("Buttons and marks")
    yield "help"
    bench.press("BACK").choose("This terminal")
    yield "about"
    lines = ["Regular Bingo, 19:42 to 19:47", "Staked $6.00, won $25.00", "Balls:"]
    lines += [" ".join(map(str, shuffled(75, 1)))] * 3
    page = {"type": "page", "topic": "games", "index": 0, "count": 5, "title": "Game 118"}
    bench.press("BACK").choose("Last five games").tell(dict(page, lines=lines))
    yield "recall"


def _stops(bench):
    bench.tell(status(False, reason="The manager has closed this row."))
    yield "disabled"
    bench.tell(status(mode="test"))
    yield "test-mode"
    bench.choose("Colours and buttons").press("1", "3")
    yield "bring-up"
    bench.terminal.door(True)
    yield "door"
    deal = Deal(CARDS[:1])
    bench.connect(*deal.opening()).tell(dict(deal.balls(), link="00" * 32))
    yield "fault"
