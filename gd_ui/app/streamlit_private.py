"""All that we use of Streamlit beyond its public interface. tests/test_streamlit_private.py notices if it moves.

What we use of its markup is in web/streamlit_private.css and web/streamlit_private.js.
"""

from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from streamlit import net_util
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web import bootstrap, cli
from streamlit.web.server.starlette.starlette_gzip_middleware import SelectiveGZipMiddleware


def raw_query() -> str:
    """The address's query as the browser sent it. `st.query_params` cannot tell a + from a space."""
    context = get_script_run_ctx()
    return context.query_string if context else ""


def fragment(page: str, draw: Callable[[], None], **options: Any) -> None:
    """`st.fragment(draw)()`, such that a late request from one page cannot rerun the same fragment on the next.

    Streamlit tells fragments apart by their function's name and their place on the page.
    """

    def named() -> None:
        draw()

    named.__qualname__ = f"{page} {draw.__qualname__}"
    st.fragment(named, **options)()


def run(script: Path, options: list[str], when_listening: Callable[[], None]) -> None:
    """`streamlit run`, with a greeting of our own."""
    bootstrap._print_url = lambda is_running_hello: when_listening()
    cli.main(["run", str(script), *options], prog_name="descent-lab")


def answer_first(answer: Callable[[Request], Awaitable[Response | None]]) -> None:
    """Offer every request to `answer` before Streamlit has it.

    The public way is `st.App`, but under plain `streamlit run app.py` the server is built before any code of ours runs.
    """
    streamlit_answer = SelectiveGZipMiddleware.__call__

    async def either(self: SelectiveGZipMiddleware, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (response := await answer(Request(scope))):
            await response(scope, receive, send)
        else:
            await streamlit_answer(self, scope, receive, send)

    SelectiveGZipMiddleware.__call__ = either  # type: ignore[method-assign]


@cache
def static_files() -> dict[str, Path]:
    """Streamlit's own scripts, styles and fonts, by what follows /static/ in their address."""
    folder = Path(st.__file__).parent / "static" / "static"
    return {path.relative_to(folder).as_posix(): path for path in folder.glob("*/*")}


def keep_uploads_in_memory() -> None:
    """Starlette would move one of over 1 MB to a temporary file. `server.maxUploadSize` still limits them."""
    MultiPartParser.spool_max_size = 2**40


def call_no_other_host() -> None:
    """When a page from another site connects, Streamlit would turn to outside hosts for this machine's addresses."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None
