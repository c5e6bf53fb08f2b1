from host_tools.testbench.on_demand import play_to_result
from tests.halls import CATALOGUE


def test_the_time_from_play_to_result_includes_the_shipped_wait_for_players():
    (taken_ms,) = play_to_result(games=1).samples
    assert taken_ms > CATALOGUE.game("reels").sales.gather_ms
