"""Every piece of advice, sentence or button, is followed as a student would, and must help."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import EXAM, SHARP

import gd_core as gd
from gd_core.explore.advice import EVERYTHING, Adviser
from gd_core.explore.remedy import remedy
from gd_core.explore.rounding import log_stops
from gd_core.explore.tables import suited_rate
from gd_core.runs import record
from gd_ui.text.verdicts import WORDS, action, brief_card, full_card

HOUSES = gd.Dataset(np.array([2104.0, 1600, 2400, 1416, 3000]), np.array([400.0, 330, 369, 232, 540]))
FORMULAS = [SHARP, "x^2", "x^4-3x^3+2", "x^3-3x", "x^4", "|x|", "x^2+|x|", "x log(x)", "sin(x)", "1-e^(-x^2)", "e^x"]
FORMULAS += ["x^2+100y^2", "(1-x)^2+100(y-x^2)^2", "x^2-y^2", "(x^2+y-11)^2+(x+y^2-7)^2", "|x|+y^2"]
LOSSES = [*map(gd.parse, FORMULAS), gd.parse("x^2+4y^2").with_noise(1), gd.squared_loss(HOUSES), gd.logistic_loss(EXAM)]
LOSSES += [gd.squared_loss(HOUSES).in_batches(2), gd.logistic_loss(EXAM, standardise=True).in_batches(2)]
METHODS = [{}] * 5 + [{"optimizer": each()} for each in (gd.Momentum, gd.Adam, gd.RMSProp, gd.Newton, gd.Lion, gd.BFGS)]
METHODS += [{"schedule": each()} for each in (gd.Backtracking, gd.StepDecay, gd.BoldDriver)]


def again(run, f=None, start=None, rate=None, **plan):
    start = run.points[0] if start is None else start
    return gd.Batch(record(f or run.f, start, rate or run.rate, replace(run.plan, **plan)))[0]


def standardised(run):
    twin = run.f.standardised
    return again(run, twin, np.zeros(len(twin.variables)), suited_rate(twin))


def helps(after, before):
    """It converges, or no longer breaks down, or its last steps are lower."""
    if after.outcome in ("converged", "diverged"):
        return after.outcome == "converged"
    if before.outcome in ("diverged", "undefined"):
        return after.outcome != "undefined"
    return any(after.losses[-last:].max() < before.losses[-last:].max() for last in (1, max(2, before.steps // 10)))


def follow_sentence(sentence, run):
    """Whether doing what it says bears it out."""
    if named := re.search(r"(?:of|:) ([\d.e−]+) (converges|does better)", sentence):
        after = again(run, rate=float(named[1].replace("−", "-")))
        assert "too small" not in sentence or after.rate > run.rate
        assert "too large" not in sentence or after.rate < run.rate
        return (after.outcome == "converged") == (named[2] == "converges") and helps(after, run)
    if "lower it" in sentence:
        return any(helps(again(run, rate=run.rate / 2**k), run) for k in (1, 2, 3, 5, 8, 12, 20, 30))
    if "redo them" in sentence:
        return any(helps(again(run, schedule=gd.Redo(run.steps // 2, run.rate / k)), run) for k in (2, 3, 10))
    if "more steps" in sentence:
        return helps(again(run, steps=4 * run.plan.steps), run)
    if "Standardise" in sentence:
        return helps(standardised(run), run) or standardised(run).verdict.reason is gd.Reason.NOISY
    assert sentence == "Start somewhere else."
    centre = run.points[0] if run.verdict.minimum is None else run.verdict.minimum
    others = (again(run, start=centre + shift) for shift in (0.01, 0.1, -0.3, 1, 4))
    return any(len(other.losses) and other.outcome != "stuck" for other in others)


def follow_button(button, run):
    changes = {name: [float(x) for x in text.split(",")] for name, text in button["changes"].items()}
    if "standardise" in changes:
        return standardised(run)
    if "redo" in changes:
        return again(run, schedule=gd.Redo(int(changes["redo"][0]), changes["redo"][1]))
    steps = int(changes.get("steps", [run.plan.steps])[0])
    return again(run, start=changes.get("start"), rate=changes.get("rate", [None])[0], steps=steps)


@settings(max_examples=50)
@given(
    f=st.sampled_from(LOSSES),
    method=st.sampled_from(METHODS),
    seed=st.integers(0, 1000),
    steps=st.sampled_from([12, 40]),
    offered=st.sampled_from([EVERYTHING, EVERYTHING, {"rate"}]),
)
def test_following_any_advice_helps(f, method, seed, steps, offered):
    check_advice(f, method, seed, steps, offered)


def check_advice(f, method, seed, steps, offered):
    dice, size = np.random.default_rng(seed), len(f.variables)
    start = np.zeros(size) if f.convex else dice.uniform(-2, 3, size).round(1)
    middle = suited_rate(f) if f.convex else 0.1
    sweep = gd.descend_many(f, start, log_stops(middle / 300, middle * 50, (1, 2, 5)), steps, **method)
    for run in (sweep[i] for i in dice.choice(len(sweep), 2, replace=False)):
        for adviser in Adviser(sweep, offered), Adviser(None, offered):
            if sentence := full_card(run, adviser).advice:
                assert follow_sentence(sentence, run), (sentence, run.rate, run.verdict.reason)
                assert offered == EVERYTHING or "rate" in sentence
        if cure := remedy(run, sweep, dice.uniform(-3, 3, (4, size)).round(), offered):
            button = action(cure, run, "rate", "redo")
            after = follow_button(button, run)
            assert set(button["changes"]) <= offered
            assert (after.outcome == "converged") == button["cures"] == ("closer" not in button["label"])
            assert helps(after, run) or after.verdict.reason is gd.Reason.NOISY, (button, run.rate)


def test_every_reason_has_words():
    assert set(WORDS) == set(gd.Reason)


def test_scale_is_named_and_batches_are_not_blamed():
    f = gd.squared_loss(HOUSES).in_batches(2)
    card = full_card(gd.descend(f, [0, 0], suited_rate(f) / 2, 300))
    assert "scale of the inputs" in card.text
    assert card.advice.startswith("Standardise")


def test_a_vanishing_loss_reads_as_about_zero():
    assert full_card(gd.descend(gd.parse("x^2"), [10], 0.4, 50)).text.endswith("minimum at 0. Loss: 100 → ≈ 0.")


def test_a_network_is_told_by_its_rows():
    net = gd.network_loss(gd.Dataset(np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]]), np.array([0.0, 1, 1, 0])), [6])
    text = full_card(gd.descend(net, net.initial(seed=1), 1, 300)).text
    assert "4 of 4 rows" in text
    assert "minimum" not in text


def test_the_scoreboard_shows_the_number_that_it_ranks_by():
    runs = gd.descend_many(gd.parse("x^2+10y^2"), [-4, 2], log_stops(1e-5, 1), 25, optimizer=gd.Momentum())
    cards = sorted((brief_card(run) for run in runs if run.outcome in ("slow", "oscillating")), key=lambda c: c.score)
    shown = [float(re.search(r"([\d.e−]+),", card.text)[1].replace("−", "-")) for card in cards]
    assert {card.tone for card in cards} == {"slow", "oscillating"}
    assert shown == sorted(shown)


@pytest.mark.parametrize("formula", ["x^2+1e308", "1e308x^2", "-1e308-x^2", "log(-1-x^2)"])
def test_scores_are_finite(formula):
    for optimizer in gd.Plain(), gd.Adam():
        runs = gd.descend_many(gd.parse(formula), [2], [1e-3, 1, 1e3], 20, optimizer=optimizer)
        assert all(np.isfinite(brief_card(run).score) for run in runs)
