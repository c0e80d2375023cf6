"""A worker reads a pasted or uploaded table, so that the server's own process holds only the chosen columns."""

import io
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, replace

import gd_core as gd
from gd_core.dataset import default_columns, default_inputs, to_dataset
from gd_core.dataset.table import Table, read_table
from gd_ui.compute.cache import cached_large

LIGHT_PASTE = 2000  # characters


@dataclass(frozen=True)
class Reading:
    """A table's outline, and what came of the columns that were chosen."""

    columns: tuple[str, ...] = ()  # none if there is no table to choose from
    skipped: tuple[int, ...] = ()  # rows above it
    sideways: bool = False
    garbled: bool = False
    x: tuple[str, ...] = ()
    y: str = ""
    data: gd.Dataset | None = None
    error: gd.InputError | None = None


@dataclass(frozen=True)
class Upload:
    content: str | bytes
    inputs: range = range(1, 2)  # how many columns the lesson takes besides y

    @property
    def heavy(self) -> bool:
        """Any file is: a small one may unpack to a large one, and its readers take 35 MB to load."""
        return isinstance(self.content, bytes) or len(self.content) > LIGHT_PASTE

    def read(self, x: Sequence[str] | None = None, y: str = "", positive: str | None = None) -> Reading:
        """With no `x`, the likeliest columns are chosen."""
        reading = Reading()
        try:
            table: Table = pickle.loads(_packed_table(self.content))
            if x is None:
                likeliest, y = default_columns(table)
                x = default_inputs(table, y)[: self.inputs[-1]] if self.inputs[-1] > 1 else []
                x = x or [likeliest]
            reading = Reading(table.columns, table.skipped, table.sideways, table.garbled, tuple(x), y)
            if len(x) < self.inputs[0]:
                raise gd.DataError("Too few columns to predict from: this lesson needs {count}.", count=self.inputs[0])
            return replace(reading, data=to_dataset(table, x[0] if len(x) == 1 else x, y, positive))
        except gd.DataError as error:
            return replace(reading, error=error)


@cached_large
def _packed_table(content: str | bytes) -> bytes:
    """Kept for the next choice of columns. Packed, even the largest table fits its cache."""
    return pickle.dumps(read_table(io.StringIO(content) if isinstance(content, str) else io.BytesIO(content)))
