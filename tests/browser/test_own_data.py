import re

import numpy as np
from hands import card, expect_link, frame, link, settle, unfold
from playwright.sync_api import expect
from samples import ROOT


def upload(page, text, name="table.csv"):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text})


def test_a_file_from_a_chinese_excel(visit):
    page = visit("logistic_valley?data=1,0;2,0;3,1")
    expect(page.locator(".st-key-remark")).to_contain_text("one threshold separates the classes")
    unfold(page, "Your own data")
    upload(page, (ROOT / "tests/cases/datasets/excel_china.csv").read_bytes())
    expect(card(page)).to_contain_text("minimum at (−6.189, 1.529)")
    expect_link(page, data="2,0;7,1;4,1;1,0;5,1;4.5,0")
    labels = page.get_by_label("Label that counts as 1")
    labels.scroll_into_view_if_needed()
    page.wait_for_timeout(500)  # scrolling closes an open list
    labels.click()
    page.get_by_role("option", name="否").click()
    expect(card(page)).to_contain_text("minimum at (6.189, −1.529)")


def test_a_bad_cell_is_named_and_the_text_stays(visit):
    page = visit("logistic_valley")
    unfold(page, "Your own data")
    field, text = page.get_by_label("Or paste"), "hours\tpassed\n1\t0\ntwo\t1\n3\t1\n4\t0"
    field.fill(text)
    field.blur()
    expect(page.get_by_role("alert")).to_contain_text(re.compile("Row 3, column “hours”"))
    expect(field).to_have_value(text)
    expect(card(page)).to_contain_text("minimum at (−6.189, 1.529)")


def test_editing_a_point_moves_the_minimum(visit):
    page = visit("logistic_valley")
    unfold(page, "Your own data")
    grid, first_cell = page.get_by_test_id("stDataFrame"), {"x": 150, "y": 50}
    for first_x in ("3", "2.5"):
        grid.hover(position=first_cell)
        frame(page)  # the grid ignores a click that arrives together with the pointer
        grid.dblclick(position=first_cell)
        page.locator("#portal input").fill(first_x)
        page.keyboard.press("Enter")
        expect_link(page, data=f"{first_x},0;7,1;4,1;1,0;5,1;4.5,0", rate="0.8")
    expect(card(page)).not_to_contain_text("−6.189")


def test_a_large_table_stays_with_its_visitor(visit, server):
    x = np.random.RandomState(0).uniform(1e5, 9e5, 10_000).round()
    rows = "".join(f"{price:.0f},{3 + price / 1e5 + (-1) ** i}\n" for i, price in enumerate(x))
    page = visit("logistic_valley")
    unfold(page, "Your own data")
    upload(page, f"price,rooms\n{rows}".encode())
    expect_link(page, data="file", model="linear")
    expect(page.get_by_text("too large for a link")).to_be_visible()
    assert float(link(page)["rate"]) < 1e-10
    page.get_by_role("radio", name="Logistic regression").click()
    expect(page.get_by_role("alert")).to_contain_text("two values")
    settle(page)
    assert link(page)["data"] == "file"

    other = visit(page.url.removeprefix(f"{server.url}/"))
    expect(other.get_by_role("alert")).to_contain_text("Upload its file again")
