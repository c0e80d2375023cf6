import re

import numpy as np
from hands import PHONE, box, card, choose, enter, expect_link, frame, link, settle, unfold
from playwright.sync_api import expect
from samples import ROOT


def upload(page, text, name="table.csv"):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text})


def edit(page, row, column, text):
    grid, cell = page.get_by_test_id("stDataFrame"), {"x": {"x": 150, "y": 500}[column], "y": 15 + 35 * row}
    grid.hover(position=cell)
    frame(page)  # the grid ignores a click that arrives together with the pointer
    if text:
        grid.dblclick(position=cell, delay=60)  # the first click takes the focus a frame later
        page.locator("#portal input").fill(text)
    else:
        grid.click(position=cell)
        expect(grid.locator(":focus")).to_be_attached()
    page.keyboard.press("Enter" if text else "Delete")
    page.wait_for_timeout(400)  # it gathers edits for a moment before it sends them
    settle(page)


def test_a_file_from_a_chinese_excel(visit):
    page = visit("logistic_valley?data=1,0;2,0;3,1")
    expect(page.locator(".st-key-remark")).to_contain_text("one threshold separates the classes")
    unfold(page, "Your own data")
    upload(page, (ROOT / "tests/cases/datasets/excel_china.csv").read_bytes())
    expect(card(page)).to_contain_text("minimum at (−6.189, 1.529)")
    expect_link(page, data="2,0;7,1;4,1;1,0;5,1;4.5,0")
    choose(page, "Label that counts as 1", "否")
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
    for first_x in ("3", "2.5"):
        edit(page, 1, "x", first_x)
        expect_link(page, data=f"{first_x},0;7,1;4,1;1,0;5,1;4.5,0", rate="0.8")
    expect(card(page)).not_to_contain_text("−6.189")


def test_a_large_table_converges_outlives_a_reload_and_stays_with_its_visitor(visit, server):
    x = np.random.RandomState(0).uniform(1e5, 9e5, 3000).round()
    rows = "".join(f"{price:.0f},{3 + price / 1e5 + (-1) ** i}\n" for i, price in enumerate(x))
    page = visit("logistic_valley")
    page.get_by_text("Mini-batch noise").click()
    expect_link(page, batch="2")
    unfold(page, "Your own data")
    upload(page, f"price,rooms\n{rows}".encode())
    expect_link(page, data="file", model="linear", standardise="1", batch=None)
    expect(page.get_by_text("too large for a link")).to_be_visible()
    page.get_by_role("radio", name="Logistic regression").click()
    expect(page.get_by_role("alert")).to_contain_text("two values")
    settle(page)
    page.reload()
    expect(card(page)).to_contain_text(re.compile(r"Converged.*rooms = [23]\.\d+ \+ .* × price", re.DOTALL))

    other = visit(page.url.removeprefix(f"{server.url}/"))
    expect(other.get_by_role("alert")).to_contain_text("Upload its file again")


def test_several_columns_keep_their_names_and_rows_left_out_are_reported(visit):
    page = visit("regression")
    page.get_by_label("Data", exact=True).click()
    page.get_by_role("option", name="Your own table").click()
    field = page.get_by_label("Or paste")
    expect(field).to_be_in_viewport()
    rows = "2104,3,400\n1600,3,330\n2400,,369\n1416,2,232\n3000,4,540\n1985,4,300\nTotal,16,2171"
    field.fill(f"<b>area</b>,**rooms**,price\n{rows}")
    field.blur()
    expect_link(page, names="<b>area</b>;**rooms**;price", standardise="1", degree="1", holdout="0")
    editor = page.locator(".st-key-data_editor")
    for line in ("Read 5 rows: <b>area</b>, **rooms** → price.", "“**rooms**” has no value: row 4.", "a note: row 8."):
        expect(editor).to_contain_text(line)
    expect(card(page)).to_contain_text(re.compile(r"Converged.*× <b>area</b> .* × \*\*rooms\*\*", re.DOTALL))
    expect(page.locator("[data-panel=weights]")).to_contain_text("b>area")
    expect(page.locator(".st-key-remark")).to_contain_text("standardised")

    editor.get_by_role("button", name="Remove **rooms**").click()
    expect_link(page, names="<b>area</b>;price")
    expect(editor).to_contain_text("Read 6 rows")
    enter(box(page), "0.25")
    expect_link(page, rate="0.25")
    own = link(page)
    choose(page, "Data", "Cakes: a curved boundary (made up)")
    expect_link(page, data="cakes", model="logistic", degree="2", rate="0.25")
    choose(page, "Data", "Your own table")
    expect_link(page, **own)


