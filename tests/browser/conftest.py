import pytest
from harness import launch, serve
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    return launch(playwright, "--enable-unsafe-swiftshader")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    path = tmp_path_factory.mktemp("server") / "log"
    with path.open("w") as log, serve(log=log) as server:
        yield server
    assert "Traceback" not in path.read_text()
    assert "Warning" not in path.read_text()


@pytest.fixture
def visit(browser, server):
    """Opens a page in a new tab. The test fails on a console error, an exception or a request to another host."""
    contexts, faults = [], []

    def open_page(path, *, site=None, prepare=None, using=browser, tolerated=(), **options):
        defaults = {"viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce", "locale": "en-GB"}
        contexts.append(using.new_context(**defaults | options))
        page = contexts[-1].new_page()

        def on_console(message):
            # On a deep link, Streamlit itself first tries two addresses that do not exist.
            harmless = "/_stcore/" in message.location["url"] or any(text in message.text for text in tolerated)
            if message.type == "error" and not harmless:
                faults.append(message.text)

        local = ("http://127.0.0.1", "blob:", "data:", "file:")
        page.on("console", on_console)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
        if prepare:
            prepare(page)
        page.goto(f"{site or server.url}/{path}")
        if not site or site.startswith("http"):
            page.locator(".st-key-frame a").first.wait_for()
        if page.locator(".dl-player").count():
            page.locator(".dl-plot .main-svg").first.wait_for(state="attached")
        return page

    yield open_page
    for context in contexts:
        faults += [box.inner_text() for page in context.pages for box in page.get_by_test_id("stException").all()]
        context.close()
    assert not faults
