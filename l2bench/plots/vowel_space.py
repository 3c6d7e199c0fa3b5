"""Responses in the vowel space, as in Weiand & Kastelein (2006): symbols, borders and ellipses.

Each takes rows of `responses`. Sounds with the same x and y are pooled.
"""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from l2bench.arrays import Floats
from l2bench.errors import InputError
from l2bench.plots.labels import pooled
from l2bench.plots.style import DASHES, INK, MARKERS, assign, cue_title, legend, picture

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Style = Literal["text", "ipa", "shapes"]
Colouring = Literal["vowel", "language"]


def _cells(table: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    """Places x responses: the shares."""
    for cue in (x, y):
        if cue not in table or not len(table) or table[cue].isna().any():
            raise InputError(
                f"This picture needs responses, and the cue {cue!r}. Choose two cues with --axes."
            )
    return pooled(table, x, y)


def _frame(ax: "Axes", table: pd.DataFrame, x: str, y: str) -> bool:
    """Formants run from right to left and from top to bottom, on log scales. Says if they are."""
    from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

    formants = all(cue[:2] in ("f1", "f2", "f3") and table[cue].min() > 0 for cue in (x, y))
    ax.set(xlabel=cue_title(x), ylabel=cue_title(y))
    if formants:
        ax.set(xscale="log", yscale="log")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(
                LogLocator(
                    subs=(1, 1.5, 2, 2.5, 3, 4, 5, 7) if axis is ax.yaxis else (1, 1.5, 2.5, 4, 7)
                )
            )
            axis.set_major_formatter(StrMethodFormatter("{x:g}"))
            axis.set_minor_formatter(NullFormatter())
            axis.set_inverted(True)
    ax.update_datalim(table[[x, y]].to_numpy())
    ax.margins(0.07)
    ax.autoscale_view()
    return formants


def _described(table: pd.DataFrame, colour: Colouring) -> pd.DataFrame:
    about = (
        table.drop_duplicates("response").set_index("response")[["language", "ipa"]].sort_index()
    )
    keys = about["language"] if colour == "language" else about.index.to_series()
    return about.assign(colour=keys.map(assign(keys)), text=about.index)


@picture
def symbols(
    ax: "Axes",
    table: pd.DataFrame,
    x: str = "f2",
    y: str = "f1",
    style: Style = "ipa",
    colour: Colouring = "vowel",
    vowels: Collection[str] | None = None,
    min_share: float = 0.15,
    in_ink: bool = False,
) -> None:
    """Each response at each place, with an area that follows its share. The most frequent is in
    the middle, and the others around it. On a tint, draw them `in_ink`."""
    from matplotlib.markers import MarkerStyle
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D, offset_copy

    cells, about = _cells(table, x, y), _described(table, colour)
    _frame(ax, table, x, y)
    shapes, handles = assign(about["language"], MARKERS), {}
    area = float(np.clip(20_000 / len(cells), 30, 260))
    ranks = cells.rank(axis=1, method="first", ascending=False) - 1
    for response, shares in cells.items():
        shown, row = shares[shares >= max(min_share, 1e-9)], about.loc[str(response)]
        if not len(shown) or (vowels and response not in vowels):
            continue
        marker: Any = shapes[row["language"]]
        scale = 0.6
        if style != "shapes":  # glyphs as outlines, all at one type size
            glyph = TextPath((0, 0), str(row[style]).replace("$", r"\$"), size=1)
            box = glyph.get_extents()
            marker = MarkerStyle(
                glyph.transformed(Affine2D().translate(*-box.get_points().mean(axis=0)))
            )
            scale = 1.6 * max(box.width, box.height) ** 2
        for rank, own in shown.groupby(ranks.loc[shown.index, str(response)]):
            places = own.index.to_frame().to_numpy()
            aside = 0.45 * area**0.5 * bool(rank) * np.exp(-1j * (2.1 * float(str(rank)) - 1.6))
            drawn = ax.scatter(
                places[:, 0],
                places[:, 1],
                s=area * scale * own,
                marker=marker,
                color=INK if in_ink else row["colour"],
                linewidths=0,
                zorder=3,
                transform=offset_copy(
                    ax.transData, ax.get_figure(True), aside.real, aside.imag, "points"
                ),
            )
        handles[row["language"] if colour == "language" else row["ipa"]] = drawn
    if handles and (style == "shapes" or colour == "language"):
        legend(ax, handles, beside=True)


def _tiles(points: Floats) -> tuple[list[Floats], list[tuple[int, int, Floats]]]:
    """Each point's cell, and the edges between neighbours. On a grid the cells are its rectangles."""
    from scipy.spatial import KDTree, Voronoi

    step = np.ones(2)
    for axis in range(2):  # a generous distance to the next point along this axis
        extent = np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1)
        near = KDTree(points / extent).query(points / extent, range(1, min(len(points), 9) + 1))[1]
        gaps = np.abs(points[near] - points[:, None]) / extent
        along = np.where(gaps[..., axis] > 1.5 * gaps[..., 1 - axis], gaps[..., axis], np.inf).min(
            axis=1
        )
        step[axis] = extent[axis] * (
            np.quantile(along[np.isfinite(along)], 0.85) if np.isfinite(along).any() else 0.1
        )
    unit = points / step
    # Ghost points close the outer cells.
    ghosts = (unit[:, None] + np.array([(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)])).reshape(
        -1, 2
    )
    ghosts = ghosts[KDTree(unit).query(ghosts)[0] > 0.95]
    diagram = Voronoi(np.vstack([unit, np.unique(ghosts.round(9), axis=0)]))
    cells = [
        diagram.vertices[diagram.regions[i]] * step for i in diagram.point_region[: len(points)]
    ]
    edges = [
        (int(a), int(b), diagram.vertices[ends] * step)
        for (a, b), ends in zip(diagram.ridge_points, diagram.ridge_vertices, strict=True)
        if max(a, b) < len(points) and np.ptp(diagram.vertices[ends], axis=0).max() > 1e-3
    ]
    return cells, edges


