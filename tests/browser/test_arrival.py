"""Getting the page: on an old phone, on a poor network, and a second time."""

import pytest
from bench_arrival import PLAIN, Meter
from hands import LESSONS, box, card, enter
from harness import serve
from playwright.sync_api import expect

# Built-ins that Safari 17.0, Chrome 120 or Firefox 125 lacks.
OLDEST_BROWSERS = """
const iterators = Iterator.prototype;
for (const [owner, names] of [
  [iterators, "map filter take drop flatMap reduce toArray forEach some every find"],
  [globalThis, "Iterator Float16Array Temporal DisposableStack requestIdleCallback cancelIdleCallback scheduler"],
  [Promise, "withResolvers try"], [Object, "groupBy"], [Map, "groupBy"], [Array, "fromAsync"], [URL, "parse"],
  [Set.prototype, "union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom"],
  [Map.prototype, "getOrInsert getOrInsertComputed"], [WeakMap.prototype, "getOrInsert getOrInsertComputed"],
  [RegExp, "escape"], [Error, "isError"], [Math, "f16round sumPrecise"], [AbortSignal, "any"],
  [Uint8Array, "fromBase64 fromHex"], [Uint8Array.prototype, "toBase64 toHex setFromBase64"],
  [ArrayBuffer.prototype, "transfer transferToFixedLength"], [Blob.prototype, "bytes"], [Response.prototype, "bytes"],
  [Element.prototype, "checkVisibility setHTMLUnsafe getHTML moveBefore"], [Document.prototype, "startViewTransition"],
]) for (const name of names.split(" ")) delete owner[name];
delete ReadableStream.prototype[Symbol.asyncIterator];
"""


@pytest.fixture(scope="module")
def plain():
    """As Community Cloud starts it."""
    with serve(command=PLAIN) as server:
        yield server


def test_every_page_works_in_the_oldest_browsers(visit, plain):
    page = visit("descent?rate=1.1", site=plain.url, prepare=lambda page: page.add_init_script(OLDEST_BROWSERS))
    assert page.evaluate("[].values().toArray") is None
    expect(card(page)).to_contain_text("Diverged")
    enter(box(page), "0.3")
    expect(card(page)).to_contain_text("Converged")
    for lesson in LESSONS[1:]:
        page.goto(f"{plain.url}/{lesson}")
        expect(page.locator(".xtick").first).to_be_attached()
    for path in ("practice", "course?chapter=1&screen=1", ""):
        page.goto(f"{plain.url}/{path}")
        expect(page.locator(".st-key-frame a").first).to_be_visible()
        page.wait_for_load_state("networkidle")


def test_a_first_visit_takes_3_mb_and_a_later_one_100_kb(browser, server, plain):
    for site in (server, plain):
        with browser.new_context() as context:
            meter = Meter(context.new_page())
            first, later = meter.visit(f"{site.url}/descent"), meter.visit(f"{site.url}/descent?start=3")
        assert site is plain or 2000 < first["files_kb"] <= 3000
        assert later["files_kb"] <= 100


def test_a_failed_fetch_is_tried_again(visit):
    failed = []

    def fail_once(page):
        for name in ("plotly.min.js", "player/player.js", "player/player.css"):
            page.route(f"**/{name}", lambda route: (failed.append(route.request.url), route.abort()), times=1)

    page = visit("descent", prepare=fail_once, tolerated=("ERR_FAILED", "will try again"))
    expect(page.locator(".xtick").first).to_be_attached()
    assert len(failed) == 3
