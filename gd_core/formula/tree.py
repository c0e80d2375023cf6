"""A formula as a tree. Operations go by their NumPy names: "add", "power", "arcsin"."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np


class Node:
    """A number, a variable, or an operation on other nodes. Never changed once it is made."""

    def __init__(self, op: str, *args: "Node", name: str = "", value: float | None = None) -> None:
        self.op, self.args, self.name = op, args, name
        self.size: int = 1 + sum(arg.size for arg in args)  # written out in full
        self.height: int = 1 + max((arg.height for arg in args), default=0)
        self.value = value  # None if it depends on a variable
        known = [arg.value for arg in args if arg.value is not None]
        if args and len(known) == len(args):
            with np.errstate(all="ignore"):
                self.value = float((_BEYOND_NUMPY.get(op) or getattr(np, op))(*known))
        self.positive, self.nonnegative = _sign(self)

    # For writing rules. These leave out "+ 0" and "* 1" but keep "* 0", which could hide a gap in the domain.
    def __add__(self, other: "Node") -> "Node":
        return other if self.value == 0 else self if other.value == 0 else Node("add", self, other)

    def __sub__(self, other: "Node") -> "Node":
        return self if other.value == 0 else -other if self.value == 0 else Node("subtract", self, other)

    def __mul__(self, other: "Node") -> "Node":
        return other if self.value == 1 else self if other.value == 1 else Node("multiply", self, other)

    def __truediv__(self, other: "Node") -> "Node":
        return self if other.value == 1 else Node("divide", self, other)

    def __neg__(self) -> "Node":
        return self.args[0] if self.op == "negative" else Node("negative", self)


def number(value: float) -> Node:
    return Node("number", value=float(value))


def walk(*roots: Node) -> Iterator[Node]:
    """Each node once, after its arguments. No recursion: a long sum is a tree hundreds of levels deep."""
    seen: set[Node] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        node, ready = stack.pop()
        if ready:
            yield node
        elif node not in seen:
            seen.add(node)
            stack += [(node, True), *((arg, False) for arg in reversed(node.args))]


def fold[T](visit: Callable[[Node, list[T]], T], *roots: Node) -> list[T]:
    """One result for each root, built from the leaves up by `visit(node, results_of_its_arguments)`."""
    results: dict[Node, T] = {}
    for node in walk(*roots):
        results[node] = visit(node, [results[arg] for arg in node.args])
    return [results[root] for root in roots]


def shared(*roots: Node) -> list[Node]:
    """The same trees, with constants worked out and equal parts made one node."""
    made: dict[object, Node] = {}

    def visit(node: Node, args: list[Node]) -> Node:
        key = (node.op, node.name, *args) if node.value is None else node.value
        if key not in made:
            made[key] = Node(node.op, *args, name=node.name) if node.value is None else number(node.value)
        return made[key]

    return fold(visit, *roots)


def as_fraction(value: float) -> Fraction | None:
    """The simple fraction that a float stands for, if any: 0.333... is 1/3."""
    if not math.isfinite(value):
        return None
    fraction = Fraction(value).limit_denominator(99)
    return fraction if math.isclose(fraction, value, rel_tol=1e-13) else None


def _real_power(base: float, exponent: float) -> float:
    """Odd roots of negatives are real: (-8)^(1/3) is -2."""
    if base < 0 and (fraction := as_fraction(exponent)) and fraction.denominator % 2:
        return float(np.power(-base, exponent)) * (-1 if fraction.numerator % 2 else 1)
    return float(np.power(base, exponent))


_BEYOND_NUMPY: dict[str, Callable[..., float]] = {
    "power": _real_power,
    "relu": lambda u: max(u, 0),
    "sigmoid": lambda u: 1 / (1 + np.exp(-u)),
    "softplus": lambda u: np.logaddexp(0, u),
    "if_positive": lambda u: u if u > 0 else math.nan,
    "if_nonzero": lambda u: u or math.nan,
}


def _sign(node: Node) -> tuple[bool, bool]:
    """Whether a node is sure to be > 0, and >= 0, wherever it has a value."""
    if node.value is not None:
        return node.value > 0, node.value >= 0
    positive = [arg.positive for arg in node.args]
    nonnegative = all(arg.nonnegative for arg in node.args)
    match node.op:
        case "exp" | "cosh" | "sigmoid" | "softplus" | "if_positive":
            return True, True
        case "abs" | "sqrt" | "relu":
            return positive[0], True
        case "add" | "maximum":
            return nonnegative and any(positive), nonnegative
        case "multiply" | "divide":
            return all(positive), nonnegative or node.args[0] is node.args[1]
        case "power":
            return positive[0], node.args[0].nonnegative or node.args[1].value in (2, 4, 6, 8)
    return False, False


ZERO, ONE = number(0), number(1)
