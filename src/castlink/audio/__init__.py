"""What the sound tells: where there is speech, whose voice it is and what is said."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
