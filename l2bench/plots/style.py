"""What all pictures share: colours that colour-blind readers can tell apart, and plain text."""

from collections.abc import Callable, Iterable
from functools import wraps
from itertools import cycle
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The palettes of Okabe & Ito and of Paul Tol, without their palest. Colour is never the only
# sign: categories are named where they are drawn, and lines differ in their markers.
PALETTE = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"),
    *("#332288", "#882255", "#999933", "#44AA99", "#AA4499", "#117733"),
)
MARKERS = "osD^vP<>Xhp*"
DASHES: tuple[Any, ...] = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)))
INK, FAINT = "#222222", "#999999"
Arguments = ParamSpec("Arguments")


def assign(names: Iterable[Any], values: Iterable[Any] = PALETTE) -> dict[Any, Any]:
    return dict(zip(dict.fromkeys(names), cycle(values)))


def picture(
    draw: "Callable[Concatenate[Axes, Arguments], None]",
) -> "Callable[Concatenate[Axes, Arguments], None]":
    """A label such as $a$ stays text, instead of being read as mathematics."""

    @wraps(draw)
    def plain(ax: "Axes", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        from matplotlib import rc_context

        with rc_context({"text.parse_math": False}):
            draw(ax, *args, **kwargs)
        for text in (*ax.get_xticklabels(), *ax.get_yticklabels(), ax.xaxis.label, ax.yaxis.label):
            text.set_parse_math(False)
        ax.spines[["top", "right"]].set_visible(False)

    return plain


def legend(ax: "Axes", handles: dict[Any, Any], beside: bool = False) -> None:
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if beside else {}
    ax.legend(
        list(handles.values()), list(map(str, handles)), frameon=False, fontsize="small", **place
    )


def cue_title(cue: str) -> str:
    return (
        f"{cue.upper()} (Hz)"
        if cue in ("f0", "f1", "f2", "f3")
        else cue.upper()
        if cue == "vot"
        else cue
    )
