"""An honest hall's export has no findings, whatever it played and whenever it was taken."""

import pytest

from host_tools.audit import audit
from tests.halls import CATALOGUE, Bench, open_any, sell_to_all


@pytest.mark.parametrize("name", CATALOGUE.game_names())
def test_every_shipped_game_passes(tmp_path, name):
    words = CATALOGUE.game(name).cards.kind == "words"
    with Bench(tmp_path / "hall", "free-play" if words else "unrestricted") as bench:
        for _ in range(3):
            bench.player()
        game = open_any(bench, name)
        sell_to_all(bench, game)
        bench.play_out(game)
        report = audit(bench.export(tmp_path / "out"))
        assert report.findings == []
        assert report.ok
