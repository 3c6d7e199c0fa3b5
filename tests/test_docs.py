"""Follows the docs in an empty folder: saves each titled block, and runs each other one."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import l2bench
from l2bench.cli import app
from l2bench.plugin import registry

DOCS = Path(__file__).parents[1] / "docs"
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


@pytest.fixture
def follow(tmp_path, monkeypatch, capfd):
    """Returns what each command printed."""
    site = tmp_path / "site"
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(site), *sys.path]))

    def run(program, *arguments):
        if program == "l2bench":
            assert not app(arguments, standalone_mode=False)
        elif program == "pip":  # offline, and into a folder of its own
            options = ["--no-deps", "--no-build-isolation", "--no-index", "--target", site]
            run("python", "-m", "pip", "install", *options, arguments[-1])
            monkeypatch.syspath_prepend(site)
            registry._installed.cache_clear()
        else:
            module = [] if program == "python" else ["-m", program]
            subprocess.run([sys.executable, *module, *arguments], check=True)
        return capfd.readouterr().out

    def page(name):
        printed, variables = {}, {}
        for language, title, text in BLOCK.findall((DOCS / name).read_text("utf-8")):
            if title:
                Path(title).write_text(text, "utf-8")
            elif language == "python":
                exec(text, variables)
            else:
                assert language == "sh"
                printed |= {line: run(*shlex.split(line)) for line in text.splitlines()}
        return list(printed.values())

    yield page
    registry._installed.cache_clear()


def test_the_data_tutorial(follow):
    _, imported, shown, compared, *_ = follow("tutorial-data.md")
    assert "PsychoPy" in imported and shown.strip() in imported
    assert "simulated listeners" in shown and "simulated listeners" in compared
    assert len(pd.read_csv("exported/long.csv")) == 2 * 12 * 79


def test_the_learner_tutorial(follow):
    checked, compared, _, _, listed, tested = follow("tutorial-learner.md")
    assert "ms" in checked and "magnet[pull=4]" in compared
    assert "width=1.0" in listed and "2 passed" in tested


def test_importing_and_exporting(follow):
    assert float(follow("exchange.md")[-1]) == pytest.approx(0.8**2 + 0.2**2, abs=0.02)


@pytest.mark.parametrize("name", ["api.md", "plugins.md", "analyses.md"])
def test_the_reference_pages(follow, name):
    follow(name)


def test_the_api_page_has_every_public_name():
    page = (DOCS / "api.md").read_text("utf-8")
    assert [name for name in l2bench.__all__ if not re.search(rf"`{name}\b", page)] == []


def test_the_readme_shows_real_output(cli):
    (shown,) = [
        text
        for kind, _, text in BLOCK.findall((DOCS.parent / "README.md").read_text("utf-8"))
        if not kind
    ]
    printed = cli("compare", "--learners", "ot,nb,knn").stdout
    assert all(part.strip() in printed for part in shown.split("\n...\n"))


def test_every_link_leads_somewhere():
    def anchors(page):
        titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
        return {"", *(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)}

    for page in (*DOCS.glob("*.md"), *DOCS.parent.glob("*.md")):
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (
                page,
                name,
                anchor,
            )
