"""Writes a new plugin package."""

import re
from importlib.resources import files
from pathlib import Path
from string import Template

from l2bench.errors import InputError
from l2bench.plugin.registry import Registry
from l2bench.report.folder import check_is_new, write_folder
from l2bench.scoring.baselines import BASELINES


def new_plugin(name: str, out: str | Path | None = None) -> list[Path]:
    """An installable package with a working learner of that name and its test, in a new folder."""
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name) or len(name) > 40:
        raise InputError(
            f"{name!r} cannot name a learner. Use up to 40 lower-case letters, digits and hyphens, "
            "as in my-theory."
        )
    if name in (*Registry().names("learner"), *BASELINES, "all"):
        raise InputError(f"The name {name!r} is taken. Choose another.")
    folder, module = Path(out or name).expanduser(), f"{name.replace('-', '_')}_learner"
    check_is_new(folder)
    words = {"name": name, "module": module, "Class": module.title().replace("_", "")}
    templates = {
        "pyproject.toml": "pyproject",
        "README.md": "readme",
        f"{module}.py": "learner",
        f"test_{module}.py": "test",
    }
    sources = files("l2bench.authoring") / "templates"
    contents = {
        target: Template((sources / f"{source}.txt").read_text("utf-8")).substitute(words).encode()
        for target, source in templates.items()
    }
    write_folder(folder, contents)
    return [folder / target for target in contents]
