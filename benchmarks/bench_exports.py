"""How long a video takes to make in headless Chromium, and a notebook's figure in Python."""

import sys
import time

import av
from harness import ROOT, launch, serve
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(ROOT))

import gd_core as gd
import gd_ui

VIDEOS = {"a curve": "descent?steps=60", "a race": "surfaces?race=1", "a network": "network", "3-D": "surfaces?solid=1"}


def video(browser, url):
    """From the click to the file, at half speed: a run then takes ten seconds."""
    page = browser.new_page(viewport={"width": 1366, "height": 768}, locale="en", reduced_motion="reduce")
    page.goto(url)
    page.locator(".st-key-share").wait_for()
    page.get_by_role("button", name="More tools").click()
    page.get_by_label("Speed").select_option("0.5")
    with page.expect_download(timeout=120_000) as saved:
        page.get_by_role("button", name="Save video").click()
        began = time.perf_counter()
    taken = time.perf_counter() - began
    with av.open(saved.value.path()) as file:
        length, pictures, size = file.duration / av.time_base, file.streams.video[0].frames, file.size
    page.close()
    return {"s": round(taken, 1), "video_s": round(length, 1), "fps": round(pictures / length), "kb": size // 1000}


def figure(steps):
    run, animate = gd.descend(gd.parse("x^2 + 10y^2"), [-4, 2], 2 / steps, steps), gd_ui.animate
    began = time.perf_counter()
    made = animate(run)
    return {"ms": round(1000 * (time.perf_counter() - began)), "kb": len(made.to_json()) // 1000}


def measure(url):
    with sync_playwright() as playwright:
        browser = launch(playwright, "--enable-unsafe-swiftshader")
        for name, path in VIDEOS.items():
            yield f"video, {name}", video(browser, f"{url}/{path}")
    for steps in (100, 100_000):
        yield f"notebook figure, {steps:,} steps", figure(steps)


if __name__ == "__main__":
    with serve() as server:
        for row in measure(server.url):
            print(*row, flush=True)
