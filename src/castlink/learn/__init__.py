"""Mathematics with no notion of film."""

import lazy_loader

# The names are listed in __init__.pyi and imported on first use, so that only the estimators pay for scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
