"""The database: one SQLite file with the design, each participant's plan, and their answers."""

import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from hashlib import sha256
from pathlib import Path
from random import SystemRandom
from threading import Lock

import pandas as pd

from l2bench.errors import InputError
from l2bench.experiment.design import Design
from l2bench.experiment.plan import Step, choices, draw_plan
from l2bench.experiment.script import Script

APPLICATION_ID = 0x4C324258  # "L2BX"
# Of the schema and the script's JSON. Every earlier version must still open: tests keep one of each.
VERSION = 1
MAX_PARTICIPANTS = 10_000
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE design (script TEXT NOT NULL, fingerprint TEXT NOT NULL, signing_key TEXT NOT NULL);
CREATE TABLE files (name TEXT PRIMARY KEY, content BLOB NOT NULL, stimulus TEXT UNIQUE);
CREATE TABLE participants (
    listener TEXT PRIMARY KEY, secret_hash TEXT NOT NULL UNIQUE, condition TEXT NOT NULL
);
CREATE TABLE steps (
    listener TEXT NOT NULL REFERENCES participants, step INTEGER NOT NULL,
    phase TEXT NOT NULL, stimulus TEXT, side_of_a TEXT, first_side TEXT,
    PRIMARY KEY (listener, step)
) WITHOUT ROWID;
CREATE TABLE answers (
    listener TEXT NOT NULL, step INTEGER NOT NULL, choice TEXT, rt INTEGER,
    time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    PRIMARY KEY (listener, step), FOREIGN KEY (listener, step) REFERENCES steps
) WITHOUT ROWID;
"""
_STEPS = "SELECT phase, stimulus, side_of_a, first_side FROM steps WHERE listener = ?"
_NEXT = "SELECT coalesce(max(step) + 1, 0) FROM answers WHERE listener = ?"


class Refused(Exception):
    """A request that does not fit the experiment. Nothing of it is stored."""


@dataclass(frozen=True)
class Progress:
    listener: str
    steps: Sequence[Step]
    next: int


def create_database(path: Path, design: Design) -> None:
    stimulus = {file: name for name, file in design.sounds.items()}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path)) as db, db:
            db.executescript(f"BEGIN EXCLUSIVE; {SCHEMA}")  # fails if another server was first
            row = (design.script.model_dump_json(), design.fingerprint, secrets.token_hex(32))
            db.execute("INSERT INTO design VALUES (?, ?, ?)", row)
            rows = ((name, content, stimulus.get(name)) for name, content in design.files.items())
            db.executemany("INSERT INTO files VALUES (?, ?, ?)", rows)
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"Cannot make the database {path}: {error}.") from error


class Store:
    """A method that returns has put its change on disk."""

    def __init__(self, path: Path) -> None:
        self._lock = Lock()
        try:
            self._db = _connect(path)
            script, self.fingerprint, self.signing_key = self._db.execute(
                "SELECT script, fingerprint, signing_key FROM design"
            ).fetchone()
            files = self._db.execute("SELECT name, content, stimulus FROM files").fetchall()
        except sqlite3.Error as error:
            raise InputError(f"Cannot open the database {path}: {error}.") from error
        self.script = Script.model_validate_json(script)
        self.files: dict[str, bytes] = {name: content for name, content, _ in files}
        self.sounds: dict[str, str] = {stimulus: name for name, _, stimulus in files if stimulus}

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def _transaction(self, kind: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
        with self._lock, self._db:
            self._db.execute(f"BEGIN {kind}")
            yield self._db

    def enrol(self, secret: str) -> Progress:
        """A new participant joins a condition that has the fewest; a known one is found again."""
        rng = SystemRandom()
        with self._transaction() as db:
            if not (listener := _listener(db, secret)):
                sizes = dict.fromkeys(self.script.conditions, 0)
                sizes.update(db.execute("SELECT condition, count(*) FROM participants GROUP BY 1"))
                if sum(sizes.values()) >= MAX_PARTICIPANTS:
                    raise Refused("The experiment is full.")
                condition = min(sizes, key=lambda name: (sizes[name], rng.random()))
                listener = f"p{secrets.token_hex(6)}"
                row = (listener, _hash(secret), condition)
                db.execute("INSERT INTO participants VALUES (?, ?, ?)", row)
                plan = enumerate(draw_plan(self.script, condition, rng))
                rows = ((listener, number, *astuple(step)) for number, step in plan)
                db.executemany("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?)", rows)
            steps = [Step(*row) for row in db.execute(f"{_STEPS} ORDER BY step", [listener])]
            return Progress(listener, steps, db.execute(_NEXT, [listener]).fetchone()[0])

    def answer(self, secret: str, number: int, choice: str | None, rt: int | None) -> None:
        """Steps are answered in order. The first answer stands, so sending again is harmless."""
        with self._transaction() as db:
            listener = _listener(db, secret)
            step = db.execute(f"{_STEPS} AND step = ?", [listener, number]).fetchone()
            if not step or number > db.execute(_NEXT, [listener]).fetchone()[0]:
                raise Refused("This participant is not at that step.")
            if choice not in choices(self.script.phases[Step(*step).phase]):
                raise Refused("That is no answer to this step.")
            db.execute(
                "INSERT INTO answers (listener, step, choice, rt) VALUES (?, ?, ?, ?)"
                " ON CONFLICT DO NOTHING",
                [listener, number, choice, rt],
            )

    def steps(self) -> pd.DataFrame:
        """Everybody's steps in order. Those not yet done have no `time`."""
        with self._transaction("DEFERRED") as db:
            return pd.read_sql(
                "SELECT steps.*, condition, choice, rt, time FROM participants"
                " JOIN steps USING (listener) LEFT JOIN answers USING (listener, step)"
                " ORDER BY participants.rowid, step",
                db,
            )


def _connect(path: Path) -> sqlite3.Connection:
    if not path.is_file():
        raise InputError(f"There is no database {path}. Name the file that `serve` made.")
    uri = f"{path.resolve().as_uri()}?mode=rw"
    db = sqlite3.connect(uri, timeout=60, isolation_level=None, check_same_thread=False, uri=True)
    try:
        (application,) = db.execute("PRAGMA application_id").fetchone()
        (version,) = db.execute("PRAGMA user_version").fetchone()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
            raise
        application = None
    if application != APPLICATION_ID or version > VERSION:
        db.close()
        raise InputError(
            f"{path} has version {version}, which needs a newer l2bench. Upgrade it."
            if application == APPLICATION_ID
            else f"{path} is not a database of an l2bench experiment. Name another file."
        )
    # No write-ahead log: a copy of the one file then holds every answer.
    db.executescript("PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON;")
    return db


def _hash(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def _listener(db: sqlite3.Connection, secret: str) -> str | None:
    query = "SELECT listener FROM participants WHERE secret_hash = ?"
    found = db.execute(query, [_hash(secret)]).fetchone()
    return str(found[0]) if found else None
