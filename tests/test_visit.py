"""The three parts of a visit: its address bar, its connection to the player, and its experiments."""

import json
from unittest.mock import Mock

import numpy as np
import pytest
from test_links import opened

import gd_core as gd
from gd_ui.app import jobs
from gd_ui.app.address import AddressBar
from gd_ui.app.connection import Connection
from gd_ui.app.experiments import Experiments
from gd_ui.lessons import LESSONS
from gd_ui.settings import tables

A, B = {"rate": "0.1"}, {"rate": "0.2"}


def test_only_an_address_that_we_did_not_write_is_a_link_to_follow():
    bar = AddressBar()
    assert bar.follow("descent", A)
    bar.write(B, A, Mock())
    assert not bar.follow("descent", B)
    bar.acted = True
    assert not bar.follow("descent", A)  # a control's request, with a copy that is behind
    assert bar.follow("descent", A)  # the Back button


def test_an_address_that_the_back_button_came_to_is_not_rewritten():
    bar, send = AddressBar("descent", B), Mock()
    bar.follow("descent", A)
    bar.write(A | {"steps": "30"}, A, send)
    bar.write(A | {"steps": "30"}, A, send)
    send.assert_not_called()


def test_a_new_page_is_written_to_once_the_browser_is_there():
    bar, send = AddressBar("descent", A), Mock()
    assert not bar.follow("surfaces", A)
    bar.write(B, A, send)
    send.assert_not_called()
    bar.follow("surfaces", A)
    bar.write(B, A, send)
    send.assert_called_once_with(B)


def test_an_address_that_a_stopped_rerun_did_not_write_is_written_by_the_next():
    bar, send = AddressBar(), Mock(side_effect=[InterruptedError, None])
    with pytest.raises(InterruptedError):
        bar.write(A, {}, send)
    bar.write(A, {}, send)
    assert send.call_count == 2


def test_an_edit_that_arrives_twice_or_late_is_ignored():
    connection = Connection()
    edits = [{"serial": 2, "changes": A}, {"serial": 2, "changes": A}, {"serial": 1, "changes": B}, {"serial": "x"}]
    assert [connection.receive(edit) for edit in edits] == [A, {}, {}, {}]


def test_a_player_that_lost_parts_is_sent_all_again():
    connection = Connection(parts={"a"})
    connection.receive({"resend": True})
    assert not connection.parts


def test_whose_a_value_is_outlasts_a_reload():
    before, after = Experiments(), Experiments()
    before["descent"].load({"f": "x^2"})
    before["descent"].change({"start": "7"})
    after.restore(json.loads(json.dumps(before.to_keep("descent"))))
    assert after.link("descent") == before.link("descent")
    after["descent"].change({"f": "1000x^2"})
    assert after["descent"].link["start"] == "7"
    assert float(after["descent"].link["rate"]) < 0.001


def test_a_link_wins_over_what_the_tab_kept():
    experiments = Experiments()
    experiments["descent"].open({"f": "x^2", "start": "10"})
    experiments.restore({"descent": {"link": {"f": "x^4"}, "own": []}})
    assert experiments.link("descent")["f"] == "x^2"


def test_a_large_table_comes_back_exactly():
    table, experiments = gd.Dataset(np.arange(100) / 7, np.arange(100) % 2, "age", "ill"), Experiments()
    experiments.restore({"logistic_valley table": tables.spelt(table)})
    back = experiments["logistic_valley"].table
    assert (back.x.tolist(), back.y.tolist(), back.x_name) == (table.x.tolist(), table.y.tolist(), "age")


@pytest.mark.parametrize(
    "kept", [{"descent": 3}, {"descent": {"link": []}}, {"logistic_valley table": {"data": "a", "names": ""}}]
)
def test_what_was_damaged_in_the_tab_is_passed_over(kept):
    experiments = Experiments()
    experiments.restore(kept)
    assert experiments.link("descent")["f"] == "x^2"
    assert experiments["logistic_valley"].table is None


@pytest.mark.parametrize(
    "url", ["descent?start=10&rate=0.2&steps=10", "surfaces?race=1&rate=0.1", "logistic_valley?rate=0.8"]
)
def test_a_shared_challenge_is_not_won_yet(url):
    e = opened(url)
    challenge = LESSONS[e.path](jobs.as_challenge(e))
    (runner,) = challenge.scene().runners
    assert challenge.challenge
    assert runner.trial.descend(runner.trial.starts, runner.trial.rate)[0].outcome != "converged"


def test_no_challenge_is_made_where_no_rate_wins():
    assert jobs.as_challenge(opened("descent?f=e^x")) is None
