"""Results by content key, so that a rerun costs only what changed and an interrupted one goes on."""

import sqlite3
from pathlib import Path

from snipbench.errors import MachineError


class Cache:
    def __init__(self, path: Path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._database = sqlite3.connect(path, isolation_level=None, timeout=60)
            self._database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value TEXT)"
            )
        except sqlite3.Error as error:
            raise MachineError(f"{path}: the cache cannot be opened ({error}). Delete it.") from None

    def get(self, key: str) -> str | None:
        found = self._database.execute("SELECT value FROM results WHERE key = ?", [key]).fetchone()
        return found[0] if found else None

    def put(self, key: str, value: str) -> None:
        self._database.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", [key, value])

    def close(self) -> None:
        self._database.close()
