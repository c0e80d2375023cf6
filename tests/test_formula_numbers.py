"""Values and gradients, against mpmath, and the shape of the generated code."""

from concurrent.futures import ThreadPoolExecutor

import mpmath as mp
import numpy as np
import pytest

from gd_core.formula import parse
from gd_core.formula.spelling import INVERSES, RECIPROCALS


def check(text, exact, points, digits):
    f = parse(text)
    with mp.workdps(digits):
        for x in points:
            assert f.value([x]) == pytest.approx(float(exact(mp.mpf(x))), rel=1e-11, abs=1e-300)
            assert f.gradient([x])[0] == pytest.approx(float(mp.diff(exact, x)), rel=1e-11, abs=1e-300)


@pytest.mark.parametrize("name", [*INVERSES, *RECIPROCALS, "asin", "acos", "atan", "asinh", "atanh"])
def test_trigonometry(name):
    check(f"{name}(x)", getattr(mp, name), [-0.7, 0.3], 30)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        *((f"{name}(x)", getattr(mp, name)) for name in ("acosh", "log10", "log1p", "expm1", "sqrt", "cbrt")),
        ("log_3 x + log2(x)", lambda x: mp.log(x, 3) + mp.log(x, 2)),
        ("x^x + 2^x + x^π", lambda x: x**x + 2**x + x**mp.pi),
        ("x^-2.5 + x^70 + x^(7/3)", lambda x: x**-2.5 + x**70 + mp.cbrt(x) ** 7),
        ("min(x, 2, x^2) + hypot(x, 2)", lambda x: min(x, 2, x * x) + mp.hypot(x, 2)),
    ],
)
def test_other_functions(text, exact):
    check(text, exact, [1.3, 4.0], 30)


def sigmoid(x):
    return 1 / (1 + mp.exp(-x))


FAR = [
    (lambda x: mp.log(1 + mp.exp(x)), ["softplus(x)", "ln(e^x+1)", "log1p(exp(x))", "-log(1-1/(1+e^-x))"]),
    (lambda x: mp.log(sigmoid(x)), ["log(sigmoid(x))", "ln(e^x/(1+e^x))", "log(1/(1+exp(-x)))"]),
    (sigmoid, ["sigmoid(x)", "1/(1+e^-x)", "e^x/(e^x+1)", "(1+e^-x)^-1"]),
    (mp.tanh, ["tanh x", "sinh x/cosh x", "(e^x-e^-x)/(e^x+e^-x)", "(e^(2x)-1)/(e^(2x)+1)", "1-2/(e^(2x)+1)"]),
    (lambda x: mp.log(mp.cosh(x)), ["log(cosh(x))", "ln((e^x+e^-x)/2)", "-ln(sech x)", "ln(cosh^2 x)/2"]),
    (lambda x: sigmoid(x) * sigmoid(-x), ["e^x/(1+e^x)^2", "sigmoid(x)(1-sigmoid(x))"]),
    (lambda x: x * sigmoid(x), ["x/(1+e^-x)", "xe^x/(1+e^x)"]),
    (lambda x: mp.log(3 * mp.exp(2 * x) + 2**-x + 1, 10), ["lg(3e^(2x) + 2^-x + 1)"]),
    (lambda x: x**2 + 4 * mp.log(mp.cosh(2 * x)), ["x^2+4log(cosh(2x))"]),
]


@pytest.mark.parametrize(("text", "exact"), [(text, exact) for exact, texts in FAR for text in texts])
def test_exponentials_far_from_zero(text, exact):
    check(text, exact, [-1000, -40, 0.5, 40, 1000], 400)


@pytest.mark.parametrize(
    ("text", "at", "value", "gradient"),
    [
        ("x^4-3x^3+2", [5], 252, [275]),
        ("0.5(x-1000000)^2", [1000000.25], 0.03125, [0.25]),
        ("x^2 + 1e30", [3], 1e30, [6]),
        ("|x|", [0], 0, [0]),
        ("relu(x)", [0], 0, [0]),
        ("max(x, y)", [1, 1], 1, [0.5, 0.5]),
        ("(2/3)|x|^1.5", [0], 0, [0]),
        ("x^(2/3)", [-8], 4, [-1 / 3]),
        ("x^(3/5) + (-8)^(1/3)", [-1], -3, [0.6]),
        ("log(e^x + e^y)", [900, -900], 900, [1, 0]),
        ("sqrt(x^2+y^2)", [0, 0], 0, [np.nan, np.nan]),
        ("x^4", [1e200], np.inf, [np.inf]),
    ],
)
def test_exact_results(text, at, value, gradient):
    f = parse(text)
    np.testing.assert_equal((f.value(at), f.gradient(at).tolist()), (value, gradient))


@pytest.mark.parametrize(
    ("text", "x"),
    [
        *((text, -1) for text in ("sqrt(x)^2", "exp(log(x))", "log(x)", "x^0.3", "x + 0sqrt(x)", "sqrt(x)^0")),
        *((text, 0) for text in ("x/x", "1/x", "x^-2", "1/(1/x)", "log(x^2)", "atan(1/x)")),
        *((text, 2) for text in ("asin(x)", "atanh(x)")),
    ],
)
def test_gaps_in_the_domain(text, x):
    f = parse(text)
    assert np.isnan(f.value([x]))
    assert np.isnan(f.gradient([x])) or "0" in text


@pytest.mark.parametrize("text", ["θ", "3x", "x^2/2", "f(x,y)=x", "x ln y + |x|^0.3/y", "sigmoid(w0 + 2w1)"])
def test_shapes_and_source(text):
    f = parse(text)
    script = {"np": np}
    exec(f.source, script)
    θ = np.asfortranarray(np.random.default_rng(0).uniform(1, 2, (5, 3, len(f.variables))))
    values, slopes = f.J(θ), f.dJ(θ)
    assert (values.shape, slopes.shape) == ((5, 3), θ.shape)
    assert slopes.flags.f_contiguous
    assert not np.shares_memory(slopes, θ) and not np.shares_memory(values, θ)
    assert script["J"](θ[0, 0]) == values[0, 0]
    assert script["dJ"](θ[0, 0]).tolist() == slopes[0, 0].tolist()


def test_powers_are_shared_products():
    f = parse("x^4 - 3x^3 + 2")
    assert "power" not in f.source
    assert f.calls == 5


def test_smooth():
    assert all(parse(text).smooth for text in ("x^2", "|-2|x", "softplus(x)"))
    assert not any(parse(text).smooth for text in ("|x|", "max(x, 0)", "min(x, y)", "relu(x)", "sign(x)"))


def test_threads_do_not_disturb_each_other():
    def read(k):
        f = parse(f"{k}x^2 + sin({k}y)/x")
        return f.source, f.gradient_latex

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, range(24))) == [read(k) for k in range(24)]


@pytest.mark.parametrize(
    ("text", "point", "hessian"),
    [
        ("x - log(x)", [1e-8], [[1e16]]),
        ("x^4", [1e-9], [[12e-18]]),
        ("x^2 y + sin(y)", [3, 1], [[2, 6], [6, -np.sin(1)]]),
        ("log(1+e^x) + log(cosh(y))", [0, 0], [[0.25, 0], [0, 1]]),
        ("x^(5/3) + arctanh(y)", [-8, 0], [[-5 / 9, 0], [0, 0]]),
    ],
)
def test_the_hessian_is_exact(text, point, hessian):
    assert parse(text).hessian(point) == pytest.approx(np.array(hessian), rel=1e-12, abs=0)
