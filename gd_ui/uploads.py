"""Reads a pasted or uploaded table backstage, so that the server's own process holds two of its columns at most."""

import io
import pickle
from dataclasses import dataclass, replace

import gd_core as gd
from gd_core.dataset import default_columns, to_dataset
from gd_core.dataset.table import Table, read_table
from gd_ui.backstage import run_there
from gd_ui.memory import remember_bulky

LIGHT_PASTE = 2000  # characters


@dataclass(frozen=True)
class Reading:
    """A table's outline, and what came of the two columns that were chosen."""

    columns: tuple[str, ...] = ()  # none if there is no table to choose from
    rows: int = 0
    skipped: tuple[int, ...] = ()
    x: str = ""
    y: str = ""
    data: gd.Dataset | None = None
    error: gd.DataError | None = None


@dataclass(frozen=True)
class Upload:
    content: str | bytes

    @property
    def heavy(self) -> bool:
        """Any file is: a small one may unpack to a large one, and its readers take 35 MB to load."""
        return isinstance(self.content, bytes) or len(self.content) > LIGHT_PASTE

    @run_there
    def read(self, columns: tuple[str, str] | None = None, positive: str | None = None) -> Reading:
        reading = Reading()
        try:
            table: Table = pickle.loads(_packed_table(self.content))
            x, y = columns or default_columns(table)
            reading = Reading(table.columns, len(table.rows), table.skipped, x, y)
            return replace(reading, data=to_dataset(table, x, y, positive))
        except gd.DataError as error:
            return replace(reading, error=error)


@remember_bulky
def _packed_table(content: str | bytes) -> bytes:
    """Kept for the next choice of columns. Packed, even the largest table fits its shelf."""
    return pickle.dumps(read_table(io.StringIO(content) if isinstance(content, str) else io.BytesIO(content)))
