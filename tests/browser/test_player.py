import cmath
import io
import re
import xml.etree.ElementTree as ET
from itertools import combinations

import numpy as np
import pytest
from hands import (
    LESSONS,
    PHONE,
    box,
    card,
    download,
    enter,
    expect_link,
    frame,
    hold,
    link,
    picture,
    settle,
    slider,
    spot,
)
from PIL import Image
from playwright.sync_api import expect

FOUR_STEPS = "descent?f=θ^2&start=1&rate=0.4&steps=4&window=-1.2,1.2"

# The labels of a chart that lie on another label, or on a mark's line.
COVERED = """svg => {
  const labels = [...svg.querySelectorAll("text")].map(text => {
    const {x, y, width, height} = text.getBBox();
    return {text: text.textContent, left: x, right: x + width, top: y + height / 4, bottom: y + 0.8 * height};
  });
  const points = [...svg.querySelectorAll(".dl-line")].flatMap(line =>
    Array.from({length: line.getTotalLength() / 2}, (_, i) => line.getPointAtLength(2 * i)));
  return labels.filter(a =>
    points.some(({x, y}) => x > a.left && x < a.right && y > a.top && y < a.bottom) ||
    labels.some(b => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
  ).map(({text}) => text);
}"""


def tool(page, name):
    page.get_by_role("button", name="More tools").click()
    page.get_by_role("button", name=name).click()
    frame(page)


def saved(page, kind):
    page.get_by_role("button", name="More tools").click()
    return download(page, f"Save {kind}").path().read_bytes()


def sums(page):
    return page.locator(".dl-arithmetic tbody tr")


def labels(page, panel):
    return page.locator(f"[data-panel={panel}] .dl-over text")


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_picture_follows_a_drag_without_the_server(visit, lesson):
    sent = []
    page = visit(lesson, prepare=lambda page: page.on("websocket", lambda ws: ws.on("framesent", sent.append)))
    settle(page)
    controls = page.locator(".dl-controls").bounding_box()
    assert controls["y"] + controls["height"] <= 768
    for chart in page.locator(".dl-over svg").all():
        assert chart.evaluate(COVERED) == []
    sent.clear()
    hold(page, 0.05)
    slow = picture(page, "landscape"), card(page).inner_text()
    expect(card(page)).to_have_attribute("data-tone", "slow")
    rail = slider(page).bounding_box()
    page.mouse.move(rail["x"] + rail["width"], rail["y"], steps=4)
    expect(card(page)).to_have_attribute("data-tone", re.compile("diverged|oscillating"))
    assert picture(page, "landscape") != slow[0]
    assert not sent
    value, words = slider(page).get_attribute("aria-valuetext"), card(page).locator(".dl-evidence").inner_text()
    page.mouse.up()
    expect_link(page, **{"rate_b" if lesson == "learning_rate" else "rate": value})
    expect(card(page).locator(".dl-evidence")).to_have_text(words)
    expect(page.locator(".dl-box:visible").first).to_have_value(value)


def test_it_plays_once_unless_motion_is_reduced(visit):
    watch = """window.played = false;
        new MutationObserver(() => played ||= !!document.querySelector("[aria-label=Pause]"))
            .observe(document, {subtree: true, attributeFilter: ["aria-label"]})"""
    page = visit(FOUR_STEPS, reduced_motion="no-preference", prepare=lambda page: page.add_init_script(watch))
    page.wait_for_function("played")
    expect(page.locator(".dl-counter")).to_have_text("Step 4 of 4")
    still = visit(FOUR_STEPS, prepare=lambda page: page.add_init_script(watch))
    still.wait_for_timeout(1200)
    assert not still.evaluate("played")


