import pytest
from hands import box, card, enter, expect_link, frame, hold, picture, settle, slider, unfold
from harness import launch, serve
from playwright.sync_api import expect

from gd_ui.app import files

pytestmark = pytest.mark.thorough

RESTARTING = ("WebSocket", "Client Error", "not responding", "Cannot send")

LATE = """
const listen = WebSocket.prototype.addEventListener;
WebSocket.prototype.addEventListener = function (type, hear, ...rest) {
  listen.call(this, type, type === "message" ? (event) => setTimeout(hear, 300, event) : hear, ...rest);
  if (type === "message") window.delayed = true;
};
"""

LEFTOVERS = """
window.contexts = new Set();
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
  const context = getContext.call(this, kind, ...rest);
  if (context && kind.includes("webgl")) contexts.add(context);
  return context;
};
window.calls = 0;
for (const name of ["requestAnimationFrame", "setTimeout", "setInterval"]) {
  const schedule = window[name];
  window[name] = (act, ...rest) => {
    const ours = /component\\/|blob:/.test(new Error().stack);
    return schedule((...given) => { calls += ours; act(...given); }, ...rest);
  };
}
"""


@pytest.mark.parametrize("lesson", ["surfaces", "logistic_valley"])
def test_a_deep_link_to_a_fresh_server(visit, lesson):
    with serve() as fresh:
        page = visit(lesson, site=fresh.url)
        expect(page.locator(".dl-card[data-tone=converged]")).to_have_count(1)
        page.close()


def test_the_lesson_goes_on_through_a_restart(visit):
    with serve() as first:
        page = visit("descent?f=x^2+3&start=8&rate=0.2&steps=12", site=first.url, tolerated=RESTARTING)
        settle(page)
        first.stop()
    page.get_by_test_id("stDialog").wait_for(state="attached", timeout=60_000)  # Streamlit has given up, for now
    hold(page, 1)
    page.mouse.up()
    expect(card(page)).to_contain_text("Diverged")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator(".dl-counter")).to_have_text("Step 2 of 12")
    rate = box(page).input_value()
    with serve(port=first.port):
        page.wait_for_url(f"**rate={rate}&**", timeout=90_000)
        expect_link(page, f="x^2+3", start="8", steps="12")
        page.locator(".dl-remedy").click()
        expect(card(page)).to_contain_text("Converged")
        page.close()


def test_a_table_too_large_for_a_link_outlives_a_restart(visit):
    rows = "".join(f"{x},{2 * x + 1}\n" for x in range(200))
    with serve() as first:
        page = visit("regression", site=first.url, tolerated=RESTARTING)
        unfold(page, "Your own data")
        table = {"name": "line.csv", "mimeType": "text/csv", "buffer": f"age,height\n{rows}".encode()}
        page.locator("input[type=file]").set_input_files(table)
        expect_link(page, data="file")
        expect(card(page)).to_contain_text("× age")
        old_player = page.locator(".dl-player").element_handle()
        first.stop()
    with serve(port=first.port):
        old_player.wait_for_element_state("hidden")  # the new server has none until the tab has sent its table
        enter(box(page), "0.123")
        expect_link(page, data="file", rate="0.123")
        expect(card(page)).to_contain_text("× age")
        page.close()


def test_a_late_reply_never_moves_a_slider_back(visit):
    page = visit("descent", prepare=lambda page: page.add_init_script(LATE))
    assert page.evaluate("delayed")
    slider(page).evaluate(
        """range => { window.seen = []; (function look() {
             const rate = +range.getAttribute("aria-valuetext"), sum = document.querySelector(".dl-arithmetic");
             seen.push([rate, +range.value, sum.textContent.includes(` − ${rate} × `)]); requestAnimationFrame(look);
           })() }"""
    )
    for _ in range(8):
        slider(page).press("ArrowRight")
        page.wait_for_timeout(130)
    expect_link(page, rate="0.6")
    page.wait_for_timeout(800)
    rates, thumbs, agreed = zip(*page.evaluate("seen"), strict=True)
    assert list(rates) == sorted(rates)
    assert list(thumbs) == sorted(thumbs)
    assert all(agreed)


