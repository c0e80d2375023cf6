import csv
import re
import subprocess
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from hands import (
    LESSONS,
    PHONE,
    box,
    card,
    download,
    enter,
    expect_link,
    formula,
    go,
    hold,
    link,
    picture,
    settle,
    spot,
    tool,
    unfold,
)
from playwright.sync_api import expect
from samples import ROOT

GUIDE = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
LECTURE = re.findall(r"\(http://localhost:8501/([^ )]+)\).*\| (.+?) \|$", GUIDE, flags=re.MULTILINE)


@pytest.mark.thorough
@pytest.mark.parametrize(("path", "seen"), LECTURE)
def test_the_lecture(visit, path, seen):
    page = visit(path, viewport={"width": 1024, "height": 768})
    if "hide=1" in path:
        page.get_by_role("button", name="Reveal").click()
    for words in re.findall("“(.+?)”", seen):
        expect(page.get_by_test_id("stMain")).to_contain_text(words, use_inner_text=True)
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    for part in page.locator(":is(.dl-card, .dl-arithmetic, .dl-box):visible").all():
        area = part.bounding_box()
        assert area["y"] + area["height"] <= 768
        assert area["x"] + area["width"] <= 1024


def test_the_guide_has_a_lecture():
    assert len(LECTURE) >= 10
    assert all("“" in seen for _, seen in LECTURE)


def test_the_browser_chooses_the_language_and_switching_keeps_the_experiment(visit):
    page = visit("descent?f=x^2&start=10&rate=1.1&steps=10", locale="zh-CN")
    expect(card(page)).to_contain_text("发散")
    before = link(page)
    page.get_by_role("button", name="English").click()
    expect(card(page)).to_contain_text("Diverged")
    expect_link(page, **before, lang="en")
    expect(visit("?lang=zh").get_by_role("link", name="学习率").first).to_be_visible()


def test_a_damaged_link_opens_the_rest(visit):
    page = visit("descent?f=x^2+1&start=10&rate=fast&steps=7&windw=0,1&utm_source=mail&from=timeline")
    errors = page.get_by_test_id("stAlertContentError")
    expect(errors).to_contain_text(["Did you mean window", "fast"])
    expect(errors).to_have_count(2)
    expect(page.get_by_text("read as a plus")).to_contain_text("x^2+1")
    expect_link(page, f="x^2+1", start="10", steps="7")
    expect(formula(visit("descent?f=x%20ln%20x"))).to_have_value("x ln x")


def test_moving_about_and_reloading_lose_nothing(visit):
    page = visit("descent")
    enter(box(page), "0.37")
    expect_link(page, rate="0.37")
    go(page, "Surfaces")
    expect_link(page, f="x1^2+2x2^2")
    page.reload()
    page.get_by_role("link", name="1-D descent").click()
    expect(box(page)).to_have_value("0.37")
    expect_link(page, rate="0.37")
    page.get_by_role("link", name="Descent Lab").click()
    expect(page.get_by_role("link", name="Start the course")).to_be_visible()
    page.reload()
    page.get_by_role("link", name="1-D descent").first.click()
    expect_link(page, rate="0.37")
    page.get_by_role("link", name="Practice").click()
    expect_link(page, q="1")
    page.reload()
    back = page.get_by_role("link", name="1-D descent")
    expect(back).to_have_attribute("href", re.compile("rate=0.37"))
    back.click()
    expect(box(page)).to_have_value("0.37")


def test_the_back_button_retraces_the_changes_and_then_leaves(visit):
    page = visit("")
    page.get_by_role("link", name="1-D descent").first.click()
    enter(box(page), "0.37")
    expect_link(page, rate="0.37")
    page.go_back()
    expect(box(page)).to_have_value("0.2")
    settle(page)
    page.go_back()
    expect(page.get_by_role("heading", name="See how a machine learns")).to_be_visible()


def test_each_lesson_is_one_step_in_the_history_and_its_own_link_leads_nowhere(visit):
    page = visit("descent?f=x^4+x&start=1&rate=0.1&steps=9&window=-2,2")
    for name, text in (("Surfaces", "x1^2+2x2^2"), ("1-D descent", "x^4+x"), ("1-D descent", "x^4+x")):
        go(page, name)
        expect(page.get_by_role("textbox", name="Formula")).to_have_value(text)
        settle(page)
        expect_link(page, f=text)
    page.go_back()
    expect(page.get_by_role("textbox", name="Formula")).to_have_value("x1^2+2x2^2")


