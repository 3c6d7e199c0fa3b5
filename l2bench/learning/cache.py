"""Finished jobs on disk, one file each. Any number of runs may share the folder."""

import io
import os
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

import numpy as np

from l2bench.arrays import Floats
from l2bench.errors import InputError
from l2bench.study.remote import cache_folder


@dataclass
class Cache:
    """It only saves time: an entry that cannot be read or written is computed instead."""

    folder: Path
    limit: float  # bytes
    _unchecked: float = np.inf  # bytes written since the size was last looked at

    @classmethod
    def default(cls) -> "Cache":
        try:
            return cls(
                cache_folder() / "jobs", 1e6 * float(os.environ.get("L2BENCH_CACHE_MB") or 1000)
            )
        except ValueError:
            raise InputError("L2BENCH_CACHE_MB must be a number of megabytes.") from None

    def get(self, key: str) -> tuple[Floats, ...] | None:
        path = self.folder / f"{key}.job"
        try:
            content = path.read_bytes()
        except OSError:
            return None
        if content[:32] != sha256(key.encode() + content[32:]).digest():
            return None
        with suppress(OSError):
            os.utime(path)
        stream, arrays = io.BytesIO(content[32:]), []
        while stream.tell() < len(content) - 32:
            arrays.append(np.load(stream, allow_pickle=False))
        return tuple(arrays)

    def put(self, key: str, arrays: tuple[Floats, ...]) -> None:
        stream = io.BytesIO()
        for array in arrays:
            np.save(stream, array, allow_pickle=False)
        content = stream.getvalue()
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            staged = self.folder / f"{uuid4().hex}.job"
            staged.write_bytes(sha256(key.encode() + content).digest() + content)
            staged.replace(self.folder / f"{key}.job")
            self._unchecked += len(content) + 32
            if self._unchecked > self.limit / 10:
                self._trim()

    def _trim(self) -> None:
        """Drops the entries used longest ago, leaving room for what is written until next time."""
        self._unchecked, entries = 0, []
        for entry in os.scandir(self.folder):
            with suppress(OSError):
                if entry.name.endswith(".job"):
                    entries.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
        excess = sum(size for _, size, _ in entries) - 0.9 * self.limit
        for _, size, path in sorted(entries):
            if excess <= 0:
                break
            Path(path).unlink(missing_ok=True)
            excess -= size
