import re

from hands import PHONE, box, card, download, enter, expect_link, frame, hold, link, picture, settle, slider, unfold
from playwright.sync_api import expect

LINE = "regression?data=0,0;5,5;10,10&standardise=1&rate=0.3&steps=40"


def at(page, across, down, panel="data"):
    area = page.locator(f"[data-panel={panel}] .dl-over").bounding_box()
    return area["x"] + across * area["width"], area["y"] + down * area["height"]


def rows(page, count):
    page.wait_for_function("n => new URLSearchParams(location.search).get('data').split(';').length === n", arg=count)
    settle(page)
    return [[float(cell) for cell in row.split(",")] for row in link(page)["data"].split(";")]


def test_following_the_task_shows_overfitting_and_the_ridge_cures_it_under_the_hand(visit):
    page = visit("regression")
    expect(page.locator(".st-key-heading")).to_contain_text("Made-up data")
    page.get_by_label("Degree", exact=True).click()
    page.get_by_role("option", name="Degree 6").click()
    expect(card(page)).to_contain_text("It overfits")
    settle(page)
    before, size = picture(page, "data"), page.locator("[data-panel=data]").bounding_box()
    hold(page, 0.75, "Ridge penalty")
    expect(card(page)).not_to_contain_text("overfits")
    assert picture(page, "data") != before
    assert page.locator("[data-panel=data]").bounding_box() == size
    assert "ridge" not in link(page)
    page.mouse.up()
    expect(page.locator("[data-panel=losses]")).to_contain_text("The penalty is left out")
    expect(card(page)).to_contain_text("Converged")
    unfold(page, "Take it with you")
    assert "np.array" in download(page, "NumPy script").path().read_text("utf-8")


def test_points_are_dragged_added_and_removed_and_nothing_else_changes(visit):
    page = visit(LINE)
    enter(box(page, "Ridge penalty"), "0.01")
    expect_link(page, ridge="0.01")
    settings = link(page)
    page.mouse.move(*at(page, 0.5, 0.5))
    page.mouse.down()
    page.mouse.move(*at(page, 0.5, 0.1), steps=3)
    expect(card(page)).to_contain_text("y = 2.")  # the model follows before the point is let go
    page.mouse.up()
    page.wait_for_function("!location.search.includes('5%2C5%3B')")
    assert abs(rows(page, 3)[1][1] - 11) < 0.2

    page.get_by_role("button", name="Add", exact=True).click()
    page.mouse.click(*at(page, 0.2, 0.3))
    page.mouse.click(*at(page, 0.8, 0.7))  # without waiting for the server
    assert len(rows(page, 5)) == 5
    page.get_by_role("button", name="Remove", exact=True).click()
    page.mouse.click(*at(page, 0.2, 0.3))
    assert rows(page, 4)[3][0] > 8
    assert link(page) | {"data": ""} == settings | {"data": ""}
    page.go_back()
    assert len(rows(page, 5)) == 5


def test_a_tap_adds_a_labelled_point_to_a_made_up_table(visit):
    page = visit("regression?data=exams&standardise=1&rate=5&steps=300", **PHONE)
    page.get_by_role("button", name="Add “failed”").tap()
    page.locator("[data-panel=boundary]").scroll_into_view_if_needed()
    frame(page)
    page.touchscreen.tap(*at(page, 0.85, 0.15, "boundary"))
    study, sleep, passed = rows(page, 45)[-1]
    assert (study > 8, sleep > 8, passed) == (True, True, 0)
    expect(card(page)).to_contain_text("P(result = passed)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_costly_ridge_sweep_comes_after_the_picture(visit):
    page = visit("regression?data=flats&standardise=1&degree=8&steps=20&rate=0.01")
    slider(page, "Ridge penalty").hover()
    expect(page.locator("[data-setting=ridge] .dl-track")).to_have_attribute("style", re.compile("bands"))
    before = picture(page, "weights")
    hold(page, 0.99, "Ridge penalty")
    assert picture(page, "weights") != before
