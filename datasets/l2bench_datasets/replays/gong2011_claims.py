"""What Gong, Cooke & García Lecumberri (2011) claim, as tests of learning curves."""

import numpy as np
import pandas as pd

from l2bench import Claim

MARGIN = 0.01  # the least difference in accuracy that counts
FEW = 6.5  # L2 tokens a category
HELP = 0.05  # the least share of the right answers that counts as help


def claims(curves: pd.DataFrame) -> list[Claim]:
    """`curves` are those of `develop`, with the columns `design` and `ratio` (L2 to L1)."""

    def table(design: str, test: str = "l2", measure: str = "accuracy") -> pd.DataFrame:
        rows = curves[(curves["design"] == design) & (curves["test"] == test)]
        return rows.pivot(index="ratio", columns="amount", values=measure)

    def at(design: str, ratio: float, test: str = "l2", measure: str = "accuracy") -> float:
        return float(table(design, test, measure).loc[ratio].to_numpy().mean())

    def after(design: str, tokens: float) -> "pd.Series[float]":
        """For each amount, the accuracy once this many L2 tokens a category are added."""
        added = table(design).loc[:1]
        return pd.Series(
            [np.interp(tokens / n, added.index, added[n]) for n in added.columns.to_numpy()]
        )

    blended, separate = table("blended"), table("separate")
    least, most = curves["amount"].min(), curves["amount"].max()
    naive, early, peak = at("blended", 0), after("blended", FEW).mean(), blended.max().mean()
    # Where the smallest amount's curve has these ratios, the others are read at the same tokens.
    ratios = [1 / 4, 1 / 2, 1]
    by_tokens = np.mean([np.ptp(after("blended", ratio * least)) for ratio in ratios])
    by_ratio = np.ptp(blended.loc[ratios], axis=1).mean()
    added, fixed = at("blended", 1 / 4), at("fixed total", 1 / 4)
    late, lower = after("separate", FEW).mean(), separate.max().mean()
    mixed, pure = blended[least].loc[1], blended[least].loc[np.inf]
    helps = at("separate", 1, "l2", "right_l1"), at("separate", 1, "l1", "right_l2")
    lost, resisted = (
        at(design, 0, "l1") - at(design, 1, "l1") for design in ("blended", "separate")
    )
    return [
        Claim(
            "Six or seven L2 tokens a category already help much (half the way to the peak).",
            f"from {naive:.3f} to {early:.3f}, with the peak at {peak:.3f}",
            early - naive >= max(MARGIN, (peak - naive) / 2),
        ),
        Claim(
            "More tokens a category give higher scores.",
            f"peaks of {blended[least].max():.3f} with {least} and {blended[most].max():.3f} with {most}",
            blended[most].max() - blended[least].max() >= MARGIN,
        ),
        Claim(
            "When tokens are added, absolute exposure matters more than the ratio.",
            f"the curves lie {by_tokens:.3f} apart at equal L2 tokens, {by_ratio:.3f} at equal ratios",
            by_ratio - by_tokens >= MARGIN,
        ),
        Claim(
            "With a fixed total, scores rise more gradually.",
            f"at 4:1, {fixed:.3f} against {added:.3f} with added tokens",
            added - fixed >= MARGIN,
        ),
        Claim(
            "With little data, a mix beats L2 alone.",
            f"with {least} tokens, {mixed:.3f} at 1:1 and {pure:.3f} for L2 alone",
            mixed - pure >= MARGIN,
        ),
        Claim(
            "Separate models rise later.",
            f"after six or seven tokens, {late:.3f} against {early:.3f} when blended",
            early - late >= MARGIN,
        ),
        Claim(
            "Separate models peak lower.",
            f"{lower:.3f} against {peak:.3f} when blended",
            peak - lower >= MARGIN,
        ),
        Claim(
            f"At 1:1, each language's models still help with the other's tokens ({HELP:.0%} or more).",
            f"L1 models give {helps[0]:.1%} of the right answers in L2, and L2 models {helps[1]:.1%} in L1",
            all(share >= HELP for share in helps),
        ),
        Claim(
            "Blending causes L1 attrition.",
            f"by 1:1, L1 accuracy changes by {-lost:+.3f}",
            lost >= MARGIN,
        ),
        Claim(
            "Separate models resist attrition.",
            f"it changes by {-resisted:+.3f}, against {-lost:+.3f} when blended",
            lost >= MARGIN and lost - resisted >= MARGIN,
        ),
    ]
