import json

import pytest
from playwright.sync_api import expect

from gd_ui.course import pages
from gd_ui.course.chapters import Question, course
from gd_ui.text.i18n import LANGUAGES

PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True}
NEXT = ".dl-onward .dl-main"
STORED = "localStorage['descent-lab.course']"


# Takes the first choice of each prediction and has each task shown, then presses Next. In the page, it waits least.
TAKE_SCREEN = """async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const until = async (selector, count = 1) => {
    for (const end = Date.now() + 20000; all(selector).length < count; await new Promise(requestAnimationFrame)) {
      if (Date.now() > end) throw Error(`No ${selector} at ${location.search}`);
    }
  };
  await until(".dl-stage .scatterlayer path[d*=M]");
  for (let count = 1; all("[data-finished=false]").length; count++) {
    all(".dl-choice:enabled, .dl-text .dl-help")[0].click();
    await until("[data-right]", count);
  }
  const inView = ({ top, bottom, right }) => top >= 0 && bottom <= innerHeight && right <= innerWidth;
  const seen = {
    place: location.search.match(/\\d+/g).join("/"),
    title: all(".dl-screen h1")[0].textContent,
    marks: all("[data-right]").map((question) => question.dataset.right === "true"),
    fits: all(".dl-stage .dl-frame, .dl-stage .dl-rail").every((part) => inView(part.getBoundingClientRect())),
  };
  all(".dl-onward .dl-main")[0].click();
  return seen;
}"""


@pytest.mark.thorough
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_screen_shows_its_figure_and_answers_its_questions(visit, language):
    page = visit(f"course?lang={language}", **({} if language == "en" else PHONE))
    page.locator(".dl-map .dl-main").click()
    for key, (_chapter, screen) in pages.places(course(language)).items():
        marks = [each.kind == "task" or each.answers[0].right for each in screen.blocks if isinstance(each, Question)]
        assert page.evaluate(TAKE_SCREEN) == {"place": key, "title": screen.title, "marks": marks, "fits": True}
    expect(page.locator(".dl-map .dl-done")).to_have_count(len(course(language).chapters))


def test_a_task_by_hand_the_glossary_the_history_and_progress(visit):
    page = visit("course?chapter=1&screen=3")
    slider, reply = page.get_by_role("slider", name="Price per km"), page.locator(".dl-reply")
    expect(page.get_by_text("means for a machine")).to_have_count(0)

    # Passing through the answer is not giving it.
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 0.515 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    expect(page.locator(".dl-card")).to_contain_text("Loss: 1.22")
    page.wait_for_timeout(500)
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2)
    page.mouse.up()
    expect(reply).to_contain_text("still tall")
    page.locator(".dl-box").fill("2.8")
    page.keyboard.press("Enter")
    expect(page.get_by_text("means for a machine")).to_be_visible()
    assert "start=0,2.8" in page.locator(".dl-lesson").get_attribute("href")

    page.get_by_role("button", name="residual").click()
    expect(page.get_by_text("How far one prediction misses")).to_be_visible()
    page.keyboard.press("Escape")

    # Each screen is one step in the browser's history, through a change of language too.
    title = page.locator(".dl-screen h1")
    for expected in ("Every line at once", "A second weight"):
        page.locator(NEXT).click()
        expect(title).to_have_text(expected)
    page.get_by_role("button", name="中文").click()
    expect(title).to_have_text("再加一个权重")
    for expected in ("A second weight", "Every line at once", "One number for the whole line"):
        page.go_back()
        expect(title).to_have_text(expected)

    page.reload()
    expect(reply).to_contain_text("Done.")
    assert json.loads(page.evaluate(STORED)) == {
        "version": 1,
        "last": "1/3",
        "screens": {"1/3": [0], "1/4": [], "1/5": []},
    }
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("button", name="Show me")).to_be_visible()
    with page.expect_popup() as lesson:
        page.locator(".dl-lesson").click()
    expect(lesson.value.locator("[data-panel=landscape]")).to_be_visible()


def test_next_needs_no_reply_from_the_server(visit):
    muted = []

    def relay(socket):
        socket.connect_to_server().on_message(lambda message: muted or socket.send(message))

    page = visit("course?chapter=3&screen=4", prepare=lambda page: page.route_web_socket("**/stream", relay))
    page.locator(".dl-stage .main-svg").first.wait_for()
    muted.append(True)
    page.locator(NEXT).click()
    expect(page.locator(".dl-screen h1")).to_have_text("Too small")
    expect(page.locator(".dl-card")).to_contain_text("Converged")


def test_a_link_to_no_screen_and_the_progress_of_a_later_release(visit):
    later = '{"version":2,"screens":{}}'
    page = visit("course?chapter=1&screen=99", prepare=lambda page: page.add_init_script(f"{STORED} = '{later}'"))
    expect(page.locator(".dl-mistake")).to_contain_text("no screen at that link")
    page.locator(".dl-map .dl-main").click()
    page.get_by_role("button", name="Show me").click()
    expect(page.locator(".dl-reply")).to_contain_text("Done.")
    assert page.evaluate(STORED) == later
