"""Every fold is opened and every control is used, in every view of every lesson. `visit` fails on any exception."""

import re

import pytest
from hands import enter, settle
from playwright.sync_api import expect

from gd_ui.lessons import LESSONS

pytestmark = pytest.mark.thorough

VIEWS = [
    *LESSONS,
    *(f"learning_rate?view={view}" for view in ("ladder", "rows", "schedules")),
    "local_minima?f=x^2%2By^2&count=5&spread=random&steps=20",
    "logistic_valley?model=linear&batch=2&steps=50",
    "surfaces?race=1",
    "surfaces?f=x^2%2B1e308&race=1",
]
# These lead to another page or view, each of which has its own turn.
LEAVING = ".st-key-frame *, .st-key-heading *, [class*='-view-choice'] *, .st-key-examples *"
PRESSED = "button[role=radio], [role=switch], .stButton button, .stDownloadButton button, .dl-player button"


def calm(page):
    page.wait_for_timeout(60)
    settle(page)
    expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1)


def names_of(controls):
    return controls.evaluate_all("all => all.map(each => each.ariaLabel || (each.labels?.[0] ?? each).textContent)")


@pytest.mark.parametrize("view", VIEWS)
def test_every_control(visit, view):
    page = visit(view)
    main = page.get_by_test_id("stMain")
    expect(main.get_by_text("Take it with you")).to_be_visible()
    for fold in main.locator("summary").all():
        fold.evaluate("summary => summary.click()")
        calm(page)
    expect(main.get_by_role("button", name="NumPy script")).to_be_attached()

    boxes = main.locator("input[type=text]:not([role=combobox]):visible")
    for name in names_of(boxes):
        if (field := main.get_by_role("textbox", name=name, exact=True).first).is_visible():
            enter(field, f"{field.input_value()} ")
            calm(page)
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)

    sliders = main.locator("input[type=range]:visible")
    for index in range(sliders.count()):
        sliders.nth(index).press("ArrowLeft")
        calm(page)

    controls = main.locator(f":is({PRESSED}):not({LEAVING}, :disabled)")
    used = set()
    while len(used) < 60 and (left := [(i, name) for i, name in enumerate(names_of(controls)) if name not in used]):
        index, name = left[0]
        used.add(name)
        controls.evaluate_all("(all, index) => all[index]?.click()", index)
        calm(page)
    assert {"NumPy script", "Step back"} <= used
    expect(main.locator(".dl-card").first).to_be_attached()


@pytest.mark.parametrize("path", LESSONS)
def test_every_example(visit, path):
    page = visit(path)
    for example in LESSONS[path].examples:
        page.locator(".st-key-examples").get_by_role("button", name=example.name, exact=True).click()
        expect(page.locator(".st-key-example_note")).to_contain_text(re.match(r"\W*(\w+)", example.note)[1])
        calm(page)
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
