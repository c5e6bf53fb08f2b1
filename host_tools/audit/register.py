"""Names that may be used only once, kept on disk so that memory doesn't grow with the journal."""

import sqlite3


class Register:
    def __init__(self) -> None:
        # SQLite spills a database with an empty name to a temporary file, and removes it itself.
        self.database = sqlite3.connect("")
        self.database.execute("CREATE TABLE names (name PRIMARY KEY, line) WITHOUT ROWID")
        self._cursor = self.database.cursor()

    def enter(self, name: str, line: int) -> int | None:
        """Record a use. Returns the line of an earlier one, if there was one."""
        execute = self._cursor.execute
        if execute("INSERT OR IGNORE INTO names VALUES (?, ?)", (name, line)).rowcount:
            return None
        return int(execute("SELECT line FROM names WHERE name = ?", (name,)).fetchone()[0])

    def close(self) -> None:
        self.database.close()
