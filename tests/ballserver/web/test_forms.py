"""Forms sent from a real browser: payments whose answer is lost, and the manager's settings."""

import pytest
from playwright.sync_api import expect

from tests.ballserver.web.consoles import PASSWORD
from tests.ballserver.web.day import answer, fill, press, receipt, visit
from tests.ballserver.web.screens import signed_in, use

PASSWORD_FIELDS = ("Current password", "New password", "New password again")


def at_the_counter(page):
    page.locator(".found button", has_text="Player 1").click()


def lose_a_payout(hall, page, fate):
    """$60 is sent, `fate` deals with the request, and the hall is then out of reach."""
    hall.client("everyone").do("drawers/open", drawer="front", amount="900")
    at_the_counter(page)
    page.route("**/cash-out", fate, times=1)
    page.route("**/call-off", lambda route: route.abort())
    press(page, "Cash out")
    fill(page, {"Cash to pay": "60"})
    press(page, "Pay out")
    expect(page.get_by_role("dialog")).to_contain_text("The hall did not answer")


def done_unheard(route):
    route.fetch()
    route.abort()


@pytest.mark.parametrize("meanwhile", ["nothing", "signed out"])
def test_a_form_opened_again_shows_the_payment_that_was_made_and_makes_no_other(
    hall, page, meanwhile
):
    lose_a_payout(hall, page, done_unheard)
    press(page, "Cancel")
    press(page, "Cash out")
    expect(page.locator(".toasts")).to_contain_text("No more money moves here")
    expect(page.get_by_role("dialog")).to_have_count(0)
    if meanwhile == "signed out":
        page.context.clear_cookies()
        signed_in(page, "everyone", "/cashier")
        at_the_counter(page)

    page.unroute("**/call-off")
    press(page, "Cash out")
    expect(page.get_by_role("dialog")).to_contain_text("“Cash out Player 1” was done already")
    receipt(page, "$60.00", "New balance$940.00")
    assert hall.state.ledger["player:1"] == 94_000

    use(page, "Cash out", "Pay out", {"Cash to pay": "60"})  # Now it is meant as a second one.
    receipt(page, "New balance$880.00")


def test_a_first_try_that_arrives_after_the_second_does_nothing(hall, page):
    delayed = []
    lose_a_payout(hall, page, lambda route: (delayed.append(route.request), route.abort()))
    press(page, "Cancel")
    expect(page.locator(".toasts")).to_contain_text("may have been done")
    page.unroute("**/call-off")

    use(page, "Cash out", "Pay out", {"Cash to pay": "60"})
    receipt(page, "New balance$940.00")
    assert page.request.fetch(delayed[0]).json()["code"] == "id-reused"
    assert hall.state.ledger["player:1"] == 94_000


def test_another_amount_in_the_same_form_brings_up_the_first_receipt(hall, page):
    lose_a_payout(hall, page, done_unheard)
    page.unroute("**/call-off")

    answer(page, "Pay out", {"Cash to pay": "70"})
    receipt(page, "$60.00")
    assert hall.state.ledger["player:1"] == 94_000


def test_the_manager_changes_each_setting(hall, page):
    visit(page, "Manager")
    named = {
        "Name": "Elm <Street>",
        "Time zone": "Europe/London",
        "Minutes until an idle seat locks": "7",
    }
    with page.expect_navigation():
        press(page.get_by_role("row", name="The hall"), "Change")
        fill(page, named)
        page.get_by_label("Form W-2G threshold").fill("2,500")
        press(page, "Save")
    expect(page.locator(".brand")).to_have_text("Elm <Street>")
    settings = hall.state.settings
    assert (settings.timezone, settings.idle_ms) == ("Europe/London", 420_000)
    assert 250_000 in settings.tax_thresholds_cents.values()

    with page.expect_navigation():
        press(page.get_by_role("row", name="Jurisdiction"), "Change")
        expect(page.get_by_label("Profile")).to_have_value("unrestricted")
        page.get_by_label("Profile").select_option("free-play")
        press(page, "Save")
        expect(page.get_by_role("dialog")).to_contain_text("between real and play money")
        page.get_by_label("Profile").select_option("minnesota")
        press(page, "Save")
    assert hall.state.profile.name == "minnesota"

    with page.expect_navigation():
        press(page.get_by_role("row", name="The desk's rules"), "Change")
        fill(page, {"Least age": "21", "Two sign-offs above": "0"})
        page.get_by_label("The system's own check").uncheck()
        press(page, "Save")
    rules = hall.state.desk.rules
    assert (rules.least_age, rules.two_sign_offs_above_cents, rules.system_signs) == (21, 0, False)
    assert rules.supervisor_above_cents == 500_000


@pytest.mark.parametrize("kind", ["75-ball", "90-ball", "double-action"])
def test_each_kind_of_perm_is_made_with_the_count_that_the_form_offers(hall, page, kind):
    visit(page, "Paper")
    press(page, "Make a perm")
    page.get_by_label("Kind").select_option(kind)
    answer(page, "Make the perm")

    expect(page.get_by_role("heading", name=f"{kind} cards 1 to 9000")).to_be_visible()
    assert kind in hall.state.lineup.perms


def test_changing_ones_own_password_says_so_and_keeps_one_signed_in(hall, page):
    page.locator("#me").click()
    good = "a good long one"
    for *typed, problem in (
        ("wrong", good, good, "current password"),
        (PASSWORD, "short", "short", "10"),
        (PASSWORD, good, "a godo long one", "differ"),
    ):
        fill(page, dict(zip(PASSWORD_FIELDS, typed, strict=True)))
        press(page, "Change password")
        expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text(problem)

    def overtaken(route):
        """The live update that the change sets off is refused before the new cookie is in."""
        headers = route.request.all_headers()
        with page.expect_response(lambda response: response.status == 401):
            done = hall.client().http.post(
                "/api/login/password", content=route.request.post_data, headers=headers
            )
        route.fulfill(body=done.content, headers={"set-cookie": done.headers["set-cookie"]})

    page.route("**/login/password", overtaken)
    answer(page, "Change password", {"New password again": good})
    expect(page.locator(".toasts")).to_contain_text("Your password is changed")

    use(page, "Open drawer", "Open the drawer", {"Opening float": "5"})
    hall.client().sign_in("everyone", good)
    assert hall.client().refusal("login", login="everyone", password=PASSWORD)
