"""Doing one thing before another is over."""

import pytest
from hands import PHONE, box, enter, expect_link, go, hold, settle, slider, spot, tool
from playwright.sync_api import expect

pytestmark = pytest.mark.thorough

SLOW_LINE = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
  const copy = data.slice();
  window.due = Math.max(performance.now(), (window.due ?? 0) + (window.gap ?? 0));
  setTimeout(() => send.call(this, copy), due - performance.now() + (window.lag ?? 0));
};
"""


def on_a_slow_line(visit, path):
    """Each message is late, and is answered before the next arrives."""
    page = visit(path, prepare=lambda page: page.add_init_script(SLOW_LINE))
    settle(page)
    page.evaluate("window.lag = 1500, window.gap = 500")
    return page


def wait_for_the_line(page):
    page.wait_for_function("performance.now() > due + lag + 1000")
    settle(page)


NEXT_MOVES = {
    "the chart": lambda page: page.mouse.click(*spot(page, 0.25, 0.5), delay=90),
    "a fold": lambda page: page.locator("summary", has_text="More settings").click(delay=90),
    "the header": lambda page: page.get_by_role("button", name="Share").click(delay=90),
}


@pytest.mark.parametrize("move", NEXT_MOVES)
def test_a_typed_formula_outlives_the_next_click(visit, move):
    page = on_a_slow_line(visit, "descent")
    field = page.get_by_role("textbox", name="Formula")
    field.fill("x^4")
    NEXT_MOVES[move](page)
    wait_for_the_line(page)
    expect_link(page, f="x^4")
    expect(field).to_have_value("x^4")


def test_an_experiment_outlives_the_next_click_and_the_old_formula_can_be_typed_again(visit):
    page = on_a_slow_line(visit, "descent")
    page.get_by_role("button", name="A good rate of 20").click()
    slider(page, "Start").press("Home")
    wait_for_the_line(page)
    expect_link(page, f="x^2/100", rate="20", start="-12")
    field = page.get_by_role("textbox", name="Formula")
    expect(field).to_have_value("x^2/100")
    enter(field, "x^2")
    expect_link(page, f="x^2")


def test_an_earlier_formula_can_be_typed_again_and_left_with_a_tap(visit):
    page = visit("descent", **PHONE)
    page.get_by_role("button", name="A good rate of 20").tap()
    expect_link(page, f="x^2/100")
    page.get_by_role("textbox", name="Formula").fill("x^2")
    page.locator("summary", has_text="More settings").tap()
    expect_link(page, f="x^2")


def test_the_address_follows_a_quick_return_to_an_experiment(visit):
    page = on_a_slow_line(visit, "descent")
    experiment = page.get_by_role("button", name="A good rate of 20")
    experiment.click()
    expect_link(page, f="x^2/100")
    page.get_by_role("textbox", name="Formula").fill("x^4")
    experiment.click(delay=90)
    wait_for_the_line(page)
    expect_link(page, f="x^2/100")


def test_a_jump_back_to_the_opening_view(visit):
    page = visit("descent")
    enter(page.get_by_role("textbox", name="Formula"), "x^4")
    expect_link(page, f="x^4")
    page.get_by_role("link", name="Practice").click()
    expect_link(page, q="1")
    page.evaluate("history.go(-3)")
    expect_link(page, f="x^2")
    page.wait_for_timeout(1000)
    expect(page.get_by_role("textbox", name="Formula")).to_have_value("x^2")


def test_back_from_another_lesson_leads_to_the_experiment_that_was_left(visit):
    page = visit("descent?f=x^4&start=1&rate=0.1&lang=zh")
    expect_link(page, steps="30")
    for place, query in (("曲面", {"f": "x1^2+2x2^2"}), ("Descent Lab", {"f": None})):
        go(page, place)
        expect_link(page, **query, lang="zh")
    history = page.context.new_cdp_session(page).send("Page.getNavigationHistory")["entries"]
    for path, formula in (("/descent", "f=x%5E4"), ("/surfaces?f", "f=x1")):
        assert all(formula in entry["url"].replace("^", "%5E") for entry in history if path in entry["url"])


@pytest.mark.parametrize("press", [0, 90])
def test_an_edit_made_on_leaving_stays_out_of_the_next_lesson(visit, press):
    page = on_a_slow_line(visit, "descent")
    box(page).fill("0.33")
    page.get_by_role("link", name="Local minima").click(delay=press)
    wait_for_the_line(page)
    expect_link(page, f="x^4-4x^2+x", rate="0.02")
    page.go_back()
    wait_for_the_line(page)
    # If the edit's reply came first, the history has an entry with the new path and the old query.
    formula = "x^4-4x^2+x" if "/local_minima" in page.url else "x^2"
    expect(page.get_by_role("textbox", name="Formula")).to_have_value(formula)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_pinned_path_leaves_a_landscape_that_is_not_its_own(visit):
    page = visit("descent")
    pinned = {name: page.locator(f"[data-panel={name}] [stroke-dasharray^='8.8']") for name in ("landscape", "losses")}
    tool(page, "Pin this run").click()
    expect(pinned["landscape"]).to_have_count(1)
    enter(page.get_by_role("textbox", name="Formula"), "x^4-4x^2+x")
    expect(pinned["landscape"]).to_have_count(0)
    expect(pinned["losses"]).to_have_count(1)


def test_3d_with_a_pinned_run(visit):
    page = visit("surfaces")
    tool(page, "Pin this run").click()
    page.get_by_role("switch", name="3-D").check()
    expect(page.locator(".gl-container canvas").first).to_be_visible()
    expect(page.get_by_role("switch", name="Gradient field")).to_have_count(0)


def test_moving_the_rate_does_not_rush_a_hidden_run_to_its_end(visit):
    page = visit("descent?f=x^2&start=10&rate=0.1&steps=100&hide=1")
    page.get_by_role("button", name="Play", exact=True).click()
    hold(page, 0.4)
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert "Step 100" not in page.locator(".dl-counter").inner_text()


def test_space_plays_after_a_click_on_a_button(visit):
    page = visit("descent")
    page.get_by_role("button", name="Projector").click()
    expect_link(page, present="1")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    tool(page, "Hide the outcome").click()
    page.keyboard.press("Space")
    expect_link(page, present="1", hide="1")


def test_panning_can_be_switched_off(visit):
    page = visit("descent")
    page.locator(".dl-plot").first.hover()
    for panning in (True, False):
        page.locator("[data-title=Pan]").first.click()
        page.mouse.click(*spot(page, 0.25, 0.5))
        expect(box(page, "Start")).to_have_value("10" if panning else "-6")
