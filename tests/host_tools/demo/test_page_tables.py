"""A newcomer at a table, in a laptop's window, with only the hint and the four buttons."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browsers import chromium, hardway_serving, window
from tests.host_tools.demo.test_page import audit


@contextmanager
def seated_at(game):
    with (
        hardway_serving("demo", "--game", game, "--terminals", 3) as (_, url),
        chromium() as browser,
        window(browser, url, 1366, 768) as page,
    ):
        page.goto("/")
        expect(page.locator("#hint")).to_contain_text("Press 4 to join the table")
        expect(page.get_by_role("button", name="Move seat")).to_be_in_viewport(ratio=1)
        expect(page.get_by_role("region", name="Caller")).to_have_count(0)
        press(page, "CHOOSE")
        press(page, "JOIN")
        yield page


def own(page):
    return page.locator("hardway-terminal[keyboard]")


def key(page, label):
    return own(page).get_by_role("button", name=label)


def press(page, label):
    key(page, label).click()


def test_a_newcomer_bets_to_the_end_of_a_hand_and_audits_it():
    with seated_at("sixty-six") as page:
        hint = page.locator("#hint")
        expect(hint).to_contain_text(re.compile(r"Your move: 2 FOLD .*4 (CHECK|CALL)"))
        while "Your move" in (said := hint.inner_text()):
            page.keyboard.press("4")
            expect(hint).not_to_have_text(said)
            expect(hint).to_contain_text(re.compile("Your move|Export and audit"))
        audit(page)
        expect(page.locator("#verdict")).to_contain_text("1 game played and 0 voided, 1 hand")


def test_the_scripts_let_a_newcomer_slap_first_and_follow_one_who_leaves():
    with seated_at("bino") as page:
        for _ in range(4):
            press(page, "PICK")
        expect(key(page, "SLAP!")).to_be_visible()
        expect(page.locator("hall-flashboard")).not_to_contain_text("Slapped")
        press(page, "SLAP!")
        press(page, "LEAVE...")
        expect(page.locator("#hint")).to_contain_text("Press 2 to leave")
        page.keyboard.press("2")
        expect(own(page).get_by_role("img", name="You left the game")).to_be_visible()
        press(page, "PLAY AGAIN")
        expect(key(page, "PICK")).to_be_visible()
        audit(page)
        expect(page.locator("#verdict")).to_contain_text("1 game played and 0 voided")
