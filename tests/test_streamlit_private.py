"""These fail when an upgrade of Streamlit moves something that gd_ui/app/streamlit_private.* relies on."""

import asyncio
import re
import tempfile
from pathlib import Path

import pytest
import streamlit as st
from samples import ROOT
from starlette.applications import Starlette
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from streamlit.web import bootstrap
from streamlit.web.server.starlette.starlette_app import create_streamlit_middleware

from gd_ui.app import streamlit_private


def test_the_names_in_streamlits_markup_are_still_there():
    ours = "".join(path.read_text("utf-8") for path in (ROOT / "gd_ui").rglob("*") if path.suffix in (".css", ".js"))
    names = set(re.findall(r"\bst[A-Z]\w+|data-test-[a-z-]+|data-stale|InputInstructions", ours))
    scripts = b"".join(path.read_bytes() for path in streamlit_private.static_files().values() if path.suffix == ".js")
    assert "stDialog" in names
    assert {name for name in names if name.encode() not in scripts} == set()


def test_the_scripts_that_streamlits_page_names_are_found():
    page = (Path(st.__file__).parent / "static/index.html").read_text("utf-8")
    named = set(re.findall(r'"\./static/([^"]+)"', page))
    assert named
    assert named <= set(streamlit_private.static_files())


def test_a_server_that_is_already_built_offers_us_its_requests(monkeypatch):
    middleware = streamlit_private.SelectiveGZipMiddleware
    monkeypatch.setattr(middleware, "__call__", middleware.__call__)
    server, statuses = Starlette(middleware=create_streamlit_middleware()).build_middleware_stack(), []

    async def answer(request):
        return Response(status_code=201) if request.scope["path"] == "/ours" else None

    async def send(message):
        statuses.append(message.get("status"))

    streamlit_private.answer_first(answer)
    for path in ("/ours", "/theirs"):
        asyncio.run(server({"type": "http", "method": "GET", "path": path, "headers": []}, None, send))
    assert list(filter(None, statuses)) == [201, 404]


def test_the_greeting_that_we_replace_is_still_given_on_start():
    assert "_print_url" in bootstrap._on_server_start.__code__.co_names


def test_the_largest_upload_is_not_written_to_disk(monkeypatch):
    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "rollover", lambda _file: pytest.fail("written to disk"))
    table = b"1,2\n" * (5 * 2**18)
    body = b'--b\r\nContent-Disposition: form-data; name="f"; filename="t.csv"\r\n\r\n' + table + b"\r\n--b--\r\n"

    async def receive():
        return {"type": "http.request", "body": body}

    async def upload():
        scope = {"type": "http", "headers": [(b"content-type", b"multipart/form-data; boundary=b")]}
        async with Request(scope, receive).form() as form:
            return await form["f"].read()

    streamlit_private.keep_uploads_in_memory()
    assert asyncio.run(upload()) == table
