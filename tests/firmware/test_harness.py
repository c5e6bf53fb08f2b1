from tests.firmware.interpreter import run_micropython


def test_a_failure_on_micropython_is_reported_with_its_line(tmp_path):
    module = tmp_path / "sample.py"
    module.write_text(
        "import sys\n"
        "def test_good(): assert sys.implementation.name == 'micropython'\n"
        "def test_bad(): assert 1 == 2\n"
    )
    failures = run_micropython("tests.firmware.portable", "run_module", str(module))
    assert failures["test_good"] == ""
    assert "line 3" in failures["test_bad"]
