"""Writes a folder so that no file is ever half written, and none of the user's is overwritten."""

import json
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from l2bench.errors import InputError

RECORD = "run.json"


def is_new(folder: Path) -> bool:
    return not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))


def check_is_new(folder: Path) -> None:
    """For folders that people go on to edit, and that l2bench therefore writes only once."""
    if not is_new(folder):
        raise InputError(f"{folder} exists already. Choose a new folder, or delete it first.")


def own_files(folder: Path) -> set[str]:
    """The files that an earlier run wrote there. Refuses a folder that l2bench did not make."""
    try:
        if is_new(folder):
            return set()
        record = json.loads((folder / RECORD).read_bytes())
        if "l2bench" in record["versions"]:
            return {RECORD, *record["files"]}
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise InputError(f"{folder} exists, and l2bench did not make it. Choose a new folder.")


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Files are staged first. A new folder appears whole; an old one gets its record last."""
    old = own_files(folder)
    for name in sorted(files.keys() - old):
        if (folder / name).exists():
            raise InputError(f"{folder / name} exists, and l2bench did not make it. Move it away.")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        near = folder if folder.exists() else folder.parent
        with TemporaryDirectory(prefix=".l2bench-", dir=near) as temporary:
            staged = Path(temporary) / "new"
            staged.mkdir()
            for name, content in files.items():
                (staged / name).parent.mkdir(exist_ok=True)
                (staged / name).write_bytes(content)
            if not folder.exists():
                staged.rename(folder)
                return
            for stale in folder.iterdir():
                if stale.name in old - files.keys():
                    stale.unlink()
            for name in sorted(files, key=lambda name: name == RECORD):
                (folder / name).parent.mkdir(exist_ok=True)
                (staged / name).replace(folder / name)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error


def write_file(path: Path, content: bytes) -> None:
    try:
        with TemporaryDirectory(prefix=".l2bench-", dir=path.parent) as temporary:
            staged = Path(temporary) / "new"
            staged.write_bytes(content)
            staged.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
