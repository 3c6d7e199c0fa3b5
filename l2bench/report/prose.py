"""The sentences that every report has."""

from collections.abc import Iterator
from typing import Any

from l2bench.report.sheet import Block, Heading, Paragraph


def title_of(record: dict[str, Any]) -> str:
    return str(record["name"]) + (" (simulated listeners)" if record["simulated"] else "")


def _cues(record: dict[str, Any]) -> str:
    return f"{', '.join(record['cues'])} ({'; '.join(record['normalise'].values())})"


def describe_study(record: dict[str, Any]) -> Iterator[Block]:
    yield Heading(title_of(record))
    if record["description"]:
        yield Paragraph(record["description"])
    if record["stand_ins"]:
        yield Paragraph("The stimuli are stand-ins: the cues of the sounds played are not known.")
    if record["cues"]:
        yield Paragraph(f"Cues: {_cues(record)}.")
    elif record["normalise"]:
        yield Paragraph(f"Frames: {'; '.join(record['normalise'].values())}.")


def _learners(run: dict[str, Any], most: int | None) -> str:
    def shown(settings: dict[str, Any]) -> str:
        return ", ".join(f"{name}={value}" for name, value in list(settings.items())[:most])

    learners = run["parameters"]["learners"].items()
    return "; ".join(
        f"{name} ({shown(settings)})" if settings else name for name, settings in learners
    )


def describe_learners(run: dict[str, Any], detail: bool) -> Paragraph:
    return Paragraph(f"Learners: {_learners(run, None if detail else 1)}.")


def setup(run: dict[str, Any]) -> str:
    """The start of a methods paragraph."""
    studies = "; ".join(
        title_of(record)
        + (f", with the cues {_cues(record)}" if record["cues"] else "")
        + (", whose stimuli are stand-ins" if record["stand_ins"] else "")
        for record in run["studies"]
    )
    return (
        f"We used l2bench {run['versions']['l2bench']} (seed {run['seed']}) on {studies}. The learners were "
        f"{_learners(run, None)}. Where a learner or its exposure is random, "
        f"{run['parameters']['simulated_listeners']} simulated listeners were averaged."
    )
