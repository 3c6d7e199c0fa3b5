"""Many studies' scores as one table."""

from collections.abc import Iterator

import pandas as pd

from l2bench.report.sheet import Block, Paragraph, Sheet, number


def leaderboard(scores: pd.DataFrame, verdicts: pd.DataFrame) -> Iterator[Block]:
    scores = scores[scores["phase"].isna() & ~scores["learner"].str.endswith("untrained]")]
    groups = scores.groupby("study")["group"].transform("nunique")
    names = scores["study"].where(groups == 1, scores["study"] + ", " + scores["group"])
    names = names.where(~scores["simulated"], names + " (simulated listeners)")
    won = (
        scores.merge(verdicts, how="left", on=["study", "group"])["winner"].to_numpy()
        == scores["learner"]
    )
    cells = scores.assign(
        name=names,
        cell=scores["explained"].map(number).replace("", "?") + won.map({True: "*", False: " "}),
    )
    table = (
        cells.pivot(index="name", columns="learner", values="cell")
        .reindex(names.unique())
        .fillna("")
    )
    order = cells.groupby("learner").agg(
        baseline=("baseline", "first"), n=("cell", "size"), mean=("explained", "mean")
    )
    learners = list(
        order.sort_values(["baseline", "n", "mean"], ascending=[True, False, False]).index
    )
    rows = [[name, *table.loc[name, learners]] for name in table.index]
    caption = "0 is chance and 1 the ceiling; ? has no clear ceiling. * beats every other learner."
    yield Sheet("Explained, held out", ["listeners", *learners], rows, 1, caption)
    wins = verdicts["winner"].value_counts()
    tally = "; ".join(f"{name} wins {count}" for name, count in wins.items())
    undecided = f"{verdicts['winner'].isna().sum()} have no clear winner"
    yield Paragraph(
        f"Of {len(verdicts)} groups, {'; '.join(filter(None, [tally, undecided]))}.", strong=True
    )
