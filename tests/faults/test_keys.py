"""Every key can be replaced, and whoever trusted the old one follows."""

import json
import shutil

import httpx
import msgspec
import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from ballserver import backup, rotation
from ballserver.folder import HallFolder
from ballserver.hall.commands import cashier
from ballserver.hall.commands.fleet import ApproveFirmware
from ballserver.hall.commands.seats import AssignSeat
from ballserver.journal import handover
from ballserver.journal.checkpoint import Note
from ballserver.journal.entries import draws, games
from ballserver.journal.keys import Signer
from ballserver.refusal import Refusal
from ballserver.store.export import export
from ballserver.witness import wire
from host_tools import release
from host_tools.audit import Trust, audit
from host_tools.cli.keys import app
from host_tools.enrolment import enrol
from host_tools.witness import naming, register
from tests.ballserver.witness.test_courier import Hall
from tests.docs import stranger
from tests.halls import game
from tests.host_tools.audit.dishonest import WITNESS_KEY, Crook, Floor
from tests.host_tools.demo.test_recovery import boot
from tests.peers import Refused
from tests.served import FIRMWARE, Served, eventually

THIEF_SEED = bytes(32)


def rotate(floor):
    floor.__exit__()
    key = rotation.rotate(floor.folder, "manager")
    floor.restart()
    return key


def problems(out, key, *checkpoints, **options):
    return [f.problem for f in audit(out, Trust(key, checkpoints=checkpoints), **options).findings]


def test_any_key_that_the_hall_has_had_verifies_a_new_export_and_old_exports_stand(tmp_path):
    with Floor(tmp_path, witness_key=WITNESS_KEY) as floor:
        floor.play()
        keys, old = [floor.folder.verifier()], floor.export(tmp_path / "old")
        seen = Note.parse((old / "checkpoint").read_bytes())
        floor.play_to_ball(interrupted := floor.sell(), 3)
        keys += [rotate(floor), rotate(floor)]
        floor.play_out(interrupted)
        floor.play()
        new = floor.export(tmp_path / "new")
        export(floor.hall.store, tmp_path / "since", seen)

    assert (new / "hall.vkey").read_text().strip() == str(keys[-1])
    assert [problems(new, key, seen) for key in keys] == [[], [], []]
    assert problems(old, keys[0], save=tmp_path / "state") == []
    assert problems(tmp_path / "since", keys[0], resume=tmp_path / "state") == []
    assert stranger.Verifier(new).verify().counts["key.changed"] == 2
    assert "not from the hall" in problems(new, Signer(keys[0].name, THIEF_SEED).verifier)[0]


@pytest.mark.parametrize("unsigned", ["old_signature", "signature"])
def test_a_handover_needs_both_signatures(tmp_path, unsigned):
    with Crook(tmp_path) as crook:
        trusted, thief = crook.hall.signer, Signer(crook.state.origin, THIEF_SEED)
        forged = replace(handover.hand_over(trusted, thief, "thief"), **{unsigned: "00" * 64})
        crook.hall.signer = thief
        crook.forge(forged)

        crook.caught("signatures of both")
        assert "not from the hall" in problems(crook.out, trusted.verifier)[0]


def test_a_rotation_cut_off_after_the_key_file_is_finished_by_the_next_turn(tmp_path):
    with Floor(tmp_path) as floor:
        keys = floor.folder.keys()
        keys.handed_to(keys.origin, "07" * 32, "manager").save(floor.folder.key_file)
        assert floor.folder.state().keys == [keys.first]

        floor.restart()
        floor.do(cashier.Deposit("after", 1, 100))

        assert floor.state.keys == [keys.first, floor.folder.verifier()]
        assert floor.audit(hall=keys.first).ok


def test_a_retired_key_file_runs_no_hall_and_a_running_hall_is_not_rotated(tmp_path):
    with Floor(tmp_path) as floor:
        retired = floor.folder.key_file.read_bytes()
        with pytest.raises(Refusal, match="Stop that one first"):
            rotation.rotate(floor.folder, "manager")
        rotate(floor)
        seed = json.loads(retired)["signing_key"].encode()
        assert not any(seed in file.read_bytes() for file in floor.folder.path.iterdir())

        floor.folder.key_file.write_bytes(retired)
        with pytest.raises(Refusal, match="retired"):
            floor.restart()


def test_a_backup_from_before_a_rotation_is_restored_with_the_new_key(tmp_path):
    with Floor(tmp_path / "old") as old:
        backup.back_up(old.folder, tmp_path / "saved")
        keys = [old.folder.verifier(), rotate(old)]
    backup.restore(tmp_path / "saved", HallFolder(tmp_path / "new/hall"), old.folder.key_file, "me")

    with Floor(tmp_path / "new") as new:
        assert new.state.keys[:2] == keys
        assert new.audit(hall=keys[0]).ok


def follow(hall, identity):
    """Connect as the protocol says, taking up each key that comes. Returns the steps taken."""
    for counter in range(10, 20):
        peer = hall.dial(identity)
        peer.greet(counter)
        about = dict.fromkeys(("version", "board", "interpreter"), "")
        trusted = {"origin": identity.origin, "hall_key": identity.hall_key}
        peer.send("hello", firmware=FIRMWARE, build="release", **about, **trusted)
        if (message := peer.until("key", "ready"))["type"] == "ready":
            return peer, counter - 10
        identity = replace(identity, origin=message["origin"], hall_key=message["hall_key"])
    raise AssertionError("the terminal was never let in")


