"""Who won, in a plain sentence."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from l2bench.statistics.contrasts import ALPHA

Row = dict[str, Any]


def _p(value: float) -> str:
    return "p < .001" if value < 0.001 else f"p = {value:.3f}".replace("0.", ".")


def _and(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _doubt(contrasts: Sequence[Row], leader: str, rival: str) -> float:
    """The largest Holm-corrected p over the units; 1 if any of them favours the rival."""
    return max(
        float(np.nan_to_num(row["p_holm"], nan=1))
        if (row["difference"] > 0) == (row["learner"] == leader)
        else 1.0
        for row in contrasts
        if {row["learner"], row["against"]} == {leader, rival}
    )


def verdict(scores: Sequence[Row], contrasts: Sequence[Row]) -> tuple[str | None, str]:
    """The winner of one group, if the contrasts by listener and by item agree on one."""
    ranked = sorted(scores, key=lambda row: (-row["log_likelihood"], row["learner"]))
    learners = [row for row in ranked if not row["baseline"]]
    if not learners:
        return None, "No learner could be scored."
    best = learners[0]
    leader = best["learner"]
    tested = {row["against"] for row in contrasts if row["learner"] == leader}
    ranked = [row for row in ranked if not row["baseline"] or row["learner"] in tested]
    doubts = {
        row["learner"]: _doubt(contrasts, leader, row["learner"])
        for row in ranked
        if row is not best
    }
    rivals = [row["learner"] for row in learners[1:]]
    close = [name for name in rivals if doubts[name] >= ALPHA]
    units = " and ".join(dict.fromkeys(f"by {row['unit']}" for row in contrasts))
    if np.isnan(best["explained"]):
        score = f"log likelihood {best['log_likelihood']:.3f}"
    else:
        score = f"explained {best['explained']:.2f}"
    if not rivals:
        sentence = f"{leader} is the only learner ({score})."
    elif close:
        named = [f"{x} ({_p(doubts[x])})" if doubts[x] < 0.9995 else x for x in close]
        sentence = (
            f"No clear winner: {leader} scores highest ({score}), but tests {units} cannot tell it "
            f"from {_and(named)}."
        )
    else:
        worst = _p(max(doubts[name] for name in rivals)).replace(
            "=", "≤" if len(rivals) > 1 else "="
        )
        sentence = f"{leader} wins ({score}): it beats {_and(rivals)} {units} ({worst})."
    baselines = [row["learner"] for row in ranked if row["baseline"]]
    if standing := [name for name in baselines if doubts[name] >= ALPHA]:
        sentence += (
            f" It does not clearly beat the baseline {_and([repr(name) for name in standing])}."
        )
    elif baselines:
        beaten = {1: "the baseline", 2: "both baselines"}.get(len(baselines), "all its baselines")
        sentence += f" It beats {beaten}."
    return (leader if rivals and not close else None), sentence
