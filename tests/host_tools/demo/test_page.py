import re

import httpx
from playwright.sync_api import expect

from tests.browsers import chromium, hardway_serving, window
from tests.tools import hardway

SCRIPTED_CARDS = 39


def play(page):
    """Buy by key and by mouse, and stay until a bingo is paid."""
    page.goto("/")
    own = page.locator("hardway-terminal[keyboard]")
    expect(own).to_have_attribute("data-screen", "lobby")
    expect(page.locator("#hint")).to_contain_text("Press 4 to buy cards")
    expect(page.locator(".phase")).to_have_text("On sale now")
    page.keyboard.press("4")
    expect(own).to_have_attribute("data-screen", "buy")
    keys = own.locator(".keys button")
    for _ in range(5):
        keys.nth(2).click()
    keys.nth(3).click()
    # On a busy machine a click lasts long enough to repeat, so it may buy more than six.
    balance = page.locator(".balance b")
    expect(balance).to_have_text(re.compile(r"^\$([78]\d|9[0-4])\.00"))
    cards = SCRIPTED_CARDS + 100 - int(balance.inner_text()[1:3])
    expect(page.locator(".lamp.called").nth(2)).to_be_visible()
    page.get_by_role("button", name="Faster").click()
    expect(page.locator(".spotlight.paid")).to_contain_text(f"${cards / 5:.2f}")


def audit(page):
    page.get_by_role("button", name="Export and audit").click()
    expect(page.locator("#verdict")).to_contain_text("Passed: no findings")


def test_a_newcomer_buys_watches_a_bingo_paid_and_audits_from_one_page():
    with (
        hardway_serving("demo") as (printed, url),
        chromium() as browser,
        window(browser, url, 1440, 900) as page,
    ):
        play(page)
        audit(page)
        assert page.evaluate("document.documentElement.scrollHeight") == 900
        page.get_by_role("button", name="Report").click()
        expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"Prizes +\$[1-9]"))
        page.goto("/reports")
        expect(page.locator("reports-desk .banner.good")).to_be_visible()

        with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
            rebound = client.get("/", headers={"Host": "other.example"})
            assert (rebound.status_code, dict(rebound.cookies)) == (403, {})
            assert client.post("/api/demo/audit").status_code == 401
            password = re.search(r"password (\S+)", printed)[1]
            assert client.post(
                "/api/login", json={"login": "second", "password": password}
            ).is_success


def test_the_page_has_no_login_and_so_never_listens_beyond_loopback():
    refused = hardway("demo", "--terminals", "1", "--listen", "0.0.0.0:0")

    assert refused.returncode == 1
    assert "has no login" in refused.stderr
