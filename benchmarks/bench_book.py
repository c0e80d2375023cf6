"""How long the book takes to write, and to open from a plain file server on a lecture hall's network."""

import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from bench_arrival import HALL
from harness import ROOT, launch
from playwright.sync_api import sync_playwright

# Seconds from the request for the page until each of these is on it.
STOPWATCH = """
const awaited = {figure_s: ".dl-stage:has(input[type=range]) .dl-frame path[d*=M]", axes_s: ".xtick"};
window.times = Promise.all(Object.entries(awaited).map(async ([name, selector]) => {
  while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
  return [name, performance.now() / 1000];
})).then(Object.fromEntries);
"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_arguments):
        pass


@contextlib.contextmanager
def file_server(folder):
    """As `python -m http.server`, which compresses nothing. Gives its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def first_visit(browser, url):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page = context.new_page()
        session = context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", HALL)
        page.add_init_script(STOPWATCH)
        page.goto(url, wait_until="commit")
        return page.evaluate("times")


def visits(folder):
    with file_server(folder) as url, sync_playwright() as playwright:
        browser = launch(playwright)
        for name, query in {"first page": "", "a link into chapter 7": "?chapter=7&screen=2"}.items():
            times = [first_visit(browser, f"{url}/{query}") for _ in range(5)]
            medians = {key: round(statistics.median(each[key] for each in times), 2) for key in times[0]}
            yield f"book, {name} at 10 Mbit/s", medians


def measure():
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        command = [sys.executable, "-m", "gd_ui.app.serve", "export", folder]
        subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
        seconds = round(time.perf_counter() - began, 1)
        sizes = {path.name: path.stat().st_size for path in Path(folder).rglob("*.*")}
        weights = {"all_mb": round(sum(sizes.values()) / 1e6, 1), "index_kb": round(sizes["index.html"] / 1e3)}
        yield "book, written", {"seconds": seconds, "files": len(sizes), **weights}
        yield from visits(folder)


if __name__ == "__main__":
    for row in measure():
        print(*row)
