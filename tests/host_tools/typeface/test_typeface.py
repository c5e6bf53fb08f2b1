import importlib

import pytest

from host_tools.typeface.modules import CUTS, source
from host_tools.typeface.raster import rasterise
from host_tools.typeface.strokes import GLYPHS


@pytest.mark.parametrize("name", ["text7", "bold11", "figures14", "ranks15"])
def test_the_committed_fonts_are_what_the_strokes_give(name):
    written = {}
    exec(source(CUTS[name]), written)
    module = importlib.import_module(f"firmware.screens.fonts.{name}")
    assert (written["STARTS"], written["GLYPHS"]) == (module.STARTS, module.GLYPHS)


def test_every_printable_character_looks_unlike_the_rest_even_at_the_smallest_size():
    assert list(GLYPHS) == [chr(code) for code in range(32, 127)]
    glyphs = [rasterise(character, CUTS["text7"]) for character in GLYPHS]
    assert len({(g.top, g.shades.shape, g.shades.tobytes()) for g in glyphs}) == len(GLYPHS)
