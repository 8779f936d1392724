"""Subtitle files and tracks, read into cues."""

import lazy_loader

# The names are listed in __init__.pyi, so that reading a file does not pay for PyAV.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
