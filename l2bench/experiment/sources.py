"""The files that a config names."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from l2bench.study.one_table import LABELS
from l2bench.study.reading import read_bytes, read_table
from l2bench.study.table import Table


@dataclass
class Sources:
    """Notes a hash of all that is read, so that a change to any file shows."""

    config: Path
    encoding: str | None
    hashes: list[str] = field(default_factory=list)

    def path(self, name: str) -> Path:
        return self.config.parent / name

    def read(self, path: Path) -> bytes:
        content = read_bytes(path)
        self.hashes.append(sha256(content).hexdigest())
        return content

    def table(self, name: str, *expected: str) -> Table:
        self.read(self.path(name))
        return read_table(self.path(name), expected, self.encoding, LABELS)
