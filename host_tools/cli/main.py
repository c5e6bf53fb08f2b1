"""The entry point: finds the command, and turns refusals into messages and exit statuses."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Annotated

from ballserver.refusal import Refusal

if TYPE_CHECKING:
    import typer

_WRONG_USAGE = 2
_INTERRUPTED = 130

_MODULES = (
    "demo",
    "hall",
    "serve",
    "cashier",
    "caller",
    "staff",
    "backup",
    "keys",
    "games",
    "odds",
    "bino",
    "perm",
    "report",
    "terminal",
    "emulate",
    "audit",
    "witness",
    "linked",
    "draw",
    "rng",
    "proof",
    "bench",
    "simulate",
)


def build() -> "typer.Typer":
    import typer  # Here, so that Ctrl-C during this slow import is caught too.

    app = typer.Typer(
        help="Class II electronic bingo in which anyone can recompute every ball, winner and cent.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for name in _MODULES:
        app.add_typer(import_module(f"host_tools.cli.{name}").app)

    def say_version(wanted: bool) -> None:
        if wanted:
            from importlib.metadata import version

            print(f"hardway {version('hardway')}")
            raise typer.Exit

    @app.callback()
    def options(
        _: Annotated[
            bool, typer.Option("--version", callback=say_version, help="Show the version.")
        ] = False,
    ) -> None:
        pass

    return app


def main() -> None:
    try:
        build()()
    except Refusal as refusal:
        _fail(refusal)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(Refusal("system", f"{place}{error.strerror or error}."))
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except SystemExit as ending:
        if ending.code == _WRONG_USAGE:
            _tell_script(Refusal("usage", "That is not how the command is used. See its --help."))
        raise


def _fail(refusal: Refusal) -> None:
    _tell_script(refusal)
    print(f"hardway: {refusal.message}", file=sys.stderr)
    sys.exit(1)


def _tell_script(refusal: Refusal) -> None:
    if "--json" in sys.argv:
        from host_tools.cli.output import print_json

        told: dict[str, object] = {"ok": False, "code": refusal.code, "error": refusal.message}
        if sys.argv[1] == "audit":  # Its format promises findings, even if it never began.
            told["findings"] = [{"problem": refusal.message, "line": None}]
        print_json(told)
