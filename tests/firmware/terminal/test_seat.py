"""Signing in and out, the idle lock, and what can be read from the menu."""

from firmware.terminal.halt import halt
from tests.firmware.terminal.bench import ABOUT, Bench, Deal, face, offer, player, refused

ON_MICROPYTHON = True


def key_in(bench, digits):
    for digit in digits:
        bench.press(*["RIGHT"] * int(digit)).press("ENTER")
    return bench.press("LEFT", "ENTER")


def page(topic, index, count):
    lines = [f"Entry {index}"]
    return {
        "type": "page",
        "topic": topic,
        "index": index,
        "count": count,
        "title": "T",
        "lines": lines,
    }


def test_the_cashier_can_seat_a_player_who_can_then_sign_out():
    bench = Bench().connect(account=None)
    assert (bench.name, bench.screen["balance"]) == ("welcome", "")
    bench.tell(player()).press("MENU").choose("Sign out")
    assert bench.sent("sign_out")
    assert bench.tell(player(account=None)).name == "welcome"


def test_a_number_and_pin_sign_in_and_the_pin_is_never_on_screen():
    bench = key_in(Bench().connect(account=None).press("SIGN IN"), "1042")
    assert bench.press("RIGHT", "ENTER", "ENTER").body["typed"] == "**"
    key_in(bench.press("DELETE", "DELETE"), "0093")
    assert bench.sent("sign_in") == [{"type": "sign_in", "account": 1042, "pin": "0093"}]
    assert bench.tell(refused("sign_in", "Wrong PIN.")).screen["status"] == "Wrong PIN."
    assert (bench.name, bench.body["typed"]) == ("pin", "")


def test_a_short_pin_is_not_sent_and_an_abandoned_one_is_forgotten():
    bench = key_in(Bench().connect(locked=True).press("UNLOCK"), "123")
    assert (bench.sent("sign_in"), bench.screen["alert"]) == ([], True)
    assert bench.wait(60_000, 1000).press("UNLOCK").body["typed"] == ""


def test_an_idle_seat_locks_across_a_wrap_of_the_ticks_and_a_pin_unlocks_it():
    bench = Bench(now_ms=2**30 - 70_000).connect().wait(40_000, 1000).press("MENU")
    assert not bench.wait(59_000, 1000).sent("lock")
    assert len(bench.wait(1000).sent("lock")) == 1
    assert bench.tell(player(locked=True)).screen["balance"] == ""
    key_in(bench.press("UNLOCK"), "1234")
    assert bench.sent("sign_in")[0]["account"] == 1042
    assert bench.tell(player()).name == "lobby"


def test_a_seat_with_cards_in_play_never_locks_or_takes_an_update():
    for bench in (
        Bench().connect(*Deal([face(0)]).opening()),
        Bench().connect(held={"regular": 3}),
        Bench().connect().press("CHOOSE", "BUY"),
    ):
        assert not bench.wait(130_000, 5000).sent("lock")
        assert not bench.terminal.between_games
    assert Bench().connect().terminal.between_games


def test_recall_asks_for_one_page_at_a_time_and_again_after_a_reconnection():
    bench = Bench().connect().press("MENU").choose("Last five games").tell(page("games", 0, 2))
    assert (bench.body["lines"], bench.screen["status"]) == (["Entry 0"], "1 of 2")
    bench.press("DOWN").connect().tell(page("games", 1, 2))
    assert (bench.body["lines"], bench.screen["keys"]) == (["Entry 1"], ["BACK", "UP", "", ""])
    assert [ask["index"] for ask in bench.sent("ask")] == [0, 1, 1]


def test_rules_are_within_reach_of_the_lobby_and_of_a_game():
    bench = Bench().connect().press("MENU", "CHOOSE").tell(refused("ask", "No such game."))
    assert bench.name == "menu"
    bench.tell(*Deal([face(0)]).opening()).press("MENU", "CHOOSE")
    bench.press("BACK").choose("Rules of all games").choose("Regular Bingo")
    topics = [ask["topic"] for ask in bench.sent("ask")]
    assert topics == ["rules:regular", "rules:g1", "rules:regular"]


def test_the_buttons_are_explained_in_the_lobby_and_in_a_game():
    for messages in ([], Deal([face(0)]).opening()):
        bench = Bench().connect(*messages).press("MENU").choose("Buttons and marks")
        assert "Each button does what" in " ".join(bench.body["lines"])


def test_the_notices_are_in_the_regulations_words():
    assert Bench().connect(offers=[offer(long_odds=True)]).screen["notices"] == [
        "Malfunctions void all prizes and plays",
        "Actual Prizes Determined by Bingo Play. Other Displays for Entertainment Only",
        "Odds of winning the advertised top prize exceeds 100 million to one",
    ]


def test_balance_stake_and_result_are_shown_and_the_lobby_has_the_last_games():
    deal = Deal([face(0)])
    bench = Bench().connect(*deal.opening()).tell(player(balance_cents=1234))
    assert (bench.screen["balance"], bench.body["stake"]) == ("$12.34", "$1.00")
    assert bench.tell(deal.result(250)).screen["status"] == "You won $2.50: Any line"
    last = {"title": "Line", "stake_cents": 100, "prize_cents": 250}
    bench.tell(player(last=last)).press("LOBBY")
    assert bench.screen["status"] == "Last game: staked $1.00, won $2.50 (Line)"


def test_staff_can_read_the_serial_number_the_whole_digest_and_the_transfers():
    bench = Bench().connect(enabled=False, account=None).press("DETAILS")
    text = "".join(bench.body["lines"]).replace(" ", "")
    assert "HW-0007" in text
    assert ABOUT["firmware"] in text
    bench.connect(enabled=False, mode="audit").choose("Money in and out")
    assert bench.sent("ask")[0]["topic"] == "transfers"


def test_the_bring_up_test_needs_no_server_and_ends_when_every_button_works():
    bench, lamps = Bench(), set()
    bench.terminal.bring_up()
    for label in "1234":
        lamps.add(bench.settle().press(label).terminal.lamp)
    assert len(lamps) == 4
    assert bench.press("DONE").name == "connecting"


def test_sound_can_be_turned_off():
    bench = Bench().connect().press("MENU")
    assert bench.terminal.tone_hz
    assert not bench.choose("Sound").wait(100).press("BACK").terminal.tone_hz


def test_damaged_storage_has_a_locked_screen():
    screen = halt(None, "storage", "The identity is damaged.")
    assert (screen["screen"], screen["keys"]) == ("storage", [""] * 4)
    assert "The identity is damaged." in screen["texts"]
