"""The `descent-lab` command: `descent-lab [options of streamlit run]`, or one of COMMANDS and its arguments."""

import sys
from importlib import import_module

import streamlit as st

from gd_ui import SITE
from gd_ui.app import startup, streamlit_private

COMMANDS = {"export": "gd_ui.export.book"}  # each names a module that has `main(arguments)`


def main() -> None:
    arguments = sys.argv[1:]
    if arguments and arguments[0] in COMMANDS:
        import_module(COMMANDS[arguments[0]]).main(arguments[1:])
        return
    streamlit_private.run(SITE / "app.py", arguments, when_listening=_begin)


def _begin() -> None:
    startup.start()
    print(greeting(), flush=True)


def greeting() -> str:
    """Where the app is, and who can reach it."""
    address = st.get_option("server.address")
    host = "localhost" if address in startup.EVERY_ADDRESS else f"[{address}]" if ":" in address else address
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    url = f"{scheme}://{host}:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath').strip('/')}"
    lines = [f"Descent Lab is at {url}"]
    if address in startup.EVERY_ADDRESS:
        lines.append(f"Anyone on your network can open it, at {startup.address_for_others(url)}")
        lines.append("To keep it to this computer, add --server.address 127.0.0.1")
    return "\n".join([*lines, "Ctrl+C stops it."])


if __name__ == "__main__":
    main()
