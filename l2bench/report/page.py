"""A report as one HTML file that needs nothing else."""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from l2bench.report.sheet import Block, Heading, Paragraph

STYLE = """
body { font: 16px/1.55 system-ui, sans-serif; color: #222 }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.7rem; margin-bottom: 0 } h2 { margin: 2.2rem 0 .4rem; border-bottom: 1px solid #ddd }
h3 { font-size: 1rem; margin: 1.6rem 0 .4rem } p { margin: .3rem 0 } .faint { color: #666; font-size: .9rem }
.verdict { background: #eef5fb; border-left: 4px solid #0072B2; padding: .6rem .9rem; margin: .8rem 0 }
.wide { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th { border-bottom: 1.5px solid #222; font-weight: 600 } tbody tr:nth-child(even) { background: #f6f6f6 }
th, td { padding: .15rem .7rem; text-align: left } .number { text-align: right; white-space: nowrap }
img { max-width: 100% } figure { margin: 1.5rem 0 }
"""


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"<h2>{escape(block.text)}</h2>"
    if isinstance(block, Paragraph):
        return f"<p{' class=verdict' * block.strong}>{escape(block.text)}</p>"

    def row(cells: Iterable[str], tag: str) -> str:
        drawn = (
            f"<{tag}{' class=number' * (i >= block.labels)}>{escape(x)}</{tag}>"
            for i, x in enumerate(cells)
        )
        return f"<tr>{''.join(drawn)}</tr>"

    body = "\n".join(row(cells, "td") for cells in block.rows)
    return (
        f"<h3>{escape(block.title)}</h3><div class=wide><table><thead>{row(block.header, 'th')}</thead>"
        f"<tbody>{body}</tbody></table></div><p class=faint>{escape(block.caption)}</p>"
    )


def _list(title: str, items: Iterable[str]) -> str:
    drawn = "".join(f"<li>{escape(item)}</li>" for item in dict.fromkeys(items))
    return f"<h2>{title}</h2><ul>{drawn}</ul>" if drawn else ""


def to_html(
    run: Mapping[str, Any], blocks: Iterable[Block], pictures: Mapping[str, bytes], methods: str
) -> str:
    names = ", ".join(study["name"] for study in run["studies"])
    title = escape(f"l2bench {run['command']}" + f": {names}" * (names not in run["command"]))
    figures = [
        f'<figure><img alt="{escape(name)}" width="{int.from_bytes(png[16:20]) // 2}" '
        f'src="data:image/png;base64,{b64encode(png).decode()}"></figure>'
        for name, png in pictures.items()
    ]
    versions = ", ".join(f"{name} {version}" for name, version in run["versions"].items())
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{STYLE}</style><h1>{title}</h1>",
        f"<p class=faint>Seed {run['seed']}; {escape(versions)}</p>",
        *map(_block, blocks),
        _list("Failures", run["failures"]),
        "<h2>Figures</h2>" * bool(figures),
        *figures,
        f"<h2>Methods</h2><p>{escape(methods)}</p>",
        _list("Notes", run["notes"]),
        _list("Data", (citation for study in run["studies"] for citation in study["citations"])),
    ]
    return "\n".join(parts) + "\n</html>\n"
