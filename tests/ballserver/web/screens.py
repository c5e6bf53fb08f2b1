"""Working a page of the console, and judging how it looks."""

import msgspec
from playwright.sync_api import expect

from tests.ballserver.web.consoles import PASSWORD
from tests.ballserver.web.day import answer, press

_CUT_OFF = """() => {
    const wide = e => e.scrollWidth > e.clientWidth + 2;
    const tall = e => e.scrollHeight > e.clientHeight + 2;
    const all = selector => [...document.querySelectorAll(selector)];
    return [
        ...all(".board, .pane, .lamp, .card span, .seat, .seats, .turned, .shrinks")
            .filter(e => wide(e) || tall(e)),
        ...all(".board :is(header, h1, h2, li, li span, td, .seat p)").filter(wide),
    ].map(e => `${e.localName}.${e.className}: ${e.textContent}`);
}"""
_SHOW = """board => {
    const flashboard = document.querySelector("hall-flashboard");
    const data = JSON.parse(board);
    Object.defineProperty(flashboard, "data", { configurable: true, get: () => data, set() {} });
    flashboard.draw();
}"""


def signed_in(page, login, desk):
    page.goto(desk)
    page.get_by_label("Login").fill(login)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    page.wait_for_load_state()  # The bar is there before the scripts that make it work.


def use(page, button, verb, fields=None, row=None):
    press(page.get_by_role("row", name=row) if row else page, button)
    answer(page, verb, fields)


def show(page, board):
    """Put a board that was recorded on the virtual clock up on the page's flashboard.

    It stays up, although the page's own hall goes on sending its board.
    """
    page.evaluate(_SHOW, msgspec.json.encode(board).decode())


def cut_off(page):
    """The parts of the flashboard whose contents don't fit them."""
    return page.evaluate(_CUT_OFF)
