"""What is read, how it is shown back, and what is refused."""

import json
from pathlib import Path

import numpy as np
import pytest
from samples import cases

from gd_core.errors import FormulaError
from gd_core.formula import parse, parse_number

CASES = json.loads((Path(__file__).parent / "cases" / "formulas.json").read_text(encoding="utf-8"))["cases"]
CAUSES = {
    "nothing was typed": "Nothing was typed",
    "there is no variable": "no variable",
    "it ends after an operator": "ends after “+”",
    "a bracket is not closed": "not closed",
    "unknown function; suggests sin": "mean sin?",
    "decimal comma; suggests 0.5": "0.5",
    "three variables; a picture has room for two": "room for two",
    "an equation, not a function": "an equation",
    "a number too large": "too large",
}


def refusal(text):
    with pytest.raises(FormulaError) as caught:
        parse(text)
    return caught.value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][:40])
def test_shared_cases(case):
    if "refused" in case:
        assert CAUSES.get(case["refused"], case["refused"]) in str(refusal(case["text"]))
        return
    f = parse(case["text"])
    assert f.variables == tuple(case["variables"])
    assert f.value(case["at"]) == pytest.approx(case["value"], rel=1e-6)
    assert f.gradient(case["at"]) == pytest.approx(case["gradient"], rel=1e-6)


@pytest.mark.parametrize("case", cases("pasted_formulas"), ids=lambda case: case["text"])
def test_pasted_cases(case):
    if case["text"] == "x4-3x3+2":
        assert "x^4 for a power" in str(refusal(case["text"]))
    else:
        test_shared_cases(case)


READINGS = {
    "x1^2+x2": [
        *["x(1)^2+x(2)", "x(:,1).^2 + x(:, 2)", "x[..., 1]**2 + x[:,2]", "x[[1]]^2+x[[2]]", "x_(1)^2+x_(2)"],
        *["x^2_1+x_2", "x^{2}_{1}+x_2", "x²₁+x₂", "fun = @(x) x(1)^2+x(2);", "fr <- function(x) x[1]^2+x[2]"],
        r"{\displaystyle f({\boldsymbol {x}})=x_{1}^{2}+x_{2}}",
    ],
    "x^2+y": [
        *["def loss_fn(x, y):\n    return x**2 + y  # a trough", "(x, y) => x**2 + y", "f = (x,y) -> x^2+y"],
        *["F[x_, y_] = x^2+y;", "minimize x^2+y", "min x^2+y", r"\min_{x,y} f(x,y) = x^2+y", "(b) f(x,y) = x^2+y"],
        *["rosen(x, y) = x^2+y", "result = x^2+y", "Let g(x, y) = x²+y.", "设f(x,y)=x²+y", "x^2+y     (3.1)"],
        *[r"x^2+y \qquad (2)", r"x^2+y, \quad x, y \in \mathbb{R}", "x²+y, (x,y)∈ℝ²", r"\textstyle x^2+y"],
        r"\begin{align} f(x,y) &= x^2 + y, \label{eq:f} \\ \end{align}",
        r"f ( x , y ) = x 2 + y {\displaystyle f(x,y)=x^{2}+y.}",
        r"{\displaystyle x^2}+{\displaystyle y}",
    ],
    "min(x, 2)": ["min (x, 2)", r"\min\{x, 2\}", "Math.min(x, 2)"],
    "x*log2(8)": ["x log_2 (8)"],
    "exp(-x^2)": ["e⁻ˣ²", "e^〖-x^2〗", r"x \mapsto e^{-x^2}"],
    "(1/2)*x": ["1/2x", "½x", r"\frac12x", r"\frac{1}2 x", r"\dfrac{1}{2}\cdot x", "1÷2×x"],
    "x/2": [r"\frac x2", r"{x}\div{2}"],
    "sin(2*x)": ["sin 2x", "sin2x", r"\sin{\left(2 x \right)}", "SIN（2ｘ）", "math.sin(2*x)"],
    "sin((1/2)*x)": ["sin ½x", r"\sin\frac{1}{2}x"],
    "sin(x)*cos(x)": ["sin x cos x", "sinxcosx", r"\sin x\,\cos x"],
    "(sin(x))^2": ["sin^2 x", "sin²x", "sin(x)^2", r"\sin^{2}(x)"],
    "sin(x^2)": ["sin x^2", "sin x²"],
    "arcsin(x)": ["sin^-1 x", r"\sin^{-1}(x)", "sin⁻¹x", "asin(x)"],
    "log(cosh(x))": ["ln cosh x", "log_e cosh(x)"],
    "log2(x)": ["log_2 x", "log₂x", "log(x, 2)", r"\log_{2}{x}"],
    "log(x)/log(3)": ["log_3(x)", "log(x, 3)"],
    "x^(-1)": ["x^-1", "x⁻¹", "x**-1", "pow(x, -1)"],
    "x^(10)": ["x^10", "x¹⁰", "x……10"],
    "(x1)^2": ["x₁²", "x_{1}^{2}", "x[1]**2"],
    "θ0*θ1": ["theta0 theta_1", r"J(\theta_0, \theta_1) = \theta_0\theta_1", "𝜃₀·𝜃₁"],
    "π*x": ["pi x", "np.pi*x", r"\pi x"],
    "x*y": ["xy", "z = x y", "lambda x, y: x*y", "x\u2062y"],
    "x*exp(-x)": ["xe^-x", "xe⁻ˣ", r"\[x\mathrm{e}^{-x}.\]"],
    "abs(abs(x)-1)": ["||x|-1|", r"\left|\left|x\right|-1\right|", r"\lvert |x| - 1 \rvert"],
    "abs(x)*abs(y)": ["|x||y|"],
    "cbrt(x)": [r"\sqrt[3]{x}", "∛x"],
    "sqrt(2)*x": ["√2x", r"\sqrt{2}x"],
    "max(x, 0.5)": ["max（x，0。5）", r"\max\{x, .5\}", "np.maximum(x, 5e-1)"],
    "sigmoid(x)": ["σ(x)", r"\operatorname{sigmoid}(x)", "torch.sigmoid(x)"],
}


