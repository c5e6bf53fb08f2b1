"""Bitmap fonts, one a module, so that a board loads only the sizes its display uses."""