def test_stepping_by_keys_and_buttons_shows_the_arithmetic(visit):
    page = visit(FOUR_STEPS)
    before = picture(page, "losses")
    expect(sums(page)).to_have_text("θ₁ = 1 − 0.4 × 2 = 0.2")
    expect(page.locator(".dl-arithmetic thead")).to_have_text(re.compile("position.*rate.*slope"))
    page.keyboard.press("ArrowLeft")
    expect(sums(page)).to_have_text("θ₄ = 0.008 − 0.4 × 0.016 = 0.0016")
    page.get_by_role("button", name="Step back").click()
    expect(sums(page)).to_have_text("θ₃ = 0.04 − 0.4 × 0.08 = 0.008")
    assert picture(page, "losses") != before
    page.keyboard.press("Space")
    expect(page.locator(".dl-counter")).to_have_text("Step 4 of 4")

    page = visit("learning_rate")
    page.keyboard.press("ArrowLeft")
    expect(sums(page)).to_have_text("x₅₀ ≈ 0 − 0.05 × 0 = 0")


def test_keys_and_the_box_set_the_rate(visit):
    page = visit("descent")
    for _ in range(3):
        slider(page).press("ArrowRight")
    expect_link(page, rate="0.3")
    enter(box(page), "1/8")
    expect_link(page, rate="0.125")
    expect(slider(page)).to_have_attribute("aria-valuetext", "0.125")
    expect(sums(page)).to_have_text("x₁ = 10 − 0.125 × 20 = 7.5")
    enter(box(page), "-2")
    expect(page.get_by_role("alert")).to_contain_text("above 0")
    expect(box(page)).to_have_value("-2")
    expect(slider(page)).to_have_attribute("aria-valuetext", "0.125")


def test_a_runaway_leaves_the_axes_alone_and_zoom_survives(visit):
    page = visit("descent")
    plot, axes = page.locator(".dl-plot").first, "plot => [plot._fullLayout.xaxis.range, plot._fullLayout.yaxis.range]"
    plot.hover()
    page.locator("[data-title='Zoom in']").first.click()
    zoomed = plot.evaluate(axes)
    assert zoomed[0] == [-6, 6]
    enter(box(page), "3")
    expect(card(page)).to_contain_text("Diverged")
    page.get_by_role("button", name="中文").click()
    expect(card(page)).to_contain_text("发散")
    assert plot.evaluate(axes) == zoomed
    page.locator("[data-title='重置视图']").first.click()
    frame(page)
    expect(page.locator(".dl-sketch")).to_have_count(0)
    assert plot.evaluate(axes)[0] == [-12, 12]


def test_a_line_is_cut_at_the_edge_and_a_tight_zigzag_is_opened_out(visit):
    page = visit("descent")

    def call(name, *arguments):
        script = "([name, args]) => descentLab.player.then(all => all.find(each => each[name])[name](...args))"
        return page.evaluate(script, [name, arguments])

    for points, drawn in [
        ([[0, -3e149], [100, 1e149]], "M75.00,-2.00L75.00,202.00"),
        ([[50, 50], [1e200, 50]], "M50.00,50.00L102.00,50.00"),
        ([[-50, 0], [150, 200]], "M-2.00,48.00L102.00,152.00"),
        ([[-50, 0], [-50, 200]], ""),
    ]:
        assert call("line", points, [100, 200])["d"] == drawn

    zigzag = [[step / 2, 50 * (step % 2)] for step in range(400)]
    opened = call("openedOut", zigzag, 4.5)
    x, y = np.transpose(opened["points"])
    assert opened["tight"]
    assert [opened["points"][0], opened["points"][-1]] == [zigzag[0], zigzag[-1]]
    assert (np.abs(np.diff(y)) == 50).all()
    assert np.diff(x[::2])[:-1].min() >= 4.5


def test_dragging_the_start_on_a_curve(visit):
    page = visit("descent")
    page.mouse.move(*spot(page, 0.9, 0.3))
    page.mouse.down()
    page.mouse.move(*spot(page, 0.25, 0.3), steps=3)
    expect(box(page, "Start")).to_have_value("-6")
    expect(card(page)).to_contain_text("Loss: 36 →")
    page.mouse.up()
    expect_link(page, start="-6")


def test_dragging_the_start_on_contours(visit):
    page = visit("surfaces")
    page.mouse.move(*spot(page, 0.2, 0.7))
    page.mouse.down()
    page.mouse.move(*spot(page, 0.75, 0.25), steps=5)
    expect(card(page)).to_contain_text(re.compile(r"Loss: 1[67]"))  # (3, 2), before letting go
    page.mouse.up()
    page.wait_for_url(re.compile(r"start=[23]"))
    assert [float(x) for x in link(page)["start"].split(",")] == pytest.approx([3, 2], abs=0.05)


