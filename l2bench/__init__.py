"""The benchmark for models of how people learn the sounds of a second language."""

import lazy_loader

__version__ = "0.1.0"

# Names are imported on first use, so that `l2bench --help` and a plugin's `hookimpl` need no pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
