# Freezes the firmware into a MicroPython image. docs/flashing.md gives the command.
# ruff: noqa: F821
# mypy: ignore-errors

import json

include("$(PORT_DIR)/boards/manifest.py")
require("neopixel")

# Paths here are relative to this file. The list for mip is the list to freeze.
with open("package.json") as listing:
    package("firmware", files=[source for _, source in json.load(listing)["urls"]], base_path="..")
