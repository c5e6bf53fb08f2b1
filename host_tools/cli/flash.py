"""`hardway terminal`: building firmware, flashing and checking boards, and updating them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from host_tools.cli.options import Hall
from host_tools.cli.output import AsJson, print_json, print_table

if TYPE_CHECKING:
    from ballserver.hall.requests import Answer
    from host_tools.release import Network, Release

app = typer.Typer()

Ports = Annotated[
    list[str] | None, Option("--port", help="Repeat it for several. Default: the only board.")
]
Serials = Annotated[list[str] | None, Argument(help="The terminals' serial numbers.")]
Every = Annotated[bool, Option("--all", help="Every enrolled terminal.")]
Wait = Annotated[int, Option(min=0, max=86_400, help="Wait this many seconds for the results.")]
ReleaseFile = Annotated[
    Path | None, Option("--release", help="From `terminal build`. Default: this Hardway's own.")
]
Test = Annotated[bool, Option("--test", help="The test build, which can't play for money.")]
Link = Annotated[
    Literal["wifi", "usb", "uart"] | None, Option(help="Default: wifi with --wifi, else usb.")
]
Wifi = Annotated[str, Option(help="The Wi-Fi network's name.")]
Password = Annotated[
    str, Option("--wifi-password", envvar="HARDWAY_WIFI_PASSWORD", help="Asked for if left out.")
]
Server = Annotated[
    str, Option(help="The hall's HOST:PORT, as terminals see it. A standby's may follow a comma.")
]
Baud = Annotated[int, Option(help="The UART's speed.")]


@app.command("list")
def list_boards(as_json: AsJson = False) -> None:
    """Find boards on this computer's USB ports."""
    from host_tools.flash.ports import find_ports

    ports = find_ports()
    if as_json:
        print_json({"boards": ports})
    elif ports:
        print_table(("Port", "Kind", "USB serial"), [(p.port, p.kind, p.usb_serial) for p in ports])
    else:
        print("No board is plugged in. `hardway emulate --serial` starts an emulated one.")


@app.command()
def build(
    out: Annotated[Path | None, Option(help="Save the release as this .zip file.")] = None,
    version: Annotated[str | None, Option(help="Number it, like 1.4.0.")] = None,
    test: Test = False,
    as_json: AsJson = False,
) -> None:
    """Compile the firmware for every processor, and print its digest."""
    from host_tools import release

    built = release.build(test, version=version)
    if out:
        out.write_bytes(built.archive())
    if as_json:
        print_json({"digest": built.digest, "version": built.version, "build": built.build})
    else:
        print(f"Firmware {built.version}, {built.build} build\n{built.digest}")


@app.command()
def flash(
    hall: Hall,
    board: Annotated[str, Option(help="Which board's pins and display.")],
    ports: Ports = None,
    seat: Annotated[int | None, Option(min=1, help="The first port's seat number.")] = None,
    serial: Annotated[str, Option(help="Default: from the chip's own number.")] = "",
    link: Link = None,
    wifi: Wifi = "",
    password: Password = "",
    server: Server = "",
    baud: Baud = 115_200,
    release: ReleaseFile = None,
    test: Test = False,
    keep_firmware: Annotated[
        bool, Option("--keep-firmware", help="Only enrol: for frozen or mip-installed firmware.")
    ] = False,
    micropython: Annotated[Path | None, Option(help="First install this .uf2 or .bin.")] = None,
    drive: Annotated[Path | None, Option(help="Where the UF2 drive is mounted.")] = None,
    as_json: AsJson = False,
) -> None:
    """Make boards into enrolled terminals. If it is interrupted, run it again."""
    from ballserver.folder import HallFolder
    from firmware.board.models import NAMES
    from host_tools.flash import interpreter
    from host_tools.flash.batch import Batch
    from host_tools.flash.flasher import Plan
    from host_tools.flash.ports import only_port

    if board not in NAMES:
        raise typer.BadParameter(f"choose from {', '.join(NAMES)}.", param_hint="--board")
    HallFolder(hall).check_exists()
    network = _network(link, wifi, password, server, baud)
    plan = Plan(None if keep_firmware else _release(release, test), board, network)
    _warn_if_unreachable(hall, network)
    if micropython:
        interpreter.install_on(ports or [], micropython, drive)
    outcomes = Batch(hall, ports or [only_port()], seat, serial).run(plan)
    ok = not any(each.error for each in outcomes)
    if as_json:
        print_json({"ok": ok, "digest": plan.release and plan.release.digest, "boards": outcomes})
    else:
        for each in outcomes:
            print(each.sentences(network))
    raise typer.Exit(0 if ok else 1)


