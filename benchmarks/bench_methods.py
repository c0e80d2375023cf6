"""The lesson on optimizers in Chromium: dragging with six runners, and a new method beside the baseline's response.

`bench_engine.py` times every method through `gd_core`.
"""

import sys
import time
from statistics import median

from harness import ROOT, launch, serve

sys.path.insert(0, str(ROOT))

import bench_browser
import drag_meter
from playwright.sync_api import sync_playwright

from gd_ui.lessons.optimizers import Optimizers
from gd_ui.settings.links import query_of

# All six share the slider's rate, so all six move.
SIX = query_of(Optimizers.examples[0].link | {"rivals": "plain;nesterov;plain/step;plain/cosine;momentum/exponential"})
METHODS = ("Nesterov", "RMSProp", "Adam", "NAdam", "Lion", "AdamW")
MAP = "[data-panel=tuning][data-awaiting=false]"
WATCH_MAP = """
() => new MutationObserver(([{target, oldValue}]) => {
  if (oldValue == "true") requestAnimationFrame(() => setTimeout(() => { window.mapped = performance.now(); }));
}).observe(document.querySelector("[data-panel=tuning]"), {attributeFilter: ["data-awaiting"], attributeOldValue: true})
"""


def drag_slider(page, name):
    slider = page.get_by_role("slider", name=name).first
    rates = [drag_meter.drag(page, slider, share)[0] for share in (0.9, 0.1, 0.9, 0.1)]
    return {"redraws_per_s": round(median(rates[1:]))}


def drag_map(page):
    """From top to bottom, as fast as the page takes the moves, as the drag meter does."""
    area, rates = page.locator(f"{MAP} .dl-over").bounding_box(), []
    for _ in range(3):
        drag_meter.wait_until_still(page)
        page.mouse.move(area["x"] + 2, area["y"] + 2)
        page.mouse.down()
        page.evaluate("redraws.length = 0")
        began = time.perf_counter()
        for frame in range(1, 61):  # it swings to and fro, so that each move reaches another cell
            across, down = abs(frame % 30 - 15) / 15, frame / 60
            page.mouse.move(area["x"] + across * area["width"], area["y"] + down * area["height"])
        seconds = time.perf_counter() - began
        rates.append(page.evaluate("redraws.length") / seconds)
        page.mouse.up()
    return {"redraws_per_s": round(median(rates)), "target": 40}


def pick_optimizer(page, name):
    field = page.get_by_role("combobox", name="Which way to step")
    field.click()
    field.fill(name)
    page.get_by_role("option", name=name).first.click()


def new_methods(page):
    page.evaluate(WATCH_MAP)
    page.locator(".st-key-method button").click()
    pictures, maps = [], []
    for name in METHODS:
        pictures.append(bench_browser.to_new_picture(page, pick_optimizer, name))
        page.wait_for_function("window.mapped > acted", polling=300)
        maps.append(page.evaluate("mapped - acted"))
    yield "a new method", bench_browser.summary(pictures)
    yield "its map", {"ms": round(median(maps)), "worst_ms": round(max(maps)), "target_ms": 500}


def baseline_response(page):
    def press(page, key):
        page.get_by_role("slider").first.press(key)

    return bench_browser.summary(bench_browser.to_new_picture(page, press, "ArrowRight") for _ in METHODS)


def measure():
    baseline_app = ROOT / "benchmarks" / "baseline_app.py"
    with serve() as server, serve(baseline_app) as baseline, sync_playwright() as playwright:
        browser = launch(playwright)
        page = bench_browser.watched(browser, f"{server.url}/optimizers?{SIX}")
        page.locator(MAP).wait_for()
        yield "six runners: drag the map", drag_map(page)
        for name in ("Learning rate", "Memory"):
            yield f"six runners: drag {name}", drag_slider(page, name) | {"target": 40}
        yield "six runners: drag κ, which has nine stops", drag_slider(page, "Condition number")
        page.close()
        page = bench_browser.watched(browser, f"{server.url}/optimizers")
        page.locator(MAP).wait_for()
        yield from new_methods(page)
        page.close()
        yield "the baseline's response", baseline_response(bench_browser.watched(browser, baseline.url))


if __name__ == "__main__":
    for name, figures in measure():
        print(name, figures, flush=True)
