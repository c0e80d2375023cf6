"""The exported book, with no Python behind it."""

import shutil
from types import SimpleNamespace

import pytest
from bench_book import file_server
from firefox import PROGRAM, firefox
from playwright.sync_api import expect
from test_course_page import NEXT, TAKE_SCREEN

from gd_ui.course import pages
from gd_ui.course.chapters import FOLDER, Question, course
from gd_ui.export import book
from gd_ui.text.i18n import LANGUAGES

pytestmark = pytest.mark.thorough

ADDED = """# A chapter of my own

## A walk </script>

Choose a learning rate. See [the lesson](/descent), or [the first chapter](/course?chapter=1&screen=2).

```figure
/descent?f=x^2&start=1&rate=0.1&steps=3
show: landscape, playback, verdict
slider: rate at 0.1 0.5 2
```

```predict
Will it go down?
[x] Yes
    It does. Try [another formula](/descent?f=x^4).
[ ] No
    It does.
```

[Practise](/practice?topic=rate)
"""
APP = "http://127.0.0.1/lab"  # only ever read from links
FIND = """async (selector) => {
  for (const end = Date.now() + 30000; !document.querySelector(selector); await new Promise(requestAnimationFrame)) {
    if (Date.now() > end) throw Error(`No ${selector} at ${location}`);
  }
  const node = document.querySelector(selector);
  return {...node.getBoundingClientRect().toJSON(), text: node.textContent};
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Chapter 1 and an instructor's, as one book with no app and one with."""
    chapters, folder = tmp_path_factory.mktemp("chapters"), tmp_path_factory.mktemp("site")
    shutil.copytree(FOLDER, chapters, dirs_exist_ok=True, ignore=shutil.ignore_patterns("0[2-9]*", "[1-9]*"))
    (chapters / "en/20-mine.md").write_text(ADDED, "utf-8")
    courses = {code: course(code, chapters) for code in LANGUAGES}
    assert book.write(folder / "my course/讲义 #1", courses) == book.write(folder / "linked", courses, APP) == []
    with file_server(folder) as url:
        file = (folder / "my course/讲义 #1/index.html").as_uri()
        http = file.replace(folder.as_uri(), url).removesuffix("index.html")
        yield SimpleNamespace(courses=courses, file=file, http=http, linked=f"{url}/linked/")


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1366, "height": 768}, locale="en-GB") as context:
        page, faults = context.new_page(), []
        local = ("http://127.0.0.1", "blob:", "data:", "file:")
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
        yield page
    assert not faults


@pytest.fixture(scope="module")
def firefox_tab(tmp_path_factory):
    if not PROGRAM:
        pytest.skip("Firefox is not installed")
    with firefox(tmp_path_factory.mktemp("profile")) as tab:
        yield tab
    assert not tab.errors


@pytest.fixture
def chromium_tab(page):
    def drag(start, end):
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end)
        page.mouse.up()

    return SimpleNamespace(goto=page.goto, evaluate=page.evaluate, drag=drag)


@pytest.mark.parametrize("source", ["http", "file"])
@pytest.mark.parametrize("program", ["chromium", "firefox"])
def test_a_student_reads_the_whole_book(site, request, program, source):
    tab = request.getfixturevalue(f"{program}_tab")

    def find(selector):
        return tab.evaluate(FIND, selector)

    def along(selector, share):
        box = find(selector)
        return box["x"] + share * box["width"], box["y"] + box["height"] / 2

    def click(selector):
        tab.drag(along(selector, 0.5), along(selector, 0.5))

    tab.goto(getattr(site, source))
    find(".xtick")
    tab.drag(along(".dl-rail input", 0.2), along(".dl-rail input", 0.56))
    assert "That looks right" in find(".dl-task[data-right=true]")["text"]

    click(".dl-book [lang=zh]")
    click(".dl-screen:lang(zh) .dl-term")
    assert "模型" in find(":popover-open")["text"]
    for key, (_chapter, screen) in pages.places(site.courses["zh"]).items():
        marks = [each.kind == "task" or each.answers[0].right for each in screen.blocks if isinstance(each, Question)]
        assert tab.evaluate(TAKE_SCREEN) == {"place": key, "title": screen.title, "marks": marks, "fits": True}

    tab.goto(getattr(site, source))
    assert find(".dl-map .dl-main")["text"] == "Continue with chapter 20"
    click(".dl-map .dl-main")
    find(".dl-stage .xtick")
    tab.drag(along(".dl-rail input", 0.02), along(".dl-rail input", 0.98))
    find(".dl-card[data-tone=diverged]")
    for button, step in (("back", 2), ("play", 3)):
        click(f".dl-playback .dl-{button}")
        find(f".dl-scrub[aria-valuetext^='Step {step}']")


def test_links_lead_to_the_app_or_are_left_out(site, page):
    def links(address):
        page.goto(f"{address}?chapter=20")
        page.get_by_role("button", name="Yes").click()
        found = page.locator(".dl-screen a").evaluate_all("all => all.map((link) => [link.textContent, link.href])")
        page.get_by_role("button", name="Try again").click()
        return dict(found)

    assert links(site.http) == {"the first chapter": f"{site.http}?chapter=1&screen=2"}
    expect(page.get_by_text("See the lesson, or")).to_be_visible()
    linked = links(site.linked)
    assert linked.pop("Open this figure in its lesson →").startswith(f"{APP}/descent?")
    assert linked == {
        "the lesson": f"{APP}/descent?lang=en",
        "the first chapter": f"{site.linked}?chapter=1&screen=2",
        "another formula": f"{APP}/descent?f=x%5E4&lang=en",
        "Practise": f"{APP}/practice?topic=rate&lang=en",
    }


def test_the_first_figure_needs_only_the_page_and_the_rest_follows_when_it_can(site, page):
    page.route("**/book/*", lambda route: route.abort())
    page.goto(site.http)
    page.get_by_role("slider").fill("56")
    expect(page.locator(".dl-reply")).to_contain_text("That looks right")
    expect(page.locator(".dl-frame path[d*=M]").first).to_be_attached()
    page.locator(NEXT).click()
    expect(page.get_by_role("alert")).to_contain_text("has not loaded")

    page.unroute("**/book/*")
    expect(page.locator(".dl-screen h1")).to_have_text("Measure each miss")
    expect(page.locator(".xtick").first).to_be_visible()
    expect(page.get_by_role("alert")).to_be_empty()
    page.go_back()
    expect(page.locator(".dl-screen h1")).to_have_text("Five taxi rides")
