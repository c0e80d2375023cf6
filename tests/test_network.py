import numpy as np
import pytest
from samples import cases
from scipy.optimize import approx_fprime

import gd_core as gd

X = np.random.RandomState(0).uniform(-1, 1, (60, 2))
XOR = gd.Dataset(X, X[:, 0] * X[:, 1] > 0)


@pytest.mark.parametrize("case", cases("networks"))
def test_the_losses_are_pytorchs(case):
    net = gd.network_loss(gd.Dataset(case["x"], case["y"]), case["hidden"], case["activation"])
    losses = gd.descend(net, case["start"], case["rate"], 50).losses
    assert {step: losses[int(step)] for step in case["losses"]} == pytest.approx(case["losses"], rel=1e-8)


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
@pytest.mark.parametrize("hidden", [[], [1], [4, 3], [2, 8, 3]])
def test_the_gradient_by_differences_by_the_chain_rule_and_in_the_script(hidden, activation):
    net = gd.network_loss(XOR, hidden, activation)
    point = net.initial(seed=1)
    gradient = net.gradient(point)
    assert gradient == pytest.approx(approx_fprime(point, net.value, 1e-7), abs=1e-6)
    assert [net.chain(point, i).products.mean() for i in range(len(point))] == pytest.approx(gradient)
    assert net.gradient([[point, 0 * point]] * 3)[2, 0] == pytest.approx(gradient)
    script = {"np": np, "x": net.x, "y": net.y}
    exec("from __future__ import annotations\n" + net.source, script)
    assert script["dJ"](point) == pytest.approx(gradient, rel=1e-12)


@pytest.mark.parametrize("method", [{}, {"schedule": gd.Backtracking()}, {"optimizer": gd.Nesterov()}])
def test_the_recorded_losses_are_those_of_the_points(method):
    net = gd.network_loss(XOR, [3])
    for run in gd.descend_many(net, net.initial(1), [0.1, 3], 300, **method):
        assert run.losses == pytest.approx(net.J(run.points), rel=1e-13)


def test_the_parts_make_up_the_prediction():
    net = gd.network_loss(gd.Dataset(X * 100 + 7, XOR.y), [3], standardise=True)
    point = net.initial(2)
    (w1, b1), (w2, b2) = net.layers(point)
    hidden = np.tanh((X - X.mean(axis=0)) / X.std(axis=0) @ w1.T + b1)
    assert net.activations(point, net.data.x)[0] == pytest.approx(hidden.T)
    assert net.predict(point, net.data.x) == pytest.approx(1 / (1 + np.exp(-hidden @ w2[0] - b2)))
    assert point[net.places.index((0, 2, 1))] == w1[2, 1]


def test_xor_needs_a_hidden_layer_and_unequal_weights():
    def share_right(hidden, scale):
        net = gd.network_loss(XOR, hidden)
        return np.divide(*net.correct(gd.descend(net, scale * net.initial(1), 1, 600).points[-1]))

    assert share_right([6], 1) > 0.95
    assert share_right([], 1) < 0.75
    assert share_right([6], 0) == max(XOR.y.mean(), 1 - XOR.y.mean())


@pytest.mark.parametrize(("hidden", "activation"), [([9], "tanh"), ([2] * 4, "tanh"), ([0], "relu"), ([2], "cos")])
def test_limits_are_named(hidden, activation):
    with pytest.raises(gd.InputError, match=r"3 hidden layers|tanh, relu, sigmoid"):
        gd.network_loss(XOR, hidden, activation)
