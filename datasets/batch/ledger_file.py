"""Opens the ledger's SQLite file for one run at a time, and brings it up to the current format."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sikwu.datasets.files import LEDGER_FOLDER
from sikwu.datasets.history import LEDGER
from sikwu.scoring import InputError

# Each script upgrades the ledger by one format.
_MIGRATIONS = (
    """
    CREATE TABLE run (format TEXT);
    INSERT INTO run VALUES ('{label_format}');
    CREATE TABLE photos (
        name TEXT PRIMARY KEY, source BLOB, stamp TEXT, digest TEXT, width INT, height INT, boxes TEXT,
        certainty REAL, written INT DEFAULT 0
    );
    CREATE INDEX by_source ON photos (source);
    CREATE TABLE pictures (name TEXT PRIMARY KEY, certainty REAL, jpeg BLOB);
    CREATE TABLE crops (name TEXT, tile INT, confidence REAL, jpeg BLOB);
    """,
    """
    ALTER TABLE photos ADD look BLOB;
    ALTER TABLE photos ADD video BLOB;
    CREATE TABLE videos (source BLOB, stamp TEXT);
    DROP TABLE crops;
    CREATE TABLE crops (
        name TEXT, place TEXT, tile INT, confidence REAL, jpeg BLOB, PRIMARY KEY (name, place)
    );
    CREATE INDEX by_confidence ON crops (tile, confidence);
    """,
    """
    ALTER TABLE run ADD options TEXT DEFAULT '{{}}';
    ALTER TABLE photos ADD recipe TEXT;
    ALTER TABLE photos ADD earlier TEXT DEFAULT '';
    ALTER TABLE photos ADD pending TEXT;
    ALTER TABLE photos ADD origin TEXT;
    DROP TABLE pictures;
    """,
)
FORMAT = len(_MIGRATIONS)
_FAULTS = {  # by SQLite's error code. Any other is a bug
    sqlite3.SQLITE_BUSY: "Another run is using {}.",
    sqlite3.SQLITE_FULL: "The disk that holds {} is full. Make room, and run this again.",
    sqlite3.SQLITE_IOERR: "{} cannot be written. Its disk may be full.",
    sqlite3.SQLITE_CANTOPEN: "{} cannot be written. It may be read-only, or its disk may be full.",
    sqlite3.SQLITE_READONLY: "{} is read-only.",
    sqlite3.SQLITE_CORRUPT: "The ledger in {} is damaged.",
    sqlite3.SQLITE_NOTADB: "The ledger in {} is damaged.",
}


@contextmanager
def connected(out: Path, label_format: str) -> Iterator[sqlite3.Connection]:
    """`label_format` is for a new ledger. It is committed at the end, unless there was an error."""
    if out.exists() and any(out.iterdir()) and not (out / LEDGER_FOLDER).is_dir():
        raise InputError("bad_output", f"{out} holds other files. Choose a new folder.")
    (out / LEDGER_FOLDER).mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(out / LEDGER, timeout=0)) as db:
            _migrate(db, out, label_format)
            yield db
            db.commit()
    except sqlite3.DatabaseError as error:
        if not (fault := _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)):
            raise
        raise InputError("bad_output", fault.format(out)) from error


def _migrate(db: sqlite3.Connection, out: Path, label_format: str) -> None:
    db.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = 1")
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise InputError(
            "bad_output", f"{out} has ledger format {version}; this release reads up to {FORMAT}."
        )
    steps = "".join(_MIGRATIONS[version:]).format(label_format=label_format)
    db.executescript(f"BEGIN; {steps} PRAGMA user_version = {FORMAT}; COMMIT;")