def test_a_second_slider_waits_for_the_right_run(visit):
    page = visit("descent", prepare=lambda page: page.add_init_script(LATE))
    slider(page).press("End")
    slider(page, "Start").press("Home")
    frame(page)
    expect(page.locator(".dl-player")).to_have_attribute("data-stale", "true")
    expect_link(page, rate="3", start="-12")
    expect(page.locator(".dl-player")).to_have_attribute("data-stale", "false")
    expect(card(page)).to_contain_text("Diverged")
    expect(card(page)).to_contain_text("Loss: 144 →")


def test_many_page_changes_leave_nothing_behind(visit):
    page = visit(
        "logistic_valley?solid=1", prepare=lambda page: page.add_init_script(LEFTOVERS), reduced_motion="no-preference"
    )
    for turn in range(12):
        lesson = ("descent", "logistic_valley", "local_minima", "logistic_valley")[turn % 4]
        page.locator(f".st-key-frame a[href*={lesson}]:visible").click()
        page.wait_for_timeout((20, 400, 100)[turn % 3])
    page.locator(".st-key-frame a[href*=course]").click()  # its map has no player
    page.wait_for_url("**/course*")
    settle(page)
    expect(page.locator(".dl-player")).to_have_count(0)
    page.wait_for_timeout(1500)
    calls = page.evaluate("calls")
    page.wait_for_timeout(1500)
    assert page.evaluate("calls") == calls > 0
    assert page.evaluate("contexts.size") > 2
    assert page.evaluate("[...contexts].filter(context => !context.isContextLost()).length") == 0


def test_without_webgl_the_contours_stand_in(visit, playwright):
    page = visit("logistic_valley?solid=1", using=launch(playwright, "--disable-3d-apis"))
    expect(page.locator("figcaption").first).to_contain_text("cannot draw in 3-D")
    before = picture(page, "landscape")
    hold(page, 0.1)
    assert picture(page, "landscape") != before


def test_an_edit_survives_being_displaced_by_a_request_for_lost_parts(visit):
    page = visit("descent")
    settle(page)
    page.locator(".dl-player").evaluate(
        """({parentElement: {descentLab: {player, receiver}}}) => {
             const {edits} = player;
             player.commit({rate: "0.123"});
             edits.post = () => {}; // as if displaced, and with no retry to mend it
             edits.change({rate: "0.321"}, player.scene);
             edits.flush();
             receiver.parts.clear();
           }"""
    )
    expect_link(page, rate="0.321")
    expect(page.locator(".dl-arithmetic")).to_contain_text("0.321 ×")


def test_a_scene_that_is_overtaken_leaves_the_player_as_it_is(visit):
    page = visit("surfaces")
    settle(page)
    page.locator(".dl-player").evaluate(
        "({parentElement: {descentLab: {receiver}}}) => {"
        "  const read = receiver.read.bind(receiver); receiver.read = data => read(window.data = data) }"
    )
    page.get_by_role("button", name="More tools").click()
    page.get_by_role("button", name="Pin this run").click()
    slider(page).press("ArrowRight")
    page.wait_for_function("window.data")
    # What Streamlit does then: it runs the mount, and its clean-up at once.
    page.locator(".dl-player").evaluate(
        """async ({parentElement}, code) => {
             const {default: mount} = await import(URL.createObjectURL(new Blob([code], {type: "text/javascript"})));
             mount({parentElement, data, setTriggerValue() {}})();
           }""",
        "const FILES = {};" + files.ours()["app/mount.js"].read_text(encoding="utf-8"),
    )
    page.get_by_role("button", name="More tools").click()
    expect(page.get_by_role("button", name="Unpin")).to_be_visible()


def test_nobody_notices_when_the_workers_are_killed(visit, server):
    page = visit("descent")
    killed = server.workers()
    for worker in killed:
        worker.kill()
    box(page).fill("1.234")
    box(page).press("Enter")
    expect(card(page)).to_contain_text("Diverged")
    heavy = visit("descent?f=x^2&start=1&rate=0.1&steps=30000")
    expect(card(heavy)).to_contain_text("Converged")
    assert len(set(server.workers()) - set(killed)) == 2
