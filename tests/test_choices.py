"""What the user set stays until they change it; what the app chose goes with the loss that it was chosen for."""

import pytest

import gd_core as gd
from gd_ui.lessons import LESSONS
from gd_ui.settings.choices import Choices
from gd_ui.settings.values import link_from

HOUSES = "2104,400;1600,330;2400,369;1416,232;3000,540"


def choices(path, example=None):
    made = Choices(LESSONS[path])
    queries = [each.query for each in LESSONS[path].examples if each.name == example]
    made.load(link_from(queries[0] if example else LESSONS[path].opening))
    return made


def run(chosen):
    trial = chosen.experiment.trial
    return trial.descend(trial.starts, trial.rate)[0]


def test_a_typed_start_and_rate_outlast_a_mended_formula():
    mine = choices("descent")
    for change in ({"start": "7"}, {"rate": "0.037"}, {"f": "x^2+sinn(x)"}, {"f": "x^2+sin(x)"}):
        mine.change(change)
    assert (mine.link["f"], mine.link["start"], mine.link["rate"]) == ("x^2+sin(x)", "7", "0.037")
    assert not mine.problems


def test_so_do_those_typed_into_a_link():
    mine = choices("descent")
    mine.open({"f": "x^2+sinn(x)", "start": "70", "rate": "0.037"})
    mine.change({"f": "x^2+sin(x)"})
    assert (mine.link["start"], mine.link["rate"]) == ("70", "0.037")
    assert mine.experiment.window[0][1] > 70


def test_a_new_formula_gets_what_suits_it_in_place_of_an_examples_settings():
    mine = choices("descent", "A lucky start")
    mine.change({"f": "1000(x-500)^2"})
    e = mine.experiment
    assert (e.steps, e.tolerance) == (30, 0)
    assert e.window[0][0] < 500 < e.start[0] < e.window[0][1] < 600
    assert run(mine).outcome == "converged"


def test_a_start_waits_while_the_formula_has_another_number_of_variables():
    mine = choices("descent")
    for change in ({"start": "7"}, {"f": "x^2+y^2"}):
        mine.change(change)
    assert len(mine.experiment.start) == 2
    assert not mine.problems
    mine.change({"f": "x^4"})
    assert mine.link["start"] == "7"


def test_each_scaling_has_its_own_rate():
    mine = choices("logistic_valley")
    mine.change({"model": "linear", "data": HOUSES})
    mine.change({"rate": "1e-7"})
    raw = run(mine)
    mine.change({"standardise": "1"})
    assert run(mine).outcome == "converged"
    assert run(mine).losses[-1] < raw.losses[-1]
    mine.change({"standardise": "0"})
    assert mine.link["rate"] == "1e-7"


def test_an_examples_batch_goes_with_its_data_and_a_typed_one_stays_in_view():
    mine = choices("logistic_valley", "Mini-batch noise")
    assert "2" in " ".join(mine.experiment.method_in_words())
    mine.change({"data": "1,0;2,1;3,0;4,1"})
    assert mine.experiment.batch == 0
    mine.change({"batch": "3"})
    mine.change({"data": "1,0;2,1;3,0;5,1"})
    assert "3" in " ".join(mine.experiment.method_in_words())


@pytest.mark.parametrize("change", [{"race": "1"}, {"rate": "0.3"}, {"optimizer": "adam"}, {"f": "x^2+y^2"}])
def test_a_redo_goes_with_the_run_that_it_was_for(change):
    mine = choices("surfaces")
    mine.change({"redo": "5,0.01"})
    assert isinstance(run(mine).plan.schedule, gd.Redo)
    mine.change(change)
    assert "redo" not in mine.link


@pytest.mark.parametrize(
    ("path", "changes"),
    [
        ("descent", {"f": "x^2 +"}),
        ("descent", {"f": ""}),
        ("descent", {"rate": "0"}),
        ("local_minima", {"count": "201"}),
        ("logistic_valley", {"data": HOUSES}),
    ],
)
def test_a_refused_change_keeps_the_experiment_and_the_text(path, changes):
    mine = choices(path)
    before = dict(mine.link)
    mine.change(changes)
    assert mine.link == before
    assert {name: problem.text for name, problem in mine.problems.items()} == changes


def test_a_model_that_does_not_suit_the_table_is_refused_and_the_table_stays():
    mine = choices("logistic_valley")
    mine.change({"model": "linear", "data": HOUSES})
    mine.change({"model": "logistic"})
    assert (mine.link["model"], mine.link["data"]) == ("linear", HOUSES)
    assert "two values" in str(mine.problems["model"].error)


def test_refused_text_outlasts_other_changes():
    mine = choices("local_minima")
    mine.change({"starts": "1; 2; o.5", "rate": "0.04"})
    assert mine.link["rate"] == "0.04"
    mine.change({"rate": "0.03"})
    assert mine.problems["starts"].text == "1; 2; o.5"


def test_as_many_more_starts_as_the_label_promises():
    mine = choices("local_minima")
    mine.change({"count": "200"})
    assert len(mine.experiment.trial.starts) == 202


def test_typed_steps_that_a_costlier_view_cannot_afford_are_lowered_with_a_message():
    mine = choices("surfaces")
    mine.change({"steps": "30000"})
    mine.change({"race": "1"})
    assert mine.experiment.race
    assert mine.problems["steps"].text == "30000"