@picture
def borders(
    ax: "Axes",
    table: pd.DataFrame,
    x: str = "f2",
    y: str = "f1",
    fill: bool = True,
    labels: bool = True,
    colour: Colouring = "vowel",
    vowels: Collection[str] | None = None,
    min_share: float = 0.0,
) -> None:
    """Lines between cells whose most frequent responses differ, ignoring regions of one cell.

    Each response tints a cell with an opacity of its share squared.
    """
    from matplotlib.collections import LineCollection, PolyCollection
    from matplotlib.colors import to_rgba_array
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    cells, about = _cells(table, x, y), _described(table, colour)
    forth, back = (np.log, np.exp) if _frame(ax, table, x, y) else (np.asarray, np.asarray)
    points = forth(cells.index.to_frame().to_numpy(float))
    tiles, edges = _tiles(points)
    modal = cells.idxmax(axis=1).to_numpy()
    joined = np.array([(a, b) for a, b, _ in edges if modal[a] == modal[b]], int).reshape(-1, 2)
    region = connected_components(
        coo_array((np.ones(len(joined)), tuple(joined.T)), (len(points),) * 2), False
    )[1]
    counts = np.bincount(region)[region] > 1
    shown = counts & np.isin(modal, np.array(list(vowels)) if vowels else modal)
    for response, shares in cells.items() if fill else ():
        if (not vowels or response in vowels) and (
            kept := np.flatnonzero(shares >= max(min_share, 0.05))
        ).size:
            colours = to_rgba_array(
                str(about.loc[str(response), "colour"]), shares.to_numpy()[kept] ** 2
            )
            ax.add_collection(
                PolyCollection([back(tiles[i]) for i in kept], facecolors=colours, linewidths=0)
            )
    lines = [
        back(ends)
        for a, b, ends in edges
        if modal[a] != modal[b] and counts[a] and counts[b] and (shown[a] or shown[b])
    ]
    ax.add_collection(LineCollection(lines, colors=INK, linewidths=1.1, capstyle="round"))
    ax.margins(0.01)
    ax.autoscale_view()
    extent = np.ptp(points, axis=0).clip(1e-9)
    for number in np.unique(region[shown]) if labels else ():
        own = points[region == number]
        middle = own[np.linalg.norm((own - own.mean(axis=0)) / extent, axis=1).argmin()]
        _name(ax, back(middle), about.loc[modal[region == number][0], "ipa"])


def _name(ax: "Axes", place: Floats, name: object) -> None:
    from matplotlib.patheffects import withStroke

    halo = [withStroke(linewidth=2.5, foreground="white")]
    ax.text(place[0], place[1], str(name), ha="center", va="center", size=12, path_effects=halo)


@picture
def ellipses(
    ax: "Axes",
    table: pd.DataFrame,
    x: str = "f2",
    y: str = "f1",
    tilted: bool = False,
    vowels: Collection[str] | None = None,
    min_share: float = 0.0,
) -> None:
    """Each response's centre and one SD of spread, for every source in the table."""
    sources = list(dict.fromkeys(table["source"]))
    colours, dashes = assign(sources, (INK, *assign(sources).values())), assign(sources, DASHES)
    about, handles = _described(table, "vowel"), {}
    circle = np.exp(1j * np.linspace(0, 2 * np.pi, 90)).view(float).reshape(-1, 2)
    forth, back = (np.log, np.exp) if _frame(ax, table, x, y) else (np.asarray, np.asarray)
    for source in sources:
        cells = _cells(table[table["source"] == source], x, y)
        points = forth(cells.index.to_frame().to_numpy(float))
        for response, shares in cells.items():
            weight = np.where(shares >= min_share, shares, 0)
            if not weight.any() or (vowels and response not in vowels):
                continue
            centre = np.average(points, axis=0, weights=weight)
            spread = (points - centre).T * weight @ (points - centre) / weight.sum()
            sizes, directions = np.linalg.eigh(spread if tilted else np.diag(np.diag(spread)))
            outline = back(centre + circle * np.sqrt(sizes.clip(0)) @ directions.T)
            (handles[source],) = ax.plot(
                *outline.T, color=colours[source], linestyle=dashes[source], linewidth=1.2
            )
            if source == sources[0]:
                _name(ax, back(centre), about.loc[str(response), "ipa"])
    legend(ax, handles, beside=True)