def test_on_a_phone_the_grids_toolbar_covers_no_control(visit):
    page = visit("logistic_valley", **PHONE)
    unfold(page, "Your own data")
    page.get_by_test_id("stDataFrame").tap(position={"x": 100, "y": 50})
    toolbar = page.locator(".st-key-data_editor").get_by_test_id("stElementToolbar").bounding_box()
    for control in (page.get_by_role("radio", name="Linear regression"), page.get_by_label("Or paste")):
        area = control.bounding_box()
        assert area["y"] + area["height"] <= toolbar["y"]


def test_unfinished_edits_outlive_a_change_of_language_and_their_error_goes_with_them(visit):
    page = visit("logistic_valley")
    unfold(page, "Your own data")
    edit(page, 1, "x", "")
    expect(page.get_by_role("alert")).to_contain_text("empty")
    edit(page, 2, "x", "8")
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_role("alert")).to_contain_text("空")
    settle(page)
    edit(page, 1, "x", "3")
    expect_link(page, data="3,0;8,1;4,1;1,0;5,1;4.5,0")
    edit(page, 1, "x", "")
    expect(page.get_by_role("alert")).to_contain_text("空")
    page.go_back()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_an_edit_that_changes_the_model_gets_a_rate_of_its_own(visit):
    page = visit("logistic_valley")
    unfold(page, "Your own data")
    edit(page, 1, "y", "2")
    edit(page, 2, "y", "3")
    expect_link(page, model="linear")
    expect(card(page)).to_contain_text("Converged")


def test_a_second_file_is_read_by_its_own_columns(visit):
    page = visit("logistic_valley")
    unfold(page, "Your own data")
    upload(page, b"a,b\n1,0\n2,1\n3,0\n4,1")
    expect_link(page, data="1,0;2,1;3,0;4,1")
    page.get_by_role("switch", name="Standardise").click()
    expect_link(page, standardise="1")
    upload(page, b"a,b,c\n1,5,0\n2,7,1\n3,8,0\n4,9,1", "second.csv")
    expect(page.get_by_label("Column for y")).to_have_value("c")
    expect_link(page, data="5,0;7,1;8,0;9,1", model="logistic", standardise="1")
    expect(card(page)).to_contain_text("Converged")


def test_a_refused_edit_is_tried_again_with_the_other_model_and_the_file_can_be_had_back(visit):
    page = visit("logistic_valley")
    unfold(page, "Your own data")
    upload(page, b"a,b\n1,0\n2,1\n3,0\n4,1")
    expect_link(page, data="1,0;2,1;3,0;4,1")
    settle(page)
    edit(page, 1, "y", "2")
    expect(page.get_by_role("alert")).to_contain_text("two values")
    page.get_by_role("radio", name="Linear regression").click()
    expect_link(page, data="1,2;2,1;3,0;4,1", model="linear")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.get_by_label("Column for x")).to_have_count(0)
    page.get_by_role("button", name="Back to this table").click()
    expect_link(page, data="1,0;2,1;3,0;4,1")


def test_the_chosen_label_outlives_another_x_and_is_not_shown_beside_other_data(visit):
    page = visit("logistic_valley")
    unfold(page, "Your own data")
    upload(page, b"a,b,c\n5,4,no\n2,3,yes\n3,7,no\n4,1,yes")
    expect_link(page, data="5,0;2,1;3,0;4,1")
    choose(page, "Label that counts as 1", "no")
    expect_link(page, data="5,1;2,0;3,1;4,0")
    choose(page, "Column for x", "b")
    expect_link(page, data="4,1;3,0;7,1;1,0")
    settle(page)
    page.go_back()
    expect(page.get_by_role("button", name="Back to this table")).to_be_visible()
    expect(page.get_by_label("Column for x")).to_have_count(0)


def test_the_header_follows_a_change_of_language_that_comes_with_a_paste(visit):
    page = visit("logistic_valley")
    unfold(page, "Your own data")
    page.get_by_label("Or paste").fill("1,0\n2,1\n3,0")
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_role("link", name="课程")).to_be_visible()
    expect_link(page, data="1,0;2,1;3,0", lang="zh")


def test_an_emptied_table_can_be_filled_again_or_restored(visit):
    page = visit("logistic_valley")
    unfold(page, "Your own data")
    grid = page.get_by_test_id("stDataFrame")
    grid.hover(position={"x": 16, "y": 17})
    frame(page)
    grid.click(position={"x": 16, "y": 17})
    grid.get_by_role("button", name="Delete row").click()
    expect(page.get_by_role("alert")).to_contain_text("two rows")
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_role("alert")).to_contain_text("两行")
    settle(page)
    edit(page, 1, "x", "1.5")
    expect(grid.locator("td", has_text="1.5")).to_be_attached()
    page.get_by_role("button", name="六").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(grid.locator("td", has_text="4.5")).to_be_attached()