def test_remedies_are_one_click(visit):
    page = visit("learning_rate")
    tabs = page.locator(".dl-tab")
    assert [each.get_attribute("data-tone") for each in tabs.all()] == ["slow", "converged", "oscillating", "diverged"]
    expect(page.locator(".dl-key")).to_have_text("SlowConvergedOscillatingDiverged")
    for index, label in ((3, "Try"), (0, "Try"), (2, "Redo from step")):
        tabs.nth(index).click()
        card(page).get_by_role("button", name=label).press("Enter")
        expect(tabs.nth(index)).to_have_attribute("data-tone", "converged")
        settle(page)
        expect(card(page)).to_be_focused()
    assert link(page)["rate_c"] == "0.4"
    slider(page, "Learning rate C").press("ArrowRight")
    expect(card(page)).to_have_attribute("data-tone", "oscillating")
    expect_link(page, rate_c="0.45")
    assert "redo_c" not in link(page)


def test_clicks_add_starts(visit):
    page = visit("local_minima")
    expect(card(page)).to_contain_text("★ Loss −5.444 at −1.473, reached from 1 start.")
    page.mouse.click(*spot(page, 0.1, 0.5))
    page.mouse.click(*spot(page, 0.3, 0.5))
    expect(card(page)).to_contain_text("★ Loss −5.444 at −1.473, reached from 3 starts.")
    enter(page.get_by_label("More starts"), "196")
    expect(card(page)).to_contain_text("from 200 starts")


def eye(page):
    """Where the 3-D camera stands, as x + iy."""
    x, y = page.wait_for_function(
        "() => { const eye = document.querySelector('.dl-plot')._fullLayout?.scene?._scene?.getCamera().eye;"
        " return eye && [eye.x, eye.y] }"
    ).json_value()
    return complex(x, y)


def turn(page):
    """Drag the 3-D view sideways, and return its angle of turn. Plotly adds to it for as long as a frame takes."""
    before = eye(page)
    area = page.locator(".gl-container canvas").first.bounding_box()
    page.mouse.move(area["x"] + 100, area["y"] + 100)
    page.mouse.down()
    page.mouse.move(area["x"] + 130, area["y"] + 100)
    page.mouse.up()
    return abs(cmath.phase(eye(page) / before))


def test_standardising_keeps_the_3d_camera(visit):
    page = visit("logistic_valley")
    expect(page.locator(".st-key-remark")).to_contain_text(
        re.compile(r"2,673 steps at rate 0.8 \(condition number 549\).*5.77"), use_inner_text=True
    )
    page.get_by_role("switch", name="3-D").check()
    assert turn(page) > 0.1
    turned = None
    while turned != (turned := eye(page)):  # it glides to a halt
        page.wait_for_timeout(200)
        frame(page)
    page.get_by_role("switch", name="Standardise x").check()
    expect(card(page)).to_contain_text("minimum at (−0.1996, 3.007)")
    frame(page)
    assert eye(page) == pytest.approx(turned, abs=0.01)


def test_the_3d_view_turns_while_a_run_plays(visit):
    page = visit("logistic_valley?solid=1")
    eye(page)
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert turn(page) > 0.1
    assert page.locator(".dl-plot").first.evaluate("plot => plot._fullLayout.scene._scene.getCamera().up") == (
        pytest.approx({"x": 0, "y": 0, "z": 1})
    )


def test_a_saved_picture_is_turned_as_the_view_is(visit):
    page = visit("surfaces?solid=1")
    eye(page)
    unturned = saved(page, "PNG")
    assert saved(page, "PNG") == unturned
    turn(page)
    assert saved(page, "PNG") != unturned


def test_a_runaway_leaves_the_3d_landscape_in_view(visit):
    page = visit("surfaces?solid=1&rate=3")
    eye(page)
    frame(page)
    pixels = np.array(Image.open(io.BytesIO(page.locator(".dl-plot").first.screenshot())).convert("RGB"))
    assert (pixels.min(axis=-1) < 250).mean() > 0.1  # the rest is paper


