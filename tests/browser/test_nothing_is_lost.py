"""What the user set stays until they change it, and whatever shapes the run is in view."""

from hands import box, card, choose, download, enter, expect_link, formula, go, link, settle, unfold
from playwright.sync_api import expect


def test_a_typed_start_and_rate_outlast_a_reload_and_a_mended_formula(visit):
    page = visit("descent")
    enter(box(page, "Start"), "7")
    enter(box(page), "0.037")
    expect_link(page, start="7", rate="0.037")
    page.reload()
    enter(formula(page), "x^2+sinn(x)")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean sin")
    enter(formula(page), "x^2+sin(x)")
    expect_link(page, f="x^2+sin(x)", start="7", rate="0.037")


def test_a_link_wins_in_a_used_tab(visit, server):
    page = visit("descent")
    opening = page.url
    enter(formula(page), "x^4")
    expect_link(page, f="x^4")
    for url in (opening, f"{server.url}/descent"):
        page.goto(url)
        expect(formula(page)).to_have_value("x^2")
        enter(formula(page), "x^6")
        expect_link(page, f="x^6")


def test_an_example_says_what_to_watch_and_takes_its_settings_away_with_it(visit):
    page = visit("descent")
    page.get_by_role("button", name="A lucky start").click()
    expect(page.get_by_text("the luck is gone")).to_be_visible()
    expect(page.get_by_role("button", name="It stops at a step shorter")).to_be_visible()
    enter(formula(page), "x^2+x")
    expect_link(page, f="x^2+x", steps="30", tolerance=None)
    expect(page.get_by_text("the luck is gone")).to_have_count(0)


def test_a_setting_without_a_control_in_view_has_a_notice_that_resets_it(visit):
    page = visit("surfaces?redo=5,0.01")
    page.get_by_role("button", name="After step 5").click()
    expect_link(page, redo=None)
    page = visit("learning_rate?view=rows")
    expect(page.get_by_text("Table of steps")).to_be_visible()
    expect(formula(page)).to_have_count(0)
    expect(page.get_by_role("textbox", name="Start")).to_have_count(0)


def test_the_table_and_the_script_are_of_the_chosen_run(visit):
    page = visit("learning_rate")
    unfold(page, "Take it with you")
    choose(page, "The run that the script repeats", "C")
    settle(page)
    script = download(page, "NumPy script").path().read_text("utf-8")
    assert "C" in script.partition("import")[0].replace("Descent", "").split('"""')[1]
    assert link(page)["rate_c"] in script
    unfold(page, "Table of steps")
    expect(page.get_by_label("The run in the table")).to_have_value("C")


def test_every_lesson_asks_its_question_and_leads_on(visit):
    page = visit("")
    page.locator(".st-key-cards img").first.click(force=True)
    page.wait_for_url("**/descent?*")
    while "/practice" not in page.url:
        here = page.url.partition("?")[0]
        expect(page.get_by_role("heading", level=1)).to_contain_text("?")
        for part in (page.locator(".st-key-heading .dl-prose"), card(page), page.get_by_role("slider").last):
            expect(part).to_be_in_viewport()
        page.get_by_role("link", name="Next:").click()
        page.wait_for_url(lambda url, here=here: not url.startswith(here))
        settle(page)
    go(page, "Descent Lab")
    expect(page.get_by_role("link", name="Start the course")).to_be_in_viewport()
