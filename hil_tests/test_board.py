"""Flashing, booting, and what the board does when its own firmware fails."""

from host_tools.flash.survey import verify_port


def test_a_flashed_board_boots_as_its_release_and_passes_bring_up(station):
    box = station.box
    box.ask("bring-up")
    station.showing("bring-up")
    for button in range(4):
        box.press(button)
    station.press("DONE")
    station.showing("welcome")
    box.ask("door", open=True)
    station.showing("door")
    box.ask("door", open=False)
    station.showing("welcome")

    box.close()
    assert verify_port(box.port, station.release) == []


def test_a_crash_shows_a_fault_and_restarts_with_no_repl(station):
    station.signed_in()
    boots = station.box.boots
    station.box.send("crash")
    assert "RuntimeError" in station.showing("crash")["texts"]
    assert station.showing("lobby")["balance"] == "$100.00"
    assert station.box.boots == boots + 1


def test_the_watchdog_ends_a_hang(station):
    station.box.restart("hang")
    assert station.showing("welcome")