def test_a_fair_race(visit):
    page = visit("surfaces")
    page.get_by_role("switch", name="Race").check()
    expect(page.locator(".dl-card")).to_have_count(6)
    expect(page.locator(".dl-card", has_text="AdaGrad")).to_contain_text("Slow")
    expect(page.locator(".dl-ticks")).to_contain_text("Cannot settle above 0.5")
    page.get_by_role("button", name="Give each its best rate").click()
    expect(page.locator(".dl-card", has_text="AdaGrad")).to_contain_text("Converged")
    page.get_by_role("button", name="Adam").click()
    expect(slider(page, "Learning rate of Adam")).to_have_attribute("aria-valuetext", link(page)["rate_adam"])
    expect(page.locator(".dl-ticks")).to_be_empty()


def test_a_formula_is_shown_back_and_a_bad_one_loses_nothing(visit):
    page = visit("descent")
    field = page.get_by_role("textbox", name="Formula")
    enter(field, "（x－3）＾2 + 1/2x")
    expect(card(page)).to_contain_text("minimum at 2.75")
    expect(page.locator(".st-key-toolbar annotation").first).to_contain_text(r"\frac{1}{2}")
    good = picture(page, "losses")
    enter(field, "x^2 + sinn(x) <img src=x>")
    expect(page.get_by_role("alert")).to_contain_text("<img src=x>")
    expect(field).to_have_value("x^2 + sinn(x) <img src=x>")
    assert picture(page, "losses") == good
    enter(field, "x^2 + 3y^2")
    expect(card(page)).to_contain_text("minimum at (0, 0)")


def test_the_remark_follows_the_rate_and_the_player_stays(visit):
    page = visit("learning_rate")
    page.locator(".dl-player").evaluate("player => { player.id = 'first' }")
    enter(page.get_by_role("textbox", name="Formula"), "x^2")
    expect(page.locator(".st-key-remark")).to_contain_text("no rate makes the curve drop", use_inner_text=True)
    expect(page.get_by_role("textbox", name="Formula")).to_be_focused()
    expect(page.locator("#first")).to_be_visible()

    page = visit("logistic_valley")
    enter(box(page), "1")
    expect(page.locator(".st-key-remark")).to_contain_text("never at rate 1", use_inner_text=True)


def test_plotly_takes_over_from_every_sketch(visit):
    page = visit("surfaces")
    for _ in range(5):
        page.get_by_role("switch", name="Race").click()
    enter(page.get_by_role("textbox", name="Formula"), "(x-50)^2+y^2")
    expect(page.locator("[data-panel=landscape] .xtick", has_text="50")).to_be_visible()
    expect(page.locator(".dl-sketch")).to_have_count(0)
    expect(page.locator(".dl-plot .main-svg .xaxislayer-above")).to_have_count(2)


def test_what_we_use_of_plotly_is_still_there(visit):
    """`plotly.js` is the one file that relies on these."""
    page = visit("surfaces")
    expect(page.locator(".dl-sketch")).to_have_count(0)
    for name in ("overplot", "gridlayer", "nsewdrag", "modebar"):
        expect(page.locator(f".dl-plot .{name}").first).to_be_attached()
    for panel in page.locator(".dl-panel").all():
        theirs, ours = (panel.locator(layer).bounding_box() for layer in (".nsewdrag", ".dl-over"))
        assert ours == pytest.approx(theirs, abs=1)
    page.get_by_role("switch", name="3-D").check()
    eye(page)
    expect(page.locator(".gl-container canvas").first).to_be_visible()
    probe = "plot => { const s = plot._fullLayout.scene._scene; return s.glplot.gl && s.camera.view.getMode() }"
    page.wait_for_function(
        f"plot => ({probe})(plot) === 'turntable'", arg=page.locator(".dl-plot").first.element_handle()
    )