def test_a_terminal_that_was_off_follows_each_step_and_can_check_an_earlier_seal(tmp_path):
    with Served(tmp_path) as hall:
        hall.start()
        identity = hall.seat(1)
        hall.open_session(game("bonanza"))
        hall.connect(identity).buy()
        hall.stop()
        rotation.rotate(hall.folder, "manager")
        rotation.rotate(hall.folder, "manager")
        hall.start()

        peer, steps = follow(hall, identity)

        assert steps == 2
        assert peer.checked_balls()
        assert peer.buy()["type"] == "receipt"
        with pytest.raises(Refused, match="key"):
            follow(hall, replace(identity, hall_key=identity.public_key))


def test_real_firmware_takes_up_a_new_key_and_origin_and_buys_under_them(tmp_path):
    with Served(tmp_path / "hall") as hall:
        hall.do(ApproveFirmware(release.build().digest, "0"))
        hall.start()
        seat = boot(hall, tmp_path, 1)
        hall.open_session(game("regular"), caller="live")
        backup.back_up(hall.folder, tmp_path / "saved")
        eventually(lambda: hall.state.fleet.terminals["T1"].linked)
        hall.stop()
        rotation.rotate(hall.folder, "manager")
        backup.restore(tmp_path / "saved", hall.folder, None, "manager", replace=True)
        hall.do(AssignSeat(1, "T1"))
        hall.start()
        eventually(lambda: hall.state.fleet.terminals["T1"].linked)

        seat.buy(None, 1)

        seat.terminal.wait_for(lambda screen: screen["screen"] == "play" and screen["settled"])
        assert hall.state.ledger["player:1"] < 10_000


def test_a_terminal_follows_a_second_restore_that_knows_nothing_of_the_first(tmp_path):
    with Served(tmp_path / "hall") as hall:
        identity = hall.seat(1)
        backup.back_up(hall.folder, tmp_path / "saved")
        kept = shutil.copy(hall.folder.key_file, tmp_path / "kept.key")
        first, second = (
            backup.restore(tmp_path / "saved", hall.folder, kept, "me", replace=True).origin
            for _ in range(2)
        )
        shutil.copy(kept, hall.folder.key_file)
        hall.start()

        peer, steps = follow(hall, replace(identity, origin=first))

        assert (steps, peer.identity.origin) == (1, second)


def test_a_terminal_enrolled_again_loses_its_old_keys_and_its_old_orders_still_audit(tmp_path):
    with Served(tmp_path / "hall") as hall:
        hall.start()
        hall.open_session(game("line"))
        old = hall.connect(hall.seat(1))
        old.buy()

        new = enrol(hall.folder.path, "T1", 1)

        with pytest.raises(Refused, match="unknown-terminal"):
            old.until("nothing")
        with pytest.raises(Refused, match="forged"):
            hall.connect(old.identity, counter=2)
        hall.connect(new)
        with hall.folder.store() as store:
            export(store, tmp_path / "out")
    assert problems(tmp_path / "out", hall.folder.verifier()) == []


def test_the_witness_follows_the_halls_key_and_drops_the_old_one(tmp_path, witness):
    hall = Hall(tmp_path / "hall", witness)
    hall.serve(hall.play)
    thief = Signer(hall.origin, THIEF_SEED)
    stolen = replace(
        handover.hand_over(thief, thief, ""), old_key=hall.folder.verifier().public_key.hex()
    )
    body = msgspec.json.encode(wire.Handovers([stolen]))
    httpx.post(f"{witness.url}/{wire.HAND_OVER}", content=body, trust_env=False).raise_for_status()

    key = rotation.rotate(hall.folder, "manager")

    assert games.StageSettled in hall.serve(hall.play)
    assert witness.do(lambda records: records.keys(hall.origin)) == [key]
    assert not hall.findings()


def test_a_witness_changes_its_key_without_losing_its_memory_or_a_game(tmp_path, witness):
    hall = Hall(tmp_path / "hall", witness)
    hall.serve(hall.play)
    with hall.bench:
        hall.bench.restart()
        hall.players[0].buy()
    held, new_key = witness.latest(hall.origin), register.rotate(witness.path).public_key.hex()
    witness.start()
    assert witness.latest(hall.origin) == held

    naming.use(hall.folder, witness.url, new_key)
    assert games.StageSettled in hall.serve(hall.play)
    register.retire_former_key(witness.path)
    witness.start()
    assert games.StageSettled in hall.serve(hall.play)

    with hall.folder.store() as store:
        named = [entry.witness_key for _, entry in store.entries(draws.DrawCommitted)]
    assert named == [witness.key, witness.key, new_key]
    assert witness.latest(hall.origin).cosigned_at_s(bytes.fromhex(witness.key)) is None


def test_the_commands_rotate_the_key_and_show_it(tmp_path):
    with Floor(tmp_path) as floor:
        old, run = str(floor.folder.verifier()), CliRunner().invoke
    said = run(app, ["key", "rotate", str(floor.folder.path)]).output

    shown = json.loads(run(app, ["key", "show", str(floor.folder.path), "--json"]).output)

    assert shown["retired"] == [old]
    assert shown["key"] in said
