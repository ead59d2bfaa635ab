"""SQLite's failures, sorted by what the operator can do about them."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

Fault = Literal["newer", "foreign", "damaged", "missing", "full", "busy", "unwritable"]

_FAULTS: dict[int, Fault] = {
    sqlite3.SQLITE_NOTADB: "damaged",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_BUSY: "busy",
    sqlite3.SQLITE_IOERR: "unwritable",
    sqlite3.SQLITE_CANTOPEN: "unwritable",
    sqlite3.SQLITE_READONLY: "unwritable",
}


class StorageError(Exception):
    """A database file or its disk has failed."""

    def __init__(self, fault: Fault, path: Path) -> None:
        super().__init__(f"{path}: {fault}")
        self.fault = fault
        self.path = path


@contextmanager
def reporting_faults(path: Path) -> Iterator[None]:
    """Turn the errors of SQLite and of the disk into StorageError. A bug stays as it is."""
    try:
        yield
    except sqlite3.Error as error:
        fault = _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if str(error).startswith("Could not decode to UTF-8"):  # Python's own, so it has no code
            fault = "damaged"
        if fault is None:
            raise
        raise StorageError(fault, path) from error
    except UnicodeDecodeError as error:  # SQLite quoted damaged text in its complaint
        raise StorageError("damaged", path) from error
    except OSError as error:
        raise StorageError("full" if error.errno == errno.ENOSPC else "unwritable", path) from error