def test_share_gives_the_same_run_and_a_challenge_that_is_still_to_be_won(visit, server):
    no_clipboard = "delete Navigator.prototype.clipboard; addEventListener('copy', () => copied = `${getSelection()}`)"
    page = visit(
        "descent?f=x^2%2B3x&start=4&rate=0.3&steps=12&lang=en",
        viewport={"width": 1366, "height": 657},
        prepare=lambda page: page.add_init_script(no_clipboard),
    )
    page.get_by_role("button", name="Share").press("Enter")
    expect(page.get_by_role("img", name="QR code")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Tab")
    expect(page.locator(".st-key-share_panel :focus")).to_be_attached()
    page.get_by_role("button", name="Copy the link").click()
    url = page.evaluate("copied").strip()
    assert "lang" not in url
    student = visit(url.removeprefix(f"{server.url}/"))
    expect(card(student).locator(".dl-evidence")).to_have_text(card(page).locator(".dl-evidence").inner_text())

    page.get_by_text("As a challenge").click()
    expect(page.locator("code")).to_contain_text("challenge=1")
    student = visit(page.locator("code").inner_text().strip().removeprefix(f"{server.url}/"))
    expect(student.get_by_text("Challenge: find")).to_be_visible()
    expect(student.locator(".dl-remedy")).to_be_hidden()
    expect(card(student)).not_to_contain_text("more steps")
    enter(box(student), "0.4")
    expect(student.get_by_text("Challenge met")).to_be_visible()


def test_a_language_that_was_only_tried_leaves_no_trace(visit):
    page = visit("descent")
    for button, code in (("中文", "zh"), ("English", "en")):
        page.get_by_role("button", name=button).click()
        expect(page.locator("html")).to_have_attribute("lang", code)
    expect_link(page, lang=None)


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_the_projector(visit, size):
    page = visit("descent?present=1&hide=1", viewport={"width": size[0], "height": size[1]})
    player = page.locator(".dl-player").bounding_box()
    assert 0.8 * size[1] < player["height"] <= size[1] - player["y"]
    expect(page.get_by_role("textbox", name="Formula")).to_have_count(0)
    expect(page.locator(".dl-card strong")).to_be_hidden()
    for key in ("PageDown", "PageDown", "PageUp"):
        page.keyboard.press(key)
    expect(page.locator(".dl-arithmetic tbody")).to_have_text(re.compile(r"x₂ *= *6 *− *0.2 *× *12 *= *3.6"))
    page.get_by_role("button", name="Reveal").click()
    expect(page.locator(".dl-card strong")).to_be_visible()
    pinned = page.locator("[data-panel=losses] .dl-line").first.get_attribute("d")
    tool(page, "Pin this run").click()
    hold(page, 0.1)
    assert pinned in picture(page, "losses")


@pytest.mark.thorough
@pytest.mark.parametrize("path", ["", *LESSONS, "surfaces?race=1&lang=zh", "practice?seed=1"])
@pytest.mark.parametrize("options", [PHONE | {"color_scheme": "dark"}, {}], ids=["dark phone", "light laptop"])
def test_everyone_can_use_it(visit, path, options):
    page = visit(path, **options)
    settle(page)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    found = Axe().run(page, "[data-testid=stMain]").response["violations"]
    serious = [
        (each["id"], node["html"])
        for each in found
        if each["impact"] in ("serious", "critical")
        for node in each["nodes"]
    ]
    assert not serious


def test_touch_sets_the_start_and_the_verdict_is_announced(visit):
    page = visit("descent", **PHONE)
    page.touchscreen.tap(*spot(page, 0.25, 0.5))
    expect_link(page, start="-6")
    expect(page.locator(".dl-player > [role=status]")).to_contain_text("Loss: 36")


def test_take_aways(visit, tmp_path):
    page = visit("descent")
    unfold(page, "Table of steps")
    page.get_by_test_id("stDataFrame").scroll_into_view_if_needed()
    expect(page.locator("th", has_text="‖∇J‖")).to_be_attached()
    unfold(page, "Take it with you")
    rows = list(csv.DictReader(download(page, "Steps (CSV)").path().read_text("utf-8-sig").splitlines()))
    assert [row["x"] for row in rows[:2]] == ["10", "6"]
    printed = subprocess.check_output(
        [sys.executable, "-X", "utf8", download(page, "NumPy script").path()], encoding="utf-8"
    )
    assert rows[-1]["x"] in printed

    enter(box(page), "fast")
    expect(page.get_by_role("alert")).to_contain_text("fast")
    settle(page)
    download(page, "Animation (HTML)").save_as(tmp_path / "saved.html")
    saved = visit("saved.html", site=tmp_path.as_uri(), offline=True)
    expect(box(saved)).to_have_value("0.2")  # the run's rate, not the text that was refused
    hold(saved, 1)
    expect(card(saved)).to_contain_text("Diverged")
    saved.mouse.up()
    hold(saved, 0.2, "Start")
    expect(box(saved)).to_have_value("0.2")
    expect(card(saved)).to_contain_text("Converged")


def test_a_saved_animation_offers_no_drag_that_takes_a_server(visit, tmp_path):
    page = visit("surfaces")
    unfold(page, "Take it with you")
    download(page, "Animation (HTML)").save_as(tmp_path / "saved.html")
    saved = visit("saved.html", site=tmp_path.as_uri(), offline=True)
    expect(saved.locator("figcaption").first).to_have_text("The landscape")
