import msgspec

from host_tools.release import Network, provisioned_files
from tests.firmware.hall_end import IDENTITY, signed
from tests.firmware.interpreter import run_micropython
from tests.firmware.update.releases import small_release


def test_a_power_cut_at_any_write_leaves_a_terminal_that_starts_and_can_be_updated():
    old, new = small_release("1.0.0"), small_release("1.1.0")

    def orders(number):
        order = {"serial": IDENTITY["serial"], "number": number}
        return [
            signed("update", order | {"digest": new.digest, "version": new.version}),
            signed("network", order | {"settings": msgspec.to_builtins(Network("uart"))}),
        ]

    files = provisioned_files(old, IDENTITY, Network("usb"), "cabinet", arch="plain")
    outcomes = run_micropython(
        "tests.firmware.update.power_cuts",
        "cut_everywhere",
        {name: data.hex() for name, data in files.items()},
        orders(1),
        orders(2),
        new.image("plain").hex(),
    )
    print(len(outcomes), "cuts")
    assert len(outcomes) > 100
    assert {version for (version, _), *_ in outcomes} == {"1.0.0", "1.1.0"}
    assert {transport for (_, transport), *_ in outcomes} == {"usb", "uart"}
    for _, in_the_end, counter_is_fresh, litter in outcomes:
        assert (in_the_end, counter_is_fresh, litter) == (["1.1.0", "uart"], True, False)
