"""Regression and the network, called directly. PyTorch is measured beside them if it is installed."""

import io
from importlib.util import find_spec

import numpy as np
from bench_engine import ms, peak_mb

import gd_core as gd


def rings(rows):
    x = np.random.RandomState(0).uniform(-1, 1, (rows, 2))
    return gd.Dataset(x, np.hypot(*x.T) < 0.7)


def with_pytorch(net, start, rates, steps):
    """The ordinary way: train at each rate in turn. Returns the last losses."""
    import torch
    from torch import nn

    x, y, last = torch.tensor(net.x), torch.tensor(net.y)[:, None], []
    for rate in rates:
        layers = [nn.Linear(inputs, units) for inputs, units in zip(net.sizes, net.sizes[1:], strict=False)]
        model = nn.Sequential(*[part for layer in layers for part in (layer, nn.Tanh())][:-1]).double()
        nn.utils.vector_to_parameters(torch.tensor(start), model.parameters())
        optimizer, losses = torch.optim.SGD(model.parameters(), lr=rate), []
        for _ in range(steps):
            optimizer.zero_grad()
            loss = nn.functional.binary_cross_entropy_with_logits(model(x), y)
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        last.append(losses[-1])
    return last


def network(rows, hidden, runs, steps):
    net, rates = gd.network_loss(rings(rows), hidden), np.geomspace(0.01, 10, runs)
    start = net.initial(seed=1)

    def ours():
        return gd.descend_many(net, start, rates, steps)

    figures = {"ms": ms(lambda: ours().verdicts), "estimate_ms": round(1e3 * net.seconds(runs, steps))}
    if find_spec("torch"):
        assert np.isclose(with_pytorch(net, start, rates[:1], steps)[0], ours()[0].losses[-2])
        figures["pytorch_ms"] = ms(lambda: with_pytorch(net, start, rates, steps), 2)
        figures["times_as_fast"] = round(figures["pytorch_ms"] / figures["ms"], 1)
    return f"{runs} rates × {steps} steps, {rows} rows, hidden {hidden}", figures


def regression(loss, rows, columns):
    dice = np.random.RandomState(0)
    x, file = dice.normal(50, 9, (rows, columns)), io.StringIO()
    names = [f"c{index}" for index in range(columns)]
    table = np.c_[x, x[:, 0] + dice.normal(0, 9, rows) > 50]
    np.savetxt(file, table, "%.6g", ",", header=",".join([*names, "y"]), comments="")

    def fit():
        f = loss(gd.read_dataset(io.StringIO(file.getvalue()), x=names, y="y"), standardise=True)
        return f.minimum, gd.descend(f, np.zeros(columns + 1), 1, 300).outcome

    return f"read and fit {rows} × {columns}, {loss.__name__}", {"ms": ms(fit, 2), "peak_mb": peak_mb(fit)}


def measure():
    yield network(200, [8], 40, 300)
    yield network(130, [5, 3], 25, 400)
    yield network(200, [8, 8, 8], 40, 300)
    for loss in (gd.squared_loss, gd.logistic_loss):
        yield regression(loss, 10_000, 20)
    yield regression(gd.logistic_loss, 3000, 7)

    f, ridges = gd.logistic_loss(rings(200), standardise=True, degree=6), np.geomspace(1e-3, 100, 40)
    sweep = ms(lambda: gd.descend_ridges(f, ridges, np.zeros(28), 0.5, 300).verdicts, 3)
    yield "40 ridge penalties × 300 steps, 27 terms", {"ms": sweep}


if __name__ == "__main__":
    for name, figures in measure():
        print(name, figures, flush=True)