def test_a_saved_picture_says_what_it_shows(visit):
    page = visit("learning_rate")
    drawing = saved(page, "SVG")
    words = "\n".join(ET.fromstring(drawing).itertext())
    for wanted in ("J(x) = x^2+4ln(cosh(2x))", "Learning rate C = 0.4", "Loss at each step", "D: Diverged", "Loss J"):
        assert wanted in words
    pixels = np.array(Image.open(io.BytesIO(saved(page, "PNG"))).convert("RGB"))
    assert pixels.shape == (1440, 2560, 3)
    for tab in page.locator(".dl-tab svg").all():
        colour = [int(part) for part in re.findall(r"\d+", tab.evaluate("svg => getComputedStyle(svg).color"))]
        assert (pixels[250:1100] == colour).all(axis=-1).sum() > 300

    tool(page, "Hide the outcome")
    assert b"Diverged" not in saved(page, "SVG")

    page.set_content(drawing.decode())
    boxes = page.locator("text").evaluate_all("texts => texts.map(text => text.getBoundingClientRect().toJSON())")
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        is_outline = a == b  # a label is drawn twice, first with its outline
        assert is_outline or across <= 0 or min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) < 8


def test_a_pin_does_not_show_a_hidden_outcome(visit):
    page = visit("descent?hide=1")
    unpinned = set(picture(page).split(","))
    tool(page, "Pin this run")
    assert set(picture(page).split(",")) == unpinned
    page.get_by_role("button", name="Reveal").click()
    expect(card(page)).to_contain_text("Converged")
    expect(page.locator(".dl-line[stroke-dasharray*=' ']").first).to_have_attribute("d", re.compile("L.*L"))


def test_the_dial_turns_and_reads_out_the_slope(visit):
    page = visit("surfaces")
    readouts = page.locator(".dl-over text", has_text="slope")
    expect(readouts).to_have_text(["slope −9"] * 2)
    page.get_by_role("button", name="∇J", exact=True).click()
    expect(readouts).to_have_text(["slope 13.45"] * 2)
    ring = page.locator(".dl-handle .dl-dots").bounding_box()
    page.locator(".dl-knob .dl-dots").first.hover()
    page.mouse.down()
    page.mouse.move(ring["x"] + ring["width"] / 2, ring["y"] - 60)
    page.mouse.up()
    expect(readouts).to_have_text(["slope −10"] * 2)
    expect(slider(page, "Direction")).to_have_attribute("aria-valuetext", "90°")
    assert link(page).get("start", "-4.5,-2.5") == "-4.5,-2.5"
    assert labels(page, "landscape").filter(has_text=re.compile(r"^[\d.]+$")).count() >= 3


def test_pointing_at_a_name_brings_its_runner_forward_but_wins_no_challenge(visit):
    page = visit("surfaces?race=1&challenge=1")
    page.get_by_role("button", name="Adam").hover()
    expect(labels(page, "losses").and_(page.locator("[opacity='1']"))).to_have_text(["Adam"])
    page.get_by_role("button", name="Adam").dispatch_event("click")
    settle(page)
    assert link(page).get("optimizer", "plain") == "plain"


def test_without_a_server_a_typed_rate_goes_to_the_nearest_stop(visit):
    page = visit("descent")
    page.evaluate(
        "[...document.querySelectorAll('*')].find(node => node.descentLab).descentLab.player.edits.post = null"
    )
    for typed in ("0.31", "nonsense"):
        enter(box(page), typed)
        expect(box(page)).to_have_value("0.3")
        expect(page.locator(".dl-player")).to_have_attribute("data-stale", "false")


def test_on_a_phone_the_figure_and_its_slider_are_on_screen_together(visit):
    page = visit("learning_rate", **PHONE)
    chart, rail = page.locator(".dl-panel").first.bounding_box(), slider(page).bounding_box()
    assert 0 < chart["y"] < rail["y"] + rail["height"] <= 800
    assert page.locator(".dl-player").evaluate("player => player.scrollWidth <= player.clientWidth")


def test_a_longer_verdict_does_not_move_the_slider_under_the_hand(visit):
    page = visit("local_minima?count=30&f=sin(x)%2B0.1x")
    settle(page)
    rail, verdicts = slider(page).bounding_box(), set()
    hold(page, 0.5)
    for share in (0.02, 0.6, 0.75, 0.98):
        page.mouse.move(rail["x"] + share * rail["width"], rail["y"] + 10)
        frame(page)
        verdicts.add(card(page).inner_text().count("\n"))
        assert slider(page).bounding_box() == pytest.approx(rail, abs=0.5)
    assert len(verdicts) > 1
