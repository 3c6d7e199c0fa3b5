"""The files that a config names."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from l2bench.errors import InputError
from l2bench.report.formats import printable
from l2bench.study.one_table import LABELS
from l2bench.tables.reading import read_bytes, read_table
from l2bench.tables.table import Table


@dataclass
class Sources:
    """Notes a hash of all that is read, so that a change to any file shows."""

    config: Path
    encoding: str | None
    hashes: list[str] = field(default_factory=list)

    def path(self, name: str, start: Path | None = None) -> Path:
        """Relative to the config's folder, unless another is given."""
        if name != printable(name):  # TOML reads "data\table.csv" as if it had a tab
            raise InputError(
                f"{self.config}: {name!r} has a control character, perhaps from a backslash in "
                "double quotes. Write paths with /, or in single quotes."
            )
        return (start or self.config.parent) / name.replace("\\", "/")

    def read(self, path: Path) -> bytes:
        content = read_bytes(path)
        self.hashes.append(sha256(content).hexdigest())
        return content

    def table(self, name: str, *expected: str) -> Table:
        self.read(self.path(name))
        return read_table(self.path(name), expected, self.encoding, LABELS)
