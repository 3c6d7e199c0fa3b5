"""The listeners' and learners' boundaries on a continuum, side by side."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from l2bench.report.sheet import Block, Paragraph, Sheet, number


def boundary_blocks(boundaries: pd.DataFrame, tag: str) -> Iterator[Block]:
    rows = boundaries.dropna(subset="observed")
    if rows.empty:
        return
    varied = [c for c in ("group", "condition", "phase") if rows[c].nunique() > 1] or ["group"]
    rows = rows.assign(place=rows[varied].astype(str).agg(", ".join, axis=1))
    observed = rows.groupby("place", sort=False)["observed"].first()
    predicted = rows.pivot(index="learner", columns="place", values="predicted")[observed.index]
    error = (predicted - observed).abs().mean(axis=1, skipna=False).sort_values()
    digits = int(np.clip(2 - np.floor(np.log10(observed.abs().max() or 1)), 0, 6))
    table = [["listeners", *(number(x, digits) for x in observed), ""]] + [
        [str(name), *(number(x, digits) for x in (*predicted.loc[str(name)], gap))]
        for name, gap in error.items()
    ]
    yield Sheet(
        f"Boundaries in {rows['cue'].iloc[0]}{tag}",
        ["", *observed.index, "mean error"],
        table,
        caption="The 50% point of a logistic curve through the responses or held-out predictions. "
        "Even a fixed listener's moves with the stimuli played.",
    )
    if len(observed) > 1:
        steps = predicted[observed.sort_values().index].diff(axis=1).iloc[:, 1:]
        ordered = ", ".join(steps.index[(steps > 0).all(axis=1)])
        yield Paragraph(f"In the listeners' order: {ordered or 'none'}.")
