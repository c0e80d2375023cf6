"""A worker reads a pasted or uploaded table, so that the server's own process holds only the chosen columns."""

import io
import pickle
from dataclasses import dataclass, replace

import gd_core as gd
from gd_core.dataset import default_columns, to_dataset
from gd_core.dataset.table import Table, read_table
from gd_ui.compute.cache import cached_large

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
    error: gd.InputError | None = None


@dataclass(frozen=True)
class Upload:
    content: str | bytes

    @property
    def heavy(self) -> bool:
        """Any file is: a small one may unpack to a large one, and its readers take 35 MB to load."""
        return isinstance(self.content, bytes) or len(self.content) > LIGHT_PASTE

    def read(self, columns: tuple[str, str] | None = None, positive: str | None = None) -> Reading:
        reading = Reading()
        try:
            table: Table = pickle.loads(_packed_table(self.content))
            x, y = columns or default_columns(table)
            reading = Reading(table.columns, len(table.rows), table.skipped, x, y)
            return replace(reading, data=to_dataset(table, x, y, positive))
        except gd.DataError as error:
            return replace(reading, error=error)


@cached_large
def _packed_table(content: str | bytes) -> bytes:
    """Kept for the next choice of columns. Packed, even the largest table fits its cache."""
    return pickle.dumps(read_table(io.StringIO(content) if isinstance(content, str) else io.BytesIO(content)))
