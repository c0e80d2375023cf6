"""The scripts and styles that a browser fetches: ours, Plotly's and Streamlit's.

Left to itself, Streamlit sends its own uncompressed, and ours anew at every page load. Here each is compressed once
and kept in memory, and a browser may keep it for ever, since its address changes whenever it does.
"""

import gzip
import hashlib
import re
from functools import cache
from pathlib import Path
from threading import Condition

from cachetools import cached
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from gd_ui import player
from gd_ui.app.streamlit_private import static_files

TYPES = {".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8"}
PLOTLY = player.PLOTLY / "plotly.min.js"

_kept: dict[Path, bytes] = {}


@cache
def ours() -> dict[str, Path]:
    """gd_ui/player/web/chart.js is served as player/chart.js, and so on."""
    found = sorted(path for path in Path(__file__).parents[1].glob("*/web/*") if path.suffix in TYPES)
    return {f"{path.parents[1].name}/{path.name}": path for path in found} | {"plotly.min.js": PLOTLY}


@cache
def folder() -> str:
    """Where `ours` are, relative to the page. Hosts such as Community Cloud pass on all that is under component/."""
    digest = hashlib.sha256()
    for path in ours().values():
        digest.update(path.read_bytes())
    return f"component/descent-lab/{digest.hexdigest()[:12]}"


@cached(_kept, key=lambda path: path, condition=Condition())
def compressed(path: Path) -> bytes:
    return gzip.compress(player.COMPILE_IN_BACKGROUND * (path == PLOTLY) + path.read_bytes(), 6, mtime=0)


def _find(address: str) -> Path | None:
    # The number counts a browser's attempts. It does not ask twice for a module at the same address.
    if match := re.search(rf"/{folder()}-\d+/(.+)", address):
        return ours().get(match[1])
    return static_files().get(address.rpartition("/static/")[2])


async def answer(request: Request) -> Response | None:
    """None leaves the request to Streamlit."""
    path = _find(request.scope["path"])
    if request.method != "GET" or path is None or path.suffix not in TYPES:
        return None
    body = _kept.get(path) or await run_in_threadpool(compressed, path)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        headers["Content-Encoding"] = "gzip"
    else:
        body = await run_in_threadpool(gzip.decompress, body)
    return Response(body, headers=headers, media_type=TYPES[path.suffix])
