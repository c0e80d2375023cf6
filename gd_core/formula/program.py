"""Print trees as NumPy code. Every word of it comes from this file, apart from numbers and variables' letters."""

from collections import Counter
from typing import NamedTuple

from gd_core.formula.tree import Node, fold, walk

_SUM, _PRODUCT, _SIGNED, _ATOM = range(4)  # how tightly a piece of code holds together
_OPERATORS = {"add": ("+", _SUM), "subtract": ("-", _SUM), "multiply": ("*", _PRODUCT), "divide": ("/", _PRODUCT)}
_LONG_LINE = 60
_HELPERS = {
    "if_positive": "def if_positive(u):\n    return np.where(u > 0, u, np.nan)\n",
    "if_nonzero": "def if_nonzero(u):\n    return np.where(u != 0, u, np.nan)\n",
}
# For one element of a large array. Any other function takes about _USUAL_NANOSECONDS.
_NANOSECONDS = {
    **dict.fromkeys(("add", "subtract", "multiply", "negative", "abs"), 0.5),
    **dict.fromkeys(("divide", "sqrt", "maximum", "minimum", "sign", "copysign", "exp", "log", "cbrt", "tanh"), 1.2),
    **dict.fromkeys(("sin", "cos", "logaddexp"), 16),
    "heaviside": 8,
}
_USUAL_NANOSECONDS = 3.5


class Code(NamedTuple):
    text: str
    binding: int = _ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def source(value: Node, gradient: list[Node], hessian: list[Node], variables: tuple[str, ...]) -> str:
    """Code that defines J(θ) and dJ(θ), and ddJ(θ) if the Hessian's entries are given, row by row."""
    columns = {variable: f"θ[..., {index}]" for index, variable in enumerate(variables)}
    lines, (result,) = _steps([value], columns)
    loss = [*lines, f"return {_fresh(value, result)}"]
    if len(variables) == 1 and gradient[0].value is None:  # θ has the shape of its own gradient
        lines, (result,) = _steps(gradient, {variables[0]: "θ"})
        slope = [*lines, f"return {_fresh(gradient[0], result)}"]
    else:
        lines, results = _steps(gradient, columns)
        filled = [f"gradient[..., {index}] = {result}" for index, result in enumerate(results)]
        slope = [*lines, "gradient = np.empty_like(θ, dtype=float)", *filled, "return gradient"]
    bodies = {"J": loss, "dJ": slope}
    if hessian:
        size, (lines, results) = len(variables), _steps(hessian, columns)
        filled = [f"hessian[..., {index // size}, {index % size}] = {result}" for index, result in enumerate(results)]
        bodies["ddJ"] = [*lines, f"hessian = np.empty((*θ.shape, {size}))", *filled, "return hessian"]
    used = {node.op for node in walk(value, *gradient, *hessian)}
    functions = ["\n    ".join([f"def {name}(θ):", *body]) + "\n" for name, body in bodies.items()]
    return "\n\n".join([*(code for name, code in _HELPERS.items() if name in used), *functions])


def _fresh(tree: Node, code: str) -> str:
    return f"1.0 * {code}" if tree.op == "variable" else code  # never a view of θ


def _steps(trees: list[Node], columns: dict[str, str]) -> tuple[list[str], list[str]]:
    """Lines that name the variables and each part used twice, and then an expression for each tree."""
    uses = Counter([*trees, *(arg for node in walk(*trees) for arg in node.args)])
    needed = {node.name for node in uses}
    inputs = [f"{_identifier(name)} = {column}" for name, column in columns.items() if name in needed]
    parts: list[str] = []

    def visit(node: Node, args: list[Code]) -> Code:
        code = _code(node, args)
        if args and (uses[node] > 1 or (len(code.text) > _LONG_LINE and node not in trees)):
            parts.append(f"part{len(parts) + 1} = {code.text}")
            return Code(f"part{len(parts)}")
        return code

    results = [code.text for code in fold(visit, *trees)]
    return inputs + parts, results


def _identifier(variable: str) -> str:
    return variable.replace("θ", "theta")  # θ itself is the whole point


def _code(node: Node, args: list[Code]) -> Code:
    if node.value is not None:
        return Code(repr(node.value).replace("inf", "np.inf").replace("nan", "np.nan"), _SIGNED)
    if node.op == "variable":
        return Code(_identifier(node.name))
    if node.op == "negative":
        return Code(f"-{args[0].within(_ATOM)}", _SIGNED)
    if node.op in _OPERATORS:
        symbol, binding = _OPERATORS[node.op]
        return Code(f"{args[0].within(binding)} {symbol} {args[1].within(binding + 1)}", binding)
    function = node.op if node.op in _HELPERS else f"np.{node.op}"
    return Code(f"{function}({', '.join(arg.text for arg in args)})")


def calls(gradient: list[Node]) -> int:
    """NumPy calls in one gradient, with those that fetch and store columns."""
    operations = sum(3 if node.op in _HELPERS else 1 for node in walk(*gradient) if node.args)
    return max(1, operations) + (3 if len(gradient) > 1 else 0)


def work(value: Node, gradient: list[Node]) -> float:
    """Rough nanoseconds for one value and gradient, in a large batch."""
    nodes = [*walk(value), *walk(*gradient)]
    return 0.5 * len(gradient) + sum(_NANOSECONDS.get(node.op, _USUAL_NANOSECONDS) for node in nodes if node.args)
