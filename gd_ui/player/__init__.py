"""The player. Python runs every stop of every slider; the browser only picks a run and a step, and draws."""

from importlib.util import find_spec
from pathlib import Path

PLOTLY = Path(find_spec("plotly").origin or "").parent / "package_data"  # type: ignore[union-attr]
# Without this hint, Chromium compiles Plotly's functions as they are called, and the page stands still meanwhile.
COMPILE_IN_BACKGROUND = b"//# allFunctionsCalledOnLoad\n"
