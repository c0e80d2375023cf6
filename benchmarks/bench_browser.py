"""The pages in headless Chromium at 1366×768. Figures are medians."""

import time
from statistics import median

import drag_meter
from harness import launch
from playwright.sync_api import sync_playwright
from students import LESSONS, heaviest_formula, heaviest_table

VIEWPORT = {"width": 1366, "height": 768}
# When each thing was first painted, by the page's own clock.
FIRSTS = """
window.firsts = {};
new MutationObserver(() => {
  for (const [name, selector] of Object.entries({chart: ".scatterlayer path", axes: ".xtick"})) {
    if (name in firsts || !document.querySelector(selector)) continue;
    firsts[name] = 0;
    requestAnimationFrame(() => setTimeout(() => { firsts[name] = performance.now(); }));
  }
}).observe(document, {childList: true, subtree: true});
for (const name of ["keydown", "pointerup", "change"]) {
  addEventListener(name, ({target}) => {
    if (name != "change" || target.type == "file") window.acted = performance.now();
  }, true);
}
window.received = 0;
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({data}) => { received += data.byteLength; });
  }
};
new MutationObserver(changes => {
  const gone = changes.flatMap(change => [...change.removedNodes]);
  if (gone.some(node => node.className == "dl-sketch")) window.finished = performance.now();
}).observe(document, {childList: true, subtree: true});
"""


def _tab(browser):
    page = browser.new_page(viewport=VIEWPORT, reduced_motion="reduce", locale="en")
    page.add_init_script(FIRSTS)
    return page


def watched(browser, url):
    page = _tab(browser)
    page.goto(url)
    page.wait_for_function("firsts.axes")
    page.wait_for_timeout(2000)
    page.locator(drag_meter.TRACES).first.evaluate(drag_meter.WATCH, drag_meter.TRACES)
    return page


def first_chart(playwright, url):
    """By the drag meter's clock, and then the paints by the page's own."""
    browser = launch(playwright)
    page = _tab(browser)
    began = time.perf_counter()
    page.goto(url)
    page.wait_for_selector(drag_meter.TRACES, state="attached")
    metered = 1e3 * (time.perf_counter() - began)
    page.wait_for_function("firsts.axes")
    firsts = page.evaluate("firsts")
    browser.close()
    return {"metered": metered} | firsts


def to_new_picture(page, act, value):
    """From the key or click to the next different picture, and to Plotly's finish of it."""
    page.wait_for_timeout(400)
    page.evaluate("redraws.length = received = finished = 0")
    act(page, value)
    time.sleep(0.5)  # asking the page anything meanwhile would take a core from it
    page.wait_for_function("redraws.some(time => time > acted)", polling=300)
    page.wait_for_timeout(300)
    drawn, finished, acted, received = page.evaluate("[redraws.find(time => time > acted), finished, acted, received]")
    return drawn - acted, max(drawn, finished) - acted, received


def summary(trials):
    waits, finishes, sizes = zip(*trials, strict=True)
    return {
        "ms": round(median(waits)),
        "worst_ms": round(max(waits)),
        "finished_ms": round(median(finishes)),
        "most_kb": round(max(sizes) / 1e3),
    }


def typing(name):
    def act(page, text):
        field = page.get_by_role("textbox", name=name).first
        field.fill(str(text))
        page.wait_for_timeout(100)
        field.press("Enter")

    return act


def clicking(role, name=None):
    return lambda page, value: page.get_by_role(role, name=name or value).first.click()


def click_chart(page, share):
    area = page.locator("[data-panel=landscape] .dl-over").bounding_box()
    page.mouse.click(area["x"] + share * area["width"], area["y"] + 0.4 * area["height"])


def upload(page, table):
    page.locator("input[type=file]").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": table.encode()}
    )


