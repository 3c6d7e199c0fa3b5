"""The two ways in which a run goes wrong without l2bench being at fault."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from traceback import extract_tb


class InputError(ValueError):
    """A wrong call or file. The message names the place and the remedy."""


class PluginError(RuntimeError):
    """A plugin failed to load, crashed or broke its contract."""


class PluginWarning(UserWarning):
    """A plugin failed, and the results are those of the others."""


@contextmanager
def blame(culprit: str) -> Iterator[None]:
    """Turns whatever a plugin's code raises into a PluginError that names it."""
    try:
        yield
    except (InputError, PluginError):
        raise
    except (Exception, SystemExit) as error:
        frame = extract_tb(error.__traceback__)[-1]
        place = f" ({Path(frame.filename).name}, line {frame.lineno})"
        if frame.filename.startswith("<"):
            place = ""
        raise PluginError(f"{culprit} failed: {type(error).__name__}: {error}{place}") from error


def listing(names: Iterable[object], most: int = 20) -> str:
    texts = [str(name) for name in names]
    more = f" and {len(texts) - most} more" if len(texts) > most else ""
    return (", ".join(texts[:most]) or "none") + more


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    names = list(known)
    close = get_close_matches(name.lower(), names, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {listing(names)}.")
