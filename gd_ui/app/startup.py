"""All that a server does to its own process, and the start of its workers. Importing anything does none of it."""

import ctypes
import os
import platform
import socket
from ipaddress import IPv4Address
from threading import Condition, Thread
from urllib.parse import urlsplit

import psutil
import streamlit as st
from cachetools import cached

from gd_ui.app import files, streamlit_private, workers
from gd_ui.compute import cache

# Most of a class's runs are light. Where cores are short, they go first.
LIGHT = workers.Allowance(seconds=10, megabytes=400, cache_share=1)
HEAVY = workers.Allowance(seconds=60, megabytes=400, cache_share=0.6, niceness=10)
SERVER_CACHE_SHARE = 1 / 12
EVERY_ADDRESS = (None, "", "0.0.0.0", "::")  # values of server.address that open the server to the network


@cached({}, condition=Condition())
def start() -> None:
    """Does its work once, however many pages call it."""
    # For the workers: on a large table, NumPy's own threads double the processor time and finish no sooner.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _return_freed_memory()
    workers.start(LIGHT, HEAVY)
    cache.resize(SERVER_CACHE_SHARE)

    streamlit_private.call_no_other_host()
    streamlit_private.keep_uploads_in_memory()
    streamlit_private.answer_first(files.answer)
    Thread(target=files.compressed, args=(files.PLOTLY,)).start()  # ready before the first visitor asks


def _return_freed_memory() -> None:
    """By default, glibc gives each thread a heap and keeps large freed blocks in it, which wastes 70 MB in a class."""
    if platform.libc_ver()[0] != "glibc":
        return
    for variable, option, value in (
        ("MALLOC_ARENA_MAX", -8, 1),
        ("MALLOC_MMAP_THRESHOLD_", -3, 2**20),
        ("MALLOC_TRIM_THRESHOLD_", -1, 2**23),
    ):
        ctypes.CDLL(None).mallopt(option, value)  # for this process
        os.environ[variable] = str(value)  # for the workers


def address_for_others(url: str) -> str:
    """A link to localhost, as a phone on the same network can open it. Any other link is returned as it is."""
    parts = urlsplit(url)
    is_local = parts.hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")
    if not is_local or st.get_option("server.address") not in EVERY_ADDRESS:
        return url
    host = _network_address()
    return parts._replace(netloc=f"{host}:{parts.port}" if parts.port else host).geturl() if host else url


def _network_address() -> str | None:
    """From the system's list of interfaces, so nothing is sent. Wi-Fi and Ethernet come before virtual ones."""
    state = psutil.net_if_stats()
    found = [
        (not name.lower().startswith(("wl", "wi-fi", "en", "eth")), IPv4Address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in state and state[name].isup
    ]
    usable = [(virtual, address) for virtual, address in found if not (address.is_loopback or address.is_link_local)]
    return str(min(usable, key=lambda each: each[0])[1]) if usable else None