ONE = ["x^2/3+cos(2x)", "x ln(x)+1/x", "(x-2)^4+x", "sqrt(x^2+2)-x/3", "e^x+e^(-3x)", "x^6-2x^3", "cosh(x)+x"]
TWO = ["(x+2y-7)^2+(2x+y-5)^2", "x^2+xy+3y^2-x", "sin(x)+y^2/4", "ln(1+x^2)+cosh(y)", "x^4+y^4-4xy"]
EXPERIMENTS = ["A large rate", "Four steps", "A lucky", "A good rate", "Where NaN", "Near 0", "Only the slope"]
VIEWS = ["Try a ladder", "Scale with", "Change it", "Four curves"]
CONTROLS = [
    ("exact rate", "descent", None, typing("Learning rate"), [0.123, 0.234, 0.345, 0.456, 0.567, 0.678, 0.789]),
    ("steps", "descent", "More settings", typing("Steps"), [3, 14, 5, 16, 7, 18, 9]),
    ("experiment", "descent", None, clicking("button"), EXPERIMENTS),
    ("new formula, 1-D", "descent", None, typing("Formula"), ONE),
    ("view", "learning_rate", None, clicking("radio"), VIEWS * 2),
    ("log axis", "learning_rate", None, clicking("switch", "Log axis"), range(7)),
    ("added start", "local_minima", None, click_chart, [0.1, 0.3, 0.6, 0.7, 0.8, 0.2, 0.4]),
    ("standardise", "logistic_valley", None, clicking("switch", "Standardise"), range(7)),
    ("race", "surfaces", None, clicking("switch", "Race"), range(7)),
    ("new formula, 2-D", "surfaces", None, typing("Formula"), TWO),
    ("heaviest formula", "surfaces", None, typing("Formula"), [heaviest_formula(seed) for seed in range(3)]),
    *(
        (
            f"table of {rows} rows",
            "logistic_valley",
            "Your own data",
            upload,
            [heaviest_table(seed, rows) for seed in range(3)],
        )
        for rows in (1000, 10_000)
    ),
]


def playback(page):
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_timeout(300)
    began = page.evaluate("performance.now()")
    page.wait_for_timeout(1500)
    return round(
        page.evaluate(
            "began => 1000 * redraws.filter(time => time > began).length / (performance.now() - began)", began
        )
    )


def start_drag(page):
    area = page.locator("[data-panel=landscape] .dl-over").bounding_box()
    page.mouse.move(area["x"] + 30, area["y"] + 30)
    page.mouse.down()
    began, end = page.evaluate("performance.now()"), time.monotonic() + 3
    while (left := end - time.monotonic()) > 0:
        page.mouse.move(area["x"] + area["width"] * (0.9 - left / 4), area["y"] + area["height"] * (0.1 + left / 5))
    paths = page.evaluate(
        "began => 1000 * redraws.filter(time => time > began).length / (performance.now() - began)", began
    )
    page.mouse.up()
    return round(paths, 1)


def click_slider(page, share):
    at = page.get_by_role("slider").first.evaluate(drag_meter.GEOMETRY)
    page.mouse.click(at["left"] + share * at["width"], at["y"])


def _urls(ours, baseline):
    return {"baseline": baseline} | {page: f"{ours}/{page}" for page in (*LESSONS, "surfaces?race=1")} | {"home": ours}


def first_charts(ours, baseline):
    urls = _urls(ours, baseline)
    with sync_playwright() as playwright:
        # In turns, so that a slow spell of the machine falls on all alike.
        rounds = [{name: first_chart(playwright, url) for name, url in urls.items()} for _ in range(5)]
    for name in urls:
        yield name, {f"{what}_ms": round(median(each[name][what] for each in rounds)) for what in rounds[0][name]}


def motion(ours, baseline):
    urls = _urls(ours, baseline)
    for name, url in urls.items():
        yield f"drag, {name}", drag_meter.measure(url, "Learning rate")
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for name, url in list(urls.items())[1:-1]:
            page = watched(browser, url)
            figures = {"playback_per_s": playback(page)}
            page.get_by_role("slider", name="Step").press("End")
            if name in ("logistic_valley", "surfaces"):
                figures["start_drag_paths_per_s"] = median(start_drag(page) for _ in range(3))
            yield f"motion, {name}", figures
            page.close()


def controls(ours, baseline):
    """The baseline's slider is tried again before each control."""
    with sync_playwright() as playwright:
        browser, ordinary = launch(playwright), []
        for name, path, fold, act, values in CONTROLS:
            page = watched(browser, baseline)
            ordinary += [to_new_picture(page, click_slider, share) for share in (0.1, 0.5, 0.3)]
            page.close()
            page = watched(browser, f"{ours}/{path}")
            if fold:
                page.get_by_text(fold).click()
                page.wait_for_timeout(2000)
            yield name, summary([to_new_picture(page, act, value) for value in values])
            page.close()
        yield "the baseline's slider", summary(ordinary)
