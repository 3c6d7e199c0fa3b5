"""Folders that people go on to edit, and that l2bench therefore writes only once."""

from pathlib import Path

from l2bench.errors import InputError


def check_is_new(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists already. Choose a new folder, or delete it first.")
