import json
from pathlib import Path

import numpy as np

import gd_core as gd

ROOT = Path(__file__).parents[1]
EXAM = gd.Dataset(np.array([2, 7, 4, 1, 5, 4.5]), np.array([0.0, 1, 1, 0, 1, 0]))
SHARP = "x^2+4log(cosh(2x))"


def cases(name):
    return json.loads((ROOT / "tests" / "cases" / f"{name}.json").read_text(encoding="utf-8"))["cases"]


def run_case(case):
    return gd.descend(gd.parse(case["formula"]), case["start"], case["rate"], case["steps"], case.get("tolerance"))
