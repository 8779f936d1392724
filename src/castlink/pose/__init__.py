"""Body parsing: the head, torso and arms of everyone in a picture, and along a result's tracks."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
