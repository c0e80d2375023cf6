import cmath
import io
import re

import numpy as np
import pytest
from hands import LESSONS, box, card, download, enter, expect_link, frame, hold, link, picture, settle, slider, spot
from PIL import Image
from playwright.sync_api import expect

FOUR_STEPS = "descent?f=θ^2&start=1&rate=0.4&steps=4&window=-1.2,1.2"


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_picture_follows_a_drag_without_the_server(visit, lesson):
    sent = []
    page = visit(lesson, prepare=lambda page: page.on("websocket", lambda ws: ws.on("framesent", sent.append)))
    settle(page)
    desk = page.locator(".dl-desk").bounding_box()
    assert desk["y"] + desk["height"] <= 768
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
    expect_link(page, **{"rate_a" if lesson == "learning_rate" else "rate": value})
    expect(card(page).locator(".dl-evidence")).to_have_text(words)
    expect(page.locator(".dl-box").first).to_have_value(value)


def test_it_plays_once_unless_motion_is_reduced(visit):
    page = visit(FOUR_STEPS, reduced_motion="no-preference")
    page.get_by_role("button", name="Play", exact=True).wait_for()
    page.get_by_role("button", name="Pause").wait_for()
    expect(page.locator(".dl-counter")).to_have_text("Step 4 of 4")
    still = visit(FOUR_STEPS)
    still.wait_for_timeout(1200)
    assert still.locator(".dl-counter").inner_text() == "Step 4 of 4"


def test_stepping_by_keys_and_buttons_shows_the_arithmetic(visit):
    page = visit(FOUR_STEPS)
    sums, before = page.locator(".dl-arithmetic"), picture(page, "losses")
    page.keyboard.press("ArrowLeft")
    page.get_by_role("button", name="Step back").click()
    expect(sums).to_have_text("θ₂ = 0.2 − 0.4 × 0.4 = 0.04")
    assert picture(page, "losses") != before
    page.get_by_role("slider", name="Step").fill("0")
    expect(sums).to_have_text("θ₀ = 1")
    page.locator("figcaption").first.click()
    page.keyboard.press("Space")
    expect(sums).to_have_text("θ₄ = 0.008 − 0.4 × 0.016 = 0.0016")


def test_keys_and_the_box_set_the_rate(visit):
    page = visit("descent")
    for _ in range(3):
        slider(page).press("ArrowRight")
    expect_link(page, rate="0.3")
    enter(box(page), "1/8")
    expect_link(page, rate="0.125")
    expect(slider(page)).to_have_attribute("aria-valuetext", "0.125")
    expect(page.locator(".dl-arithmetic")).to_contain_text("− 0.125 ×")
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


@pytest.mark.parametrize(
    ("points", "drawn"),
    [
        ([[0, -3e149], [100, 1e149]], "M75.00,-2.00L75.00,202.00"),
        ([[50, 50], [1e200, 50]], "M50.00,50.00L102.00,50.00"),
        ([[-50, 0], [150, 200]], "M-2.00,48.00L102.00,152.00"),
        ([[-50, 0], [-50, 200]], ""),
    ],
)
def test_a_line_is_cut_at_the_edge_however_remote_its_ends(visit, points, drawn):
    draw = "points => descentLab.code.then(({line}) => line(points, [100, 200]).d)"
    assert visit("descent").evaluate(draw, points) == drawn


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
    cards = page.locator(".dl-card")
    assert [each.get_attribute("data-tone") for each in cards.all()] == ["slow", "converged", "oscillating", "diverged"]
    for index, label in ((2, "Redo from step"), (3, "Try"), (0, "Try")):
        cards.nth(index).get_by_role("button", name=label).click()
        expect(cards.nth(index)).to_have_attribute("data-tone", "converged")
        settle(page)
    assert link(page)["rate_c"] == "0.4"
    expect(cards.nth(2)).to_contain_text("After step 1 the rate is")
    slider(page, "Learning rate C").press("ArrowRight")
    expect(cards.nth(2)).to_have_attribute("data-tone", "oscillating")
    expect_link(page, rate_c="0.45")
    assert "redo_c" not in link(page)


def test_clicks_add_starts(visit):
    page = visit("local_minima")
    expect(card(page)).to_contain_text("★ loss −5.444 at −1.473: 1 of 2")
    page.mouse.click(*spot(page, 0.1, 0.5))
    page.mouse.click(*spot(page, 0.3, 0.5))
    expect(card(page)).to_contain_text("★ loss −5.444 at −1.473: 3 of 4")
    enter(page.get_by_label("More starts"), "196")
    expect(card(page)).to_contain_text("of 200")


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
        re.compile(r"2,673 steps at rate 0.8 \(condition number 549\).*5.77")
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
    unturned = download(page, "Save PNG").path().read_bytes()
    assert download(page, "Save PNG").path().read_bytes() == unturned
    turn(page)
    assert download(page, "Save PNG").path().read_bytes() != unturned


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
    expect(page.locator(".dl-ticks")).to_contain_text("= 0.5")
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
    expect(page.locator(".st-key-remark")).to_contain_text("No rate here makes the loss drop")
    expect(page.get_by_role("textbox", name="Formula")).to_be_focused()
    expect(page.locator("#first")).to_be_visible()

    page = visit("logistic_valley")
    enter(box(page), "1")
    expect(page.locator(".st-key-remark")).to_contain_text("never at rate 1")


def test_plotly_takes_over_from_every_sketch(visit):
    page = visit("surfaces")
    for _ in range(5):
        page.get_by_role("switch", name="Race").click()
    enter(page.get_by_role("textbox", name="Formula"), "(x-50)^2+y^2")
    expect(page.locator("[data-panel=landscape] .xtick", has_text="50")).to_be_visible()
    expect(page.locator(".dl-sketch")).to_have_count(0)
    expect(page.locator(".dl-plot .main-svg .xaxislayer-above")).to_have_count(2)
