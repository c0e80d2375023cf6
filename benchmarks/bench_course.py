"""The course in headless Chromium: how its figures follow a drag, and how soon Next shows its picture."""

import time
from statistics import median

import drag_meter
from harness import launch, serve
from playwright.sync_api import sync_playwright

DRAGS = {
    "a line by hand": ("chapter=1&screen=3", "Price per km"),
    "two weights by hand": ("chapter=1&screen=5", "Base fare"),
    "a tangent": ("chapter=2&screen=2", "w"),
    "a run's rate": ("chapter=4&screen=3", "Learning rate"),
    "a run on contours": ("chapter=8&screen=4", "Learning rate"),
}

# From the click to the paint of a picture that was not there before it, by the page's own clock.
NEXT = """traces => new Promise(done => {
  const before = document.querySelector(".dl-figure"), began = performance.now();
  document.querySelector(".dl-onward .dl-main").click();
  (function look() {
    const figure = document.querySelector(".dl-figure");
    const drawn = figure && figure !== before && figure.querySelector(traces);
    requestAnimationFrame(drawn ? () => setTimeout(() => done(performance.now() - began)) : look);
  })();
})"""


def next_screens(url, count=30):
    """On a server that has shown each screen before, with a second to read each."""
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1366, "height": 768}, locale="en")
        for _lap in ("to warm the server", "to measure"):
            page.goto(f"{url}/course?chapter=1&screen=1")
            page.wait_for_selector(drag_meter.TRACES, state="attached")
            waits = []
            for _ in range(count):
                time.sleep(1)
                waits.append(page.evaluate(NEXT, drag_meter.TRACES))
    return {"ms": round(median(waits)), "worst_ms": round(max(waits))}


def measure(url):
    for name, (place, slider) in DRAGS.items():
        yield f"course, {name}", drag_meter.measure(f"{url}/course?{place}&lang=en", slider)
    yield "course, Next", next_screens(url)


if __name__ == "__main__":
    with serve() as server:
        for row in measure(server.url):
            print(*row, flush=True)