@app.command()
def verify(
    ports: Ports = None, release: ReleaseFile = None, test: Test = False, as_json: AsJson = False
) -> None:
    """Compare boards' files with a release. Each board restarts afterwards."""
    from host_tools.flash.ports import only_port
    from host_tools.flash.survey import verify_port

    wanted = _release(release, test)
    found = {port: verify_port(port, wanted) for port in ports or [only_port()]}
    ok = not any(found.values())
    if as_json:
        print_json({"ok": ok, "digest": wanted.digest, "differences": found})
    else:
        for port, differences in found.items():
            verdict = "does not match" if differences else "matches"
            print(f"{port} {verdict} {wanted.version} {wanted.digest}", *differences, sep="\n  ")
    raise typer.Exit(0 if ok else 1)


@app.command()
def update(
    hall: Hall,
    serials: Serials = None,
    every: Every = False,
    release: ReleaseFile = None,
    test: Test = False,
    wait: Wait = 0,
    as_json: AsJson = False,
) -> None:
    """Approve a release, and send it to terminals over the link between games."""
    from host_tools.flash.orders import order_firmware

    chosen = _chosen(serials, every)
    _follow(hall, order_firmware(hall, _release(release, test), chosen), wait, as_json)


@app.command()
def network(
    hall: Hall,
    serials: Serials = None,
    every: Every = False,
    link: Link = None,
    wifi: Wifi = "",
    password: Password = "",
    server: Server = "",
    baud: Baud = 115_200,
    wait: Wait = 0,
    as_json: AsJson = False,
) -> None:
    """Send terminals new network settings. One that can't connect goes back to the old."""
    from host_tools.flash.orders import order_network

    chosen = _chosen(serials, every)
    if not (link or wifi):
        raise typer.BadParameter("Give the new settings: --wifi and --server, or --link.")
    settings = _network(link, wifi, password, server, baud)
    _warn_if_unreachable(hall, settings)
    _follow(hall, order_network(hall, settings, chosen), wait, as_json)


def _release(path: Path | None, test: bool) -> "Release":
    from ballserver.updates.release import read_release
    from host_tools import release

    if path and test:
        raise typer.BadParameter("A release file is already one build or the other. Drop --test.")
    return read_release(path) if path else release.build(test)


def _network(link: str | None, wifi: str, password: str, server: str, baud: int) -> "Network":
    from ballserver.config import Address
    from host_tools.release import Network

    if (link or ("wifi" if wifi else "usb")) != "wifi":
        if wifi or server:
            raise typer.BadParameter("--wifi and --server go together, and only on a Wi-Fi link.")
        return Network(link or "usb", baud=baud)
    if not (wifi and server):
        raise typer.BadParameter("A Wi-Fi link needs --wifi and --server.")
    first, _, second = server.partition(",")
    address, standby = Address.parse(first), Address.parse(second) if second else ("", 0)
    password = password or typer.prompt("Wi-Fi password", hide_input=True, err=True)
    return Network("wifi", *address, wifi, password, baud, *standby)


def _warn_if_unreachable(hall: Path, network: "Network") -> None:
    """A new hall listens on loopback. It is only a warning, since a proxy may stand in front."""
    from ballserver.config import Address
    from ballserver.folder import HallFolder

    folder = HallFolder(hall)
    if network.transport == "wifi" and not Address(network.host, network.port).is_loopback:
        listening = Address.parse(folder.config().terminals)
        if listening.is_loopback:
            fix = f'Set terminals = "0.0.0.0:{network.port}" in {folder.config_file}.'
            typer.echo(f"The hall listens on {listening}, which Wi-Fi can't reach. {fix}", err=True)


def _chosen(serials: list[str] | None, every: bool) -> list[str]:
    if bool(serials) == every:
        raise typer.BadParameter("Name the terminals, or say --all.")
    return serials or []


def _follow(hall: Path, answer: "Answer", wait_s: int, as_json: bool) -> None:
    from host_tools.flash.orders import follow

    standings = follow(hall, answer, wait_s)
    ok = not wait_s or all(each.state == "done" for each in standings)
    if as_json:
        print_json({"ok": ok, "terminals": standings})
    else:
        rows = [(each.terminal, each.state, each.detail) for each in standings]
        print_table(("Terminal", "State", "Detail"), rows)
        if any(each.state == "ordered" for each in standings):
            print("An order stays open until its terminal is connected and between games.")
    raise typer.Exit(0 if ok else 1)
