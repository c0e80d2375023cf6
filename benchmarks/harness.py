"""A server on loopback and a browser, for the benchmarks and the browser tests."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@dataclass
class Server:
    url: str
    port: int
    process: subprocess.Popen

    def processes(self):
        """The server and the processes that it started."""
        server = psutil.Process(self.process.pid)
        return [server, *server.children(recursive=True)]

    def workers(self):
        """Without the two small processes that clean up after them."""
        alive = (each for each in self.processes() if each.status() != psutil.STATUS_ZOMBIE)
        return [each for each in alive if "--process-name" in each.cmdline()]

    def stop(self):
        self.process.kill()
        self.process.wait()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(url, process):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        if process.poll() is not None:
            break
        with contextlib.suppress(OSError):
            return direct.open(url, timeout=2).close()
        time.sleep(0.1)
    raise RuntimeError(f"{url} did not come up")


@contextlib.contextmanager
def serve(script=ROOT / "app.py", *, command=None, port=None, prefix="", folder=None, log=subprocess.DEVNULL, env=None):
    """A fresh server, in its script's folder and so with that folder's settings. Ours starts as `descent-lab` does."""
    port = port or free_port()
    options = ["--server.address", "127.0.0.1", "--server.port", str(port), "--server.headless", "true"]
    options += ["--browser.gatherUsageStats", "false", "--server.baseUrlPath", prefix]
    launcher = ["gd_ui.app.serve"] if script == ROOT / "app.py" else ["streamlit", "run", str(script)]
    command = command or [sys.executable, "-m", *launcher]
    process = subprocess.Popen(
        [*command, *options], cwd=folder or script.parent, stdout=log, stderr=log, env=os.environ | (env or {})
    )
    server = Server(f"http://127.0.0.1:{port}/{prefix}".rstrip("/"), port, process)
    try:
        wait_for(f"{server.url}/_stcore/health", process)
        yield server
    finally:
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(3)
        server.stop()


def launch(playwright, *flags):
    """The system's Chromium if there is one, else Playwright's own. Its headless build opens a tab sooner."""
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    return playwright.chromium.launch(executable_path=program, args=[*FLAGS, *flags])
