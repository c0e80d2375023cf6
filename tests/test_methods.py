import numpy as np
import pytest
from samples import cases

import gd_core as gd


@pytest.mark.parametrize("case", cases("methods"), ids=lambda case: case["optimizer"] + case.get("schedule", ""))
def test_methods_give_the_known_points(case):
    optimizer, schedule = getattr(gd, case["optimizer"])(), getattr(gd, case.get("schedule", "Schedule"))()
    steps = max(map(int, case["points"]))
    run = gd.descend(
        gd.parse(case["formula"]), case["start"], case["rate"], steps, optimizer=optimizer, schedule=schedule
    )
    for step, point in case["points"].items():
        assert run.points[int(step)] == pytest.approx(np.array(point), abs=1e-6)
