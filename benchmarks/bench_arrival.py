"""What a visit downloads, and how long that takes on a lecture hall's network."""

import asyncio
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import students
from harness import ROOT, launch, serve
from playwright.sync_api import sync_playwright

BASELINE = ROOT / "benchmarks" / "baseline_app.py"
HALL = {"offline": False, "latency": 20, "downloadThroughput": 10e6 / 8, "uploadThroughput": 5e6 / 8}
PLAIN = [sys.executable, "-m", "streamlit", "run", "app.py"]


class Meter:
    """Counts the bytes that reach a page, as they were on the wire."""

    def __init__(self, page, network=None):
        self.page, self.files, self.socket, self.addresses = page, 0, 0, []
        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        if network:
            session.send("Network.emulateNetworkConditions", network)
        session.on("Network.loadingFinished", self._fetched)
        session.on("Network.webSocketFrameReceived", self._heard)
        page.on("response", lambda reply: reply.ok and reply.url[:4] == "http" and self.addresses.append(reply.url))

    def _fetched(self, event):
        self.files += event["encodedDataLength"]

    def _heard(self, event):
        self.socket += len(event["response"]["payloadData"]) * 3 // 4  # it comes as base64

    def visit(self, url):
        self.files = self.socket = 0
        began = time.perf_counter()
        self.page.goto(url, wait_until="commit")
        figures = {}
        for name, selector in {"chart_s": ".scatterlayer path", "axes_s": ".xtick"}.items():
            self.page.wait_for_selector(selector, state="attached", timeout=60_000)
            figures[name] = round(time.perf_counter() - began, 2)
        self.page.wait_for_load_state("networkidle")
        return figures | {"files_kb": round(self.files / 1e3), "websocket_kb": round(self.socket / 1e3)}


async def crowd(server, addresses, size=150):
    """All arrive within 10 s. Each fetches every file of a first visit, and then opens a lesson."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def download():
        for address in addresses:
            direct.open(urllib.request.Request(address, headers={"Accept-Encoding": "gzip"}), timeout=60).read()

    async def arrive(number):
        await asyncio.sleep(10 * number / size)
        began, student = time.monotonic(), students.Student(server, "descent")
        await asyncio.get_running_loop().run_in_executor(threads, download)
        await student.arrive()
        await student.socket.close()
        assert not student.errors
        return time.monotonic() - began

    with ThreadPoolExecutor(size) as threads:
        results = await asyncio.gather(*map(arrive, range(size)), return_exceptions=True)
    waits = [each for each in results if isinstance(each, float)]
    return {"errors": size - len(waits), "slowest_s": round(max(waits, default=0), 1)}


def measure():
    """Each server has had one visitor before, as it has after the instructor's demo."""
    servers = {"baseline": {"script": BASELINE}, "descent-lab": {}, "streamlit run": {"command": PLAIN}}
    for name, options in servers.items():
        with serve(**options) as server:
            first, later = (
                server.url + path for path in (("", "") if name == "baseline" else ("/descent", "/surfaces"))
            )
            with sync_playwright() as playwright:
                browser = launch(playwright)
                Meter(browser.new_page()).visit(first)
                meter = Meter(browser.new_page(), HALL)
                yield f"{name}, first visit at 10 Mbit/s", meter.visit(first)
                addresses = list(meter.addresses)
                yield f"{name}, a later page load", meter.visit(later)
                browser.close()
            if name == "descent-lab":
                yield f"{name}, 150 arrivals in 10 s", asyncio.run(crowd(server, addresses))


if __name__ == "__main__":
    for row in measure():
        print(*row)
