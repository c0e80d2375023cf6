"""Starting a server: run.py, the files that it sends, its address, and what it keeps to itself."""

import asyncio
import gzip
import runpy
import socket
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
import streamlit as st
from samples import ROOT
from starlette.requests import Request

from gd_ui.app import files, serve, startup


@pytest.fixture
def launcher(tmp_path):
    """run.py's functions, with an environment in a folder of the test's own."""
    names = runpy.run_path(str(ROOT / "run.py"))["install"].__globals__
    names.update(VENV=tmp_path / ".venv", PYTHON=tmp_path / ".venv" / "python")
    return names


def test_an_old_python_is_told_so_and_leaves_nothing_behind(launcher):
    launcher["sys"] = SimpleNamespace(version_info=(3, 9, 6), version="3.9.6 (default)", exit=sys.exit)
    with pytest.raises(SystemExit, match=r"needs Python 3\.13 or later, and this is Python 3\.9\.6"):
        launcher["install"]("requirements.txt")
    assert not launcher["VENV"].exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
def test_an_environment_that_does_not_work_is_made_again(launcher, monkeypatch):
    launcher["VENV"].mkdir()
    launcher["PYTHON"].write_text("#!/bin/sh\nexit 1")
    launcher["PYTHON"].chmod(0o755)
    monkeypatch.setattr("venv.EnvBuilder._setup_pip", lambda *_: None)
    commands = []
    launcher["python"] = lambda *arguments: commands.append(arguments)
    launcher["install"]("requirements.txt")
    launcher["PYTHON"], broken = launcher["VENV"] / "bin/python", launcher["PYTHON"]
    assert launcher["PYTHON"].exists()
    assert not broken.exists()
    assert commands == [("-m", "pip", "install", "--quiet", "-r", "requirements.txt")]


def get(path, encodings=b"gzip, deflate"):
    scope = {"type": "http", "method": "GET", "path": path, "headers": [(b"accept-encoding", encodings)]}
    return asyncio.run(files.answer(Request(scope)))


def test_a_file_is_compressed_once_and_may_be_kept_for_ever(monkeypatch):
    address, source = f"/a/prefix/{files.folder()}-0/app/mount.js", (ROOT / "gd_ui/app/web/mount.js").read_bytes()
    first = get(address)
    monkeypatch.setattr(gzip, "compress", None)
    assert gzip.decompress(first.body) == source
    assert get(address.replace("-0/", "-1/")).body == first.body
    assert "immutable" in first.headers["cache-control"]
    plain = get(address, encodings=b"identity")
    assert (plain.body, plain.headers.get("content-encoding")) == (source, None)


@pytest.mark.parametrize("name", ["app/files.py", "app/../serve.py", "player/missing.js"])
def test_only_the_listed_files_are_served(name):
    assert get(f"/{files.folder()}-0/{name}") is None
    assert get(f"/static/{name}") is None


def test_the_address_of_the_files_changes_with_them(monkeypatch, tmp_path):
    monkeypatch.setattr(files, "ours", lambda: {"a.js": tmp_path / "a.js"})
    (tmp_path / "a.js").write_text("1")
    before = files.folder.__wrapped__()
    (tmp_path / "a.js").write_text("2")
    assert files.folder.__wrapped__() != before


@pytest.fixture
def options(monkeypatch):
    """Streamlit's options, on a laptop that has Wi-Fi, Docker and an unplugged cable."""
    cards = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "10.0.0.9",
        "en5": "169.254.3.3",
        "wlan0": "192.168.1.7",
    }
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=each)] for name, each in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "eth0") for name in cards})
    monkeypatch.setattr(socket, "socket", None)
    options = {"server.port": 8501, "server.baseUrlPath": ""}
    monkeypatch.setattr(st, "get_option", options.get)
    return options


@pytest.mark.parametrize(
    ("listening_on", "url", "for_others"),
    [
        (None, "http://localhost:8501/descent?f=x^2&a=localhost", "http://192.168.1.7:8501/descent?f=x^2&a=localhost"),
        ("0.0.0.0", "http://127.0.0.1/", "http://192.168.1.7/"),
        ("::", "http://[::1]:80/a", "http://192.168.1.7:80/a"),
        ("127.0.0.1", "http://localhost:8501/", "http://localhost:8501/"),
        (None, "https://lab.example/descent", "https://lab.example/descent"),
        (None, "", ""),
    ],
)
def test_a_link_to_localhost_becomes_one_that_a_phone_can_open(options, listening_on, url, for_others):
    options["server.address"] = listening_on
    assert startup.address_for_others(url) == for_others


def test_the_command_says_who_can_open_the_app(options):
    assert "Anyone on your network can open it, at http://192.168.1.7:8501/" in serve.greeting()
    options["server.address"] = "127.0.0.1"
    assert serve.greeting().splitlines() == ["Descent Lab is at http://127.0.0.1:8501/", "Ctrl+C stops it."]


def test_no_other_host_is_called():
    """A headless `streamlit run` as it prints its address, and then as a page from another site connects."""
    code = """
from unittest.mock import patch
from streamlit.web import bootstrap
from streamlit.web.server.server_util import is_url_from_allowed_origins
from gd_ui.app import startup

bootstrap.load_config_options({"server_headless": True})
with patch("requests.get") as get, patch("socket.socket") as socket, patch("gd_ui.app.workers.start"):
    bootstrap._print_url(False)
    startup.start()
    assert not is_url_from_allowed_origins("http://elsewhere.example")
assert not get.called and not socket.called
"""
    subprocess.check_call([sys.executable, "-c", code], cwd=ROOT)
