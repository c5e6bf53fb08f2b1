"""Writes firmware/package.json, which mip and firmware/manifest.py both read.

After adding or removing a firmware file, run `python -m host_tools.release.listing`.
"""

import json

from host_tools.release.compiler import SOURCE, package_version, sources

LISTING = SOURCE / "package.json"


def listing() -> str:
    urls = ",\n".join(f"    {json.dumps([f'firmware/{name}', name])}" for name in sources())
    return f'{{\n  "version": "{package_version()}",\n  "urls": [\n{urls}\n  ]\n}}\n'


if __name__ == "__main__":
    LISTING.write_text(listing(), encoding="utf-8", newline="\n")
