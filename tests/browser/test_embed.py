"""A lesson in a frame of a course page on another site."""

from html import escape, unescape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, quote, urlsplit

import pytest
from playwright.sync_api import expect

from gd_ui.lessons import LESSONS

# All that is named, as far as it is shown, lies within the frame, and the page does not scroll.
MISFITS = """() => {
  const parts = [...document.querySelectorAll(".dl-panel, .dl-bar, .dl-slider, .dl-card strong, .st-key-share")];
  const outside = parts.filter((part) => {
    const { left, top, right, bottom } = part.getBoundingClientRect();
    return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
  });
  const scrolling = [...document.querySelectorAll(".stMain, html")].filter((it) => it.scrollHeight > it.clientHeight);
  const small = [...document.querySelectorAll(".dl-frame")].filter((it) => it.clientHeight < 150);
  return [...outside, ...scrolling, ...small].map((part) => part.className);
}"""


class CoursePage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        html = "".join(parse_qs(urlsplit(self.path).query).get("html", []))
        self.wfile.write(f"<!doctype html><h1>Week 3</h1>{html}<p style='height:200vh'>".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def embed(browser):
    """Opens a page that holds some HTML, and returns the frame within it. To a browser, localhost is another site."""
    site = ThreadingHTTPServer(("127.0.0.1", 0), CoursePage)
    Thread(target=site.serve_forever, daemon=True).start()
    context = browser.new_context(viewport={"width": 1280, "height": 720}, reduced_motion="reduce", locale="en-GB")
    page, errors = context.new_page(), []
    page.on("pageerror", errors.append)

    def open_page(html):
        page.goto(f"http://localhost:{site.server_port}/?html={quote(html)}")
        frame = page.query_selector("iframe").content_frame()
        frame.locator(".st-key-share").wait_for()
        frame.locator(".dl-plot .main-svg").first.wait_for(state="attached")
        return frame

    yield open_page
    context.close()
    site.shutdown()
    site.server_close()
    assert not errors


def iframe(url):
    return f'<iframe src="{escape(url)}" width="900" height="500" style="border:0"></iframe>'


def test_from_share_to_a_course_page_and_back(visit, server, embed):
    page = visit("descent?f=x^2%2B1&start=7&rate=0.3&steps=12")
    page.get_by_role("button", name="Share").click()
    page.get_by_text("Embed it in a course page").click()
    snippet = page.locator(".dl-link code", has_text="<iframe").inner_text()
    assert f"{server.url}/descent?f=x%5E2%2B1&start=7&rate=0.3" in unescape(snippet)

    frame = embed(snippet)
    assert frame.evaluate("[innerWidth, innerHeight]") == [900, 500]
    expect(frame.locator(".st-key-frame, .st-key-page").get_by_role("link")).to_have_text(["New tab ↗"])
    frame.locator("figcaption").first.click()
    for key, step in [("PageUp", 11), ("PageUp", 10), ("PageDown", 11)]:
        frame.page.keyboard.press(key)
        expect(frame.locator(".dl-counter")).to_have_text(f"Step {step} of 12")
    assert frame.page.evaluate("scrollY") == 0

    rate = frame.get_by_role("textbox", name="Learning rate: exact value")
    rate.fill("1.1")
    rate.press("Enter")
    expect(frame.locator(".dl-card")).to_contain_text("Diverged")
    frame.wait_for_function("location.search.includes('rate=1.1') && location.search.includes('embed=true')")
    frame.get_by_role("button", name="Share").click()
    link = frame.locator(".dl-link code")
    expect(link).to_contain_text(f"{server.url}/descent?f=x%5E2%2B1&start=7&rate=1.1")
    expect(link).not_to_contain_text("embed")
    frame.get_by_role("button", name="Copy the link").click()
    expect(frame.get_by_role("button", name="Copied")).to_be_in_viewport()
    frame.get_by_role("button", name="Close").click()

    with frame.page.context.expect_page() as opened:
        frame.get_by_role("link", name="New tab").click()
    expect(opened.value.get_by_role("link", name="Course")).to_be_visible()
    expect(opened.value.locator(".dl-card")).to_contain_text("Diverged")


@pytest.mark.parametrize("path", LESSONS)
def test_a_lesson_fits(server, embed, path):
    frame = embed(iframe(f"{server.url}/{path}?embed=true"))
    expect(frame.locator(".dl-slider:visible").first).to_be_in_viewport()
    expect(frame.locator(".dl-card").first).to_be_in_viewport()
    assert frame.evaluate(MISFITS) == []


def test_a_frame_says_why_it_takes_no_upload(server, embed):
    frame = embed(iframe(f"{server.url}/logistic_valley?embed=true"))
    frame.get_by_role("button", name="Your own data").click()
    expect(frame.get_by_text("Browsers block uploads")).to_be_in_viewport()

    frame = embed(iframe(f"{server.url}/logistic_valley"))  # the whole page, in a frame
    frame.locator("summary", has_text="Your own data").click()
    expect(frame.get_by_text("Browsers may block uploads")).to_be_visible()
    frame.get_by_role("textbox", name="Or paste a table").fill("x,y\n1,0\n2,1\n3,0\n4,1")
    frame.get_by_text("Browsers may block uploads").click()
    expect(frame.get_by_text("Read 4 rows")).to_be_visible()
