import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from l2bench import InputError, compare, make_study, plot, plots
from l2bench.plots.grids import render
from tests import simulated


def grid(left="a"):
    """`left` on three columns and "b" on two, but for one stray cell."""
    x, y = np.indices((5, 4)).reshape(2, -1)
    said = np.where((x < 3) & ~((x == 1) & (y == 1)), left, "b")
    table = pd.DataFrame({"x": x * 10.0, "y": y * 1.0, "response": said, "share": 1.0, "n": 5})
    return table.assign(source="listeners", language="", ipa=said, category="", stimulus=x)


def axes():
    return Figure().add_subplot()


def test_borders_lie_between_regions_and_ignore_single_cells():
    plots.borders(ax := axes(), grid(), "x", "y")
    ends = np.concatenate(ax.collections[-1].get_segments())
    assert ends[:, 0] == pytest.approx(25) and np.ptp(ends[:, 1]) == pytest.approx(4)
    assert sorted(text.get_text() for text in ax.texts) == ["a", "b"]


def test_an_ellipse_shows_the_mean_and_one_sd():
    table = grid()
    plots.ellipses(ax := axes(), table, "x", "y", vowels=["a"])
    outline, own = ax.lines[0].get_xydata(), table.query("response == 'a'")[["x", "y"]]
    assert outline.max(axis=0) == pytest.approx((own.mean() + own.std(ddof=0)).to_numpy(), abs=0.02)


def test_formants_run_backwards_and_symbols_follow_the_share():
    table = pd.DataFrame({"f1": [300, 300, 700], "f2": [2000, 2000, 1200], "share": [0.8, 0.2, 1]})
    table = table.assign(response=["i", "a", "a"], ipa="x", language="", n=5)
    plots.symbols(ax := axes(), table, style="shapes")
    sizes = np.sort(np.concatenate([dots.get_sizes() for dots in ax.collections]))
    assert ax.xaxis_inverted() and ax.yaxis_inverted()
    assert sizes / sizes.max() == pytest.approx([0.2, 0.8, 1])


@pytest.mark.parametrize("draw", [plots.symbols, plots.borders, plots.ellipses, plots.confusion])
def test_a_label_is_never_read_as_mathematics(draw):
    draw(ax := axes(), grid(r"$\nosuch$"), *([] if draw is plots.confusion else ["x", "y"]))
    assert render(ax.figure, "png").startswith(b"\x89PNG")


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize(
    ("kind", "arguments"),
    [
        ("confusion", {"study": "cutler2004"}),
        ("symbols", {"look": {"panels": "vowel", "colour": "language"}}),
        ("borders", {"learners": "nb", "look": {"symbols": True}}),
        ("ellipses", {"learners": "nb", "humans": False, "look": {"tilted": True}}),
        ("identification", {"learners": "nb"}),
        ("scores", {"learners": "nb"}),
        ("weights", {}),
        ("density", {}),
        ("map", {}),
        ("warping", {"cues": "f1"}),
    ],
)
def test_each_kind_draws_and_says_when_listeners_are_simulated(kind, arguments):
    figure = plot(kind, **{"study": simulated.study(), **arguments})
    assert figure.axes[0].has_data() and b"<svg" in render(figure, "svg")
    assert ("simulated" in figure.get_suptitle()) == ("study" not in arguments)


def test_a_picture_that_cannot_be_drawn_says_why():
    with pytest.raises(InputError, match="Try --learners som"):
        plot("map", simulated.study(), "nb")
    with pytest.raises(InputError, match="cue 'duration'"):
        plot("symbols", simulated.study(), look={"panels": "duration"})


def test_the_command_replaces_only_its_own_picture(cli, tmp_path):
    for _ in range(2):
        cli("plot", "confusion", "--group", "dutch", "--out", "a.pdf")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    (tmp_path / "mine.png").write_bytes(b"mine")
    cli("plot", "confusion", "--out", "mine.png", status=2)
    assert (tmp_path / "mine.png").read_bytes() == b"mine"


def test_the_report_is_self_contained_and_text_stays_text(tmp_path):
    nasty = "<script>alert(1)</script>"
    settings = simulated.settings(name=nasty, citation=f"Cited {nasty}", description=nasty)
    compare(make_study(settings, **simulated.tables()), "nb").save(tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page and "Cited &lt;script" in page and "<h2>Methods" in page
    assert set(re.findall(r'(?:src|href)="(\w+)', page)) == {"data"}
