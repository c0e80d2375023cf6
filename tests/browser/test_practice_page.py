"""The practice page, as a student uses it."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from hands import go, settle
from playwright.sync_api import expect

from gd_ui.practice.sets import Set

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_whole_set_on_a_phone(visit):
    page = visit("practice?seed=1", **PHONE)
    for number in Set(1).numbers:
        expect(page.get_by_role("heading", name=f"{number}. ")).to_be_in_viewport()
        expect(page).to_have_url(re.compile(rf"seed=1&q={number}$"))
        for blank in Set(1).question(number).blanks:
            if blank.options:
                page.get_by_role("radiogroup", name=blank.label).get_by_text(blank.key, exact=True).tap()
            else:
                page.get_by_role("textbox", name=blank.label).fill(blank.key)
        button(page, "Check").tap()
        expect(page.get_by_text(f"Set 1: {number} of 8 right")).to_be_visible()
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
        button(page, "Next question" if number < 8 else "New set").tap()
    expect(page).to_have_url(re.compile("seed=2&q=1$"))
    expect(page.get_by_role("textbox").first).to_have_value("")


def test_a_mistake_is_diagnosed_by_keyboard(visit):
    page = visit("practice?seed=1")
    page.get_by_role("textbox").first.focus()
    for key in ["9", "Enter", "1", "/", "2", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_role("alert")).to_contain_text("added the gradient")
    expect(page.get_by_text("Step 2: the gradient")).to_be_visible()
    for key in ["Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="2. ")).to_be_visible()
    expect(button(page, "Next question")).to_be_focused()


def test_a_challenge_is_played_live_and_the_answers_wait(visit):
    page = visit("practice?seed=1&q=6")
    page.get_by_text("The program has a bug.").click()
    button(page, "Next question").click()
    page.get_by_role("textbox", name="Learning rate").fill("1/2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Try a larger rate")
    page.get_by_role("link", name="Play it live").click()
    expect(page.get_by_text("Challenge: find a learning rate")).to_be_visible()
    expect(page).to_have_url(re.compile(r"surfaces\?f=0.1x%5E2%2B0.2y%5E2"))
    page.get_by_role("link", name="Practice").click()
    expect(page).to_have_url(re.compile("seed=1&q=7$"))
    expect(page.get_by_role("textbox", name="Learning rate")).to_have_value("1/2")
    button(page, "6").click()
    expect(page.get_by_role("radio", name="The program has a bug.")).to_be_checked()


def test_a_bad_value_is_named_and_the_rest_opens(visit):
    page = visit("practice?seed=5&q=99")
    expect(page.get_by_role("alert")).to_contain_text("from 1 to 8")
    expect(page).to_have_url(re.compile("seed=5&q=1$"))
    page = visit("practice?seed=soon&q=4")
    expect(page.get_by_role("alert")).to_contain_text("Cannot use seed")
    expect(page).to_have_url(re.compile(r"seed=\d+&q=4$"))


def test_another_language_keeps_the_answer(visit):
    page = visit("practice?seed=1&q=4")
    page.get_by_text("The right one.").click()
    button(page, "Check").click()
    expect(button(page, "4✓")).to_be_visible()
    page.locator(".st-key-language_zh button").click()
    expect(page).to_have_url(re.compile("seed=1&q=4&lang=zh$"))
    expect(page.get_by_role("radio").nth(1)).to_be_checked()


def test_the_worksheet_and_its_key_download(visit):
    page = visit("practice?seed=1")
    for label, title in (("Worksheet", "set 1: worksheet"), ("Answer key", "set 1: answer key")):
        with page.expect_download() as download:
            button(page, label).click()
        assert title in download.value.path().read_text("utf-8")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_serious_axe_finding(visit, scheme):
    page = visit("practice?seed=1&q=2", color_scheme=scheme)
    for group in range(2):
        page.get_by_role("radiogroup").nth(group).locator("label").first.click()
    button(page, "Check").click()
    expect(page.get_by_role("link", name="Open this experiment")).to_be_visible()
    page.mouse.move(0, 0)
    found = Axe().run(page, ".st-key-practice_page").response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")] == []


def test_a_reload_keeps_the_answers(visit):
    page = visit("practice?seed=7")
    for field in page.get_by_role("textbox").all():
        field.fill("1/7")
        field.blur()
    page.get_by_role("button", name="Check").click()
    page.wait_for_function("sessionStorage['descent-lab 1 practice']?.includes('true')")
    marking = page.get_by_role("alert").inner_text()
    page.reload()
    expect(page.get_by_role("textbox").first).to_have_value("1/7")
    expect(page.get_by_role("alert")).to_have_text(marking)
    go(page, "1-D descent")
    expect(page.locator(".dl-card")).to_be_visible()
    page.reload()
    go(page, "Practice")
    expect(page.get_by_role("textbox").first).to_have_value("1/7")
    button(page, "New set").click()
    expect(page).to_have_url(re.compile("seed=8"))
    settle(page)
    page.reload()
    go(page, "Practice")
    page.go_back()
    expect(page.get_by_role("textbox").first).to_have_value("1/7")


def test_a_topic_has_its_own_questions_and_link(visit):
    page = visit("practice?topic=loss")
    expect(page.get_by_role("heading", name="Measure one miss")).to_be_visible()
    page.get_by_label("Topic").click()
    page.get_by_role("option", name="Slopes").click()
    expect(page).to_have_url(re.compile(r"topic=slope&seed=\d+&q=1$"))