@pytest.mark.parametrize(("text", "meaning"), [(text, key) for key, texts in READINGS.items() for text in texts])
def test_spellings(text, meaning):
    f, expected = parse(text), parse(meaning)
    assert (f.latex, f.source) == (expected.latex, expected.source)


@pytest.mark.parametrize(
    ("text", "position", "words"),
    [
        ("x2+y2", 0, "x^2 for a power"),
        ("x12+4x22", 0, "x1^2 for a power"),
        ("x(2) + x", 0, "Both x and x2"),
        ("x^2 - 4x (1)", 9, "equation's number"),
        ("x^{(1)} + x^{(2)}", 1, "index"),
        ("x^T x", 1, "transpose"),
        ("max f(x) = -x^2", 0, "minus the function"),
        ("min x^2 s.t. x > 1", 8, "constraints"),
        ("sin(x) = x/2", 7, "equation"),
        ("xyz = x", 4, "equation"),
        ("x 2", 2, "operator is missing"),
        ("x² + 2 3", 7, "operator is missing"),
        ("(x+1)2", 5, "operator is missing"),
        ("x2 + x", 0, "x^2"),
        ("2e-x", 1, "2e^(-x)"),
        ("x + 1e", 5, "unclear"),
        ("e^2x", 3, "e^(2x)"),
        ("x²^3", 2, "Two powers"),
        ("1½x", 1, "mixed number"),
        ("log2x", 0, "base"),
        ("log(2, x)", 0, "base"),
        ("ln^-1 x", 0, "1/ln(x)"),
        ("ln x(1+x)", 4, "where the function ends"),
        ("sin x e^x", 6, "where the function ends"),
        ("|2|x|-1|", 4, "abs("),
        ("1,000x", 1, "1000"),
        ("sin(0，5x)", 5, "0.5"),
        ("x, y", 1, "comma"),
        ("max(x)", 0, "two values"),
        ("log(x, 2, 3)", 0, "one value"),
        ("x!", 1, "factorial"),
        ("x > 0", 2, "comparison"),
        ("sin(30°)x", 6, "radians"),
        ("x + sqr(x)", 4, "mean sqrt?"),
        ("hello", 0, "not a known function"),
        ("x + g(x)", 4, "not a known function"),
        (r"\frac{d}{dx} x^2", 6, "function itself"),
        ("f(x) = ax^2", 7, "not listed"),
        ("y = x + y", 8, "equation"),
        ("w_i", 1, "subscript"),
        ("(x]", 2, "do not match"),
        ("x)", 1, "never opened"),
        ("x // 2", 3, "missing before"),
        ("x / (1 - 1)", 2, "division by zero"),
        ("x + ln 0", 4, "not a real number"),
        ("1e999x", 0, "too large"),
        ("1e-999x", 0, "too small"),
    ],
)
def test_refusals_point_at_the_cause(text, position, words):
    error = refusal(text)
    assert words in str(error)
    assert error.position == position


@pytest.mark.parametrize(
    ("text", "variables"),
    [("f(y, x) = x^2", ("x", "y")), ("x10 + x2", ("x2", "x10")), ("J(θ) = θ1 θ0", ("θ0", "θ1")), ("w + b", ("b", "w"))],
)
def test_variables(text, variables):
    assert parse(text).variables == variables


@pytest.mark.parametrize(
    ("text", "latex", "gradient"),
    [
        ("2 + 1/2x", r"2 + \frac{1}{2} x", (r"\frac{1}{2}",)),
        ("y^2 + 3xy", "y^{2} + 3 x y", ("3 y", "3 x + 2 y")),
        ("x/x", r"\frac{x}{x}", ("0",)),
        ("√(θ²+1)", r"\sqrt{\theta^{2} + 1}", (r"\frac{\theta}{\sqrt{\theta^{2} + 1}}",)),
        ("2*3x - (x - 1e-7)", r"2 \cdot 3 x - \left(x - 1 \cdot 10^{-7}\right)", ("5",)),
    ],
)
def test_typesetting(text, latex, gradient):
    f = parse(text)
    assert (f.latex, f.gradient_latex) == (latex, gradient)


def test_an_enormous_gradient_is_computed_but_not_shown():
    f = parse("".join(f"(x+{k})" for k in range(60)))
    assert f.gradient_latex is None
    assert np.isfinite(f.gradient([1.0])).all()


@pytest.mark.parametrize("wrap", ["(%s)", "sin(%s)", "sin %s", "x^%s", "-%s", "|%s|", r"\frac{1}{1+%s}", "√(%s)"])
def test_nesting_limit(wrap):
    text = "x"
    for _ in range(50):
        text = wrap % text
    parse(text)
    assert "nested too deeply" in str(refusal(wrap % text))


def test_length_limit():
    assert parse("+x" * 500).gradient([1.0]) == 500
    assert "too long" in str(refusal("x" + "+x" * 500))


@pytest.mark.parametrize(("text", "value"), [("1/3", 1 / 3), ("−0.5", -0.5), ("2e-3", 0.002), ("１２．５", 12.5)])
def test_numbers(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "x", "1/0", "0,5", "nan", "inf", "1e999", "2 3"])
def test_not_numbers(text):
    with pytest.raises(FormulaError):
        parse_number(text)
