"""The entry point: finds the command, and turns refusals into messages and exit statuses."""

import sys
from importlib import import_module

import typer

from ballserver.refusal import Refusal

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
    "perm",
    "report",
    "terminal",
    "emulate",
    "audit",
    "witness",
    "draw",
    "rng",
    "proof",
    "bench",
    "simulate",
)


def build() -> typer.Typer:
    app = typer.Typer(
        help="Class II electronic bingo in which anyone can recompute every ball, winner and cent.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for name in _MODULES:
        try:
            app.add_typer(import_module(f"host_tools.cli.{name}").app)
        except ModuleNotFoundError as error:
            if error.name != f"host_tools.cli.{name}":
                raise
    return app


def main() -> None:
    try:
        build()()
    except Refusal as refusal:
        _fail(refusal)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(Refusal("system", f"{place}{error.strerror or error}."))


def _fail(refusal: Refusal) -> None:
    if "--json" in sys.argv:
        from host_tools.cli.output import print_json

        print_json({"ok": False, "code": refusal.code, "error": refusal.message})
    print(f"hardway: {refusal.message}", file=sys.stderr)
    sys.exit(1)
