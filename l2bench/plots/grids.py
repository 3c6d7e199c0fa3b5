"""Figures of several panels, and their files."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from l2bench.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")
MAX_PANELS = 100
MAKER = "Drawn by l2bench"


def panels(
    titles: Sequence[str], columns: int = 3, size: tuple[float, float] = (3.6, 3.2), title: str = ""
) -> "tuple[Figure, list[Axes]]":
    """A figure with a titled Axes for each title. It needs no screen, and pyplot does not know it."""
    from matplotlib.figure import Figure

    if not 0 < len(titles) <= MAX_PANELS:
        raise InputError(
            f"A figure has 1 to {MAX_PANELS} panels, not {len(titles)}. Choose fewer things to show."
        )
    columns = min(columns, len(titles))
    rows = -(-len(titles) // columns)
    figure = Figure((size[0] * columns, size[1] * rows + 0.3 * bool(title)), layout="constrained")
    axes = [figure.add_subplot(rows, columns, i + 1) for i in range(len(titles))]
    for ax, text in zip(axes, titles, strict=True):
        ax.set_title(text, fontsize="medium", loc="left", parse_math=False)
        ax.tick_params(labelsize="small")
    if title:
        figure.suptitle(
            title, x=0.01, ha="left", fontweight="bold", fontsize="medium", parse_math=False
        )
    return figure, axes


def format_of(path: Path) -> str:
    if (format := path.suffix[1:].lower()) not in FORMATS:
        raise InputError(f"Cannot tell the format of {path}. End its name in .png, .svg or .pdf.")
    return format


def render(figure: "Figure", format: str) -> bytes:
    """With embedded fonts, and without a date, so that the same figure gives the same file."""
    from matplotlib import rc_context

    undated = {
        "png": {"Software": MAKER},
        "svg": {"Creator": MAKER, "Date": None},
        "pdf": {"Creator": MAKER, "CreationDate": None},
    }
    stream = io.BytesIO()
    with rc_context({"pdf.fonttype": 42, "svg.hashsalt": "l2bench"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        figure.savefig(stream, format=format, dpi=200, metadata=undated[format])
    return stream.getvalue()
