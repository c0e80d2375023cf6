"""The Method control, and the lesson on optimizers."""

import re

from hands import box, enter, expect_link, formula, frame, hold, link, picture, settle, slider
from playwright.sync_api import expect


def method(page):
    return page.locator(".st-key-method").get_by_role("button")


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("combobox", name=label).fill(option)
    page.get_by_role("option", name=option).first.click()


def wait_for_the_map(page):
    page.locator("[data-panel=tuning][data-awaiting=false] .hm image").first.wait_for(state="attached")
    settle(page)


def test_one_control_sets_the_method_and_keeps_it_in_view(visit):
    page = visit("logistic_valley?standardise=1&steps=100")
    enter(box(page), "1")
    expect_link(page, rate="1")
    named = page.locator(".st-key-method .stText")
    expect(named).to_have_count(0)
    method(page).click()
    pick(page, "Which way to step", "Adam")
    expect_link(page, optimizer="adam", rate="1")  # the user's own rate stays
    pick(page, "How far to step", "Cosine")
    expect_link(page, schedule="cosine")
    enter(page.get_by_role("textbox", name="Batch size"), "2")
    expect_link(page, batch="2")
    expect(page.locator(".dl-ticks i")).to_have_count(0)

    enter(page.get_by_role("textbox", name="β₁, β₂"), "0.9, 7")
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("from 0 to")
    expect(page.get_by_role("textbox", name="β₁, β₂")).to_have_value("0.9, 7")
    pick(page, "How far to step", "Backtracking")
    expect(page.get_by_test_id("stMain")).to_contain_text("seldom combined")

    page.reload()
    expect(named).to_have_text("Adam · Backtracking · batches of 2")
    method(page).click()
    page.get_by_role("button", name="Back to plain descent").click()
    expect(named).to_have_count(0)
    expect(page.locator(".dl-ticks i")).to_have_count(1)
    assert not {"optimizer", "schedule", "batch"} & link(page).keys()


def test_the_map_and_the_sliders_follow_the_hand_without_the_server(visit):
    sent = []
    page = visit("optimizers", prepare=lambda page: page.on("websocket", lambda ws: ws.on("framesent", sent.append)))
    wait_for_the_map(page)
    expect(page.locator("[data-setting=kappa] .dl-track")).to_have_attribute("style", re.compile("bands"))
    settle(page)
    plain, momentum = page.locator(".dl-card").all()
    expect(momentum).to_contain_text("Converged")

    area, before = page.locator("[data-panel=tuning] .dl-over").bounding_box(), picture(page, "landscape")
    page.mouse.move(area["x"] + 0.5 * area["width"], area["y"] + 0.5 * area["height"])
    sent.clear()
    page.mouse.down()
    page.mouse.move(area["x"] + 0.99 * area["width"], area["y"] + 0.99 * area["height"], steps=4)
    frame(page)
    assert "Diverged" in momentum.inner_text()
    assert picture(page, "landscape") != before
    assert not sent
    page.mouse.up()
    expect_link(page, momentum="0", rate="0.1")

    enter(box(page), "0.01")
    expect_link(page, rate="0.01")
    wait_for_the_map(page)
    assert plain.locator(".dl-evidence").inner_text() == momentum.locator(".dl-evidence").inner_text()

    slider(page, "Memory").hover()
    expect(page.locator("[data-setting=momentum] .dl-track")).to_have_attribute("style", re.compile("bands"))
    slider(page, "Condition number").hover()
    expect(page.locator("[data-setting=kappa] .dl-track")).to_have_attribute("style", re.compile("bands"))
    settle(page)
    sent.clear()
    hold(page, 0.999, "Condition number")
    assert "Diverged" in plain.inner_text()
    assert not sent
    page.mouse.up()
    expect_link(page, f="x1^2+500x2^2", start="-5,-1.5", rate="0.01")
    expect(formula(page)).to_have_value("x1^2+500x2^2")


def test_runners_join_with_a_rate_that_suits_them_and_can_be_steered(visit):
    page = visit("optimizers")
    page.locator(".st-key-controls").get_by_text("Newton", exact=True).click()
    expect_link(page, rival_rates="newton@1")
    expect(page.locator(".st-key-controls")).to_contain_text("a maximum attracts it")
    newton = page.locator(".dl-runner", has_text="Newton")
    newton.hover()
    expect(page.locator("[data-panel=landscape] g[opacity='0.2']").first).to_be_attached()
    boards = sorted(page.locator(".dl-card p").all_inner_texts())

    newton.click()
    expect_link(page, optimizer="newton", rate="1")
    expect(page.locator("[data-panel=landscape]")).to_contain_text("Newton's ellipse")
    assert sorted(page.locator(".dl-card p").all_inner_texts()) == boards  # no run has changed
