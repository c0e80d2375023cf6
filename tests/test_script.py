"""The exported NumPy script, run as a program."""

import ast
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from samples import EXAM

import gd_core as gd
from gd_core.optimizers import OPTIMIZERS
from gd_ui.export.script import script

BANANA = gd.parse("(1-x)^2+10(y-x^2)^2")
SCHEDULES = [
    gd.Schedule(), gd.StepDecay(3), gd.ExponentialDecay(), gd.FractionalDecay(), gd.Cosine(12, 2), gd.Redo(3, 0.002),
    gd.BoldDriver(), gd.Backtracking(0.2, 0.7), gd.ExactSearch(),
]  # fmt: skip
INPUTS = np.random.RandomState(0).randn(12, 2)
TABLE = gd.Dataset(INPUTS, (INPUTS.prod(axis=1) > 0).astype(float))
LOSSES = {
    "helpers": gd.parse("log(1+e^x)+sigmoid(900y)+|x|+y^2+log(x+9)"),
    "one variable": gd.parse("θ^4+θ^2"),
    "noise": BANANA.with_noise(0.5, 7),
    "mini-batches": gd.logistic_loss(EXAM).in_batches(4, 5),
    "summed": gd.squared_loss(EXAM, standardise=True, summed=True),
    "ridge and both noises": gd.logistic_loss(TABLE, True, degree=2, ridge=0.3).in_batches(5, 1).with_noise(0.1, 2),
    "network": gd.network_loss(TABLE, hidden=[3, 2]).in_batches(5, 1),
}


def assert_repeats(run, capsys):
    assert "gd_core" not in script(run)
    with np.errstate():
        exec(script(run), {})
    point, value = (json.loads(line.partition("=")[2]) for line in capsys.readouterr().out.splitlines())
    assert [*point, value] == pytest.approx([*run.points[-1], run.losses[-1]], rel=1e-7, abs=1e-9)


def start_of(f):
    return np.cos(np.arange(len(f.variables)) + 2.0)


@pytest.mark.parametrize("kind", OPTIMIZERS)
def test_every_optimizer_with_every_schedule(kind, capsys):
    for schedule in SCHEDULES:
        assert_repeats(gd.descend(BANANA, [-1.2, -1], 0.01, 8, optimizer=kind(), schedule=schedule), capsys)


@pytest.mark.parametrize("name", LOSSES)
def test_every_kind_of_loss(name, capsys):
    f = LOSSES[name]
    for method in ({}, {"optimizer": gd.NAdam(beta1=0.5)}, {"optimizer": gd.BFGS(), "schedule": gd.Backtracking()}):
        assert_repeats(gd.descend(f, start_of(f), 0.05, 9, 0.01, **method), capsys)


def test_newton_on_a_table_of_large_numbers(capsys):
    f = gd.logistic_loss(gd.Dataset(EXAM.x * 1e6, EXAM.y), ridge=0.1)
    assert_repeats(gd.descend(f, [0, 0], 1, 3, optimizer=gd.Newton()), capsys)


@pytest.mark.parametrize("name", LOSSES)
def test_plain_descent_is_a_plain_loop(name):
    code = script(gd.descend(LOSSES[name], start_of(LOSSES[name]), 0.05, 9, schedule=gd.Cosine(9)))
    nodes = list(ast.walk(ast.parse(code)))
    assert not any(isinstance(node, ast.ClassDef | ast.Yield | ast.ImportFrom) for node in nodes)


def test_the_simplest_loop_has_five_lines():
    loop = "θ = np.array([1.0, 2.0])\nα = 0.01\nfor k in range(7):\n    g = dJ(θ)\n    θ = θ - α * g\n"
    assert loop in script(gd.descend(BANANA, [1, 2], 0.01, 7))


@pytest.mark.parametrize("title", ["B：太大 α", 'a"""\nprint(1)\n"""', "C:\\new\\N{x}\\", "\r# coding: utf-7\0", '"'])
def test_the_title_stays_text(title):
    run = gd.descend(BANANA, [1, 2], 0.01, 7)
    titled, bare = (ast.parse(script(run, each).encode()) for each in (title, ""))
    assert " ".join(title.replace("\0", "").split()) in ast.get_docstring(titled)
    assert list(map(ast.dump, titled.body[1:])) == list(map(ast.dump, bare.body[1:]))


def test_it_prints_on_a_windows_console(tmp_path):
    (tmp_path / "run.py").write_text(script(gd.descend(gd.parse("θ^2"), [1], 0.25, 2), "θ²"), encoding="utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([sys.executable, "run.py"], cwd=tmp_path, env=environment)
    assert printed.splitlines() == [b"theta = [0.25]", b"J = 0.0625"]
