"""Rewrite a tree into few and quick NumPy operations."""

import math

from gd_core.formula.tree import ONE, ZERO, Node, as_fraction, fold, number, shared

_MAX_PRODUCT = 64  # x*x*x is several times quicker than x**3; far beyond that, rounding adds up


def cheapened(*trees: Node) -> list[Node]:
    return shared(*fold(_visit, *trees))


def _visit(node: Node, args: list[Node]) -> Node:
    if node.value is not None:
        return number(node.value)
    if not args:
        return node
    u, v = args[0], args[-1]
    match node.op:
        case "add":
            return _sum(u, v)
        case "subtract":
            return _sum(u, _scaled(-1, v))
        case "negative":
            return _scaled(-1, u)
        case "multiply":
            return _product(u, v)
        case "divide":
            return _product(u, ONE / _nonzero(v)) if v.value is None else u / v
        case "power" if u.value == 1 or v.value == 0:  # NumPy would make it 1 even where the other has no value
            return ZERO * (v if u.value == 1 else u) + ONE
        case "power" if v.value is not None:
            return _power(u, v.value) if v.value > 0 else ONE / _nonzero(_power(u, -v.value))
        case "relu":
            return Node("maximum", u, ZERO)
        case "softplus":
            return Node("logaddexp", ZERO, u)
        case "sigmoid":
            return ONE / (ONE + Node("exp", _scaled(-1, u)))
        case "logcosh":
            return Node("logaddexp", u, _scaled(-1, u)) - number(math.log(2))
    return Node(node.op, *args)


def _split(node: Node) -> tuple[float, Node]:
    """A node as a number times the rest."""
    if node.value is not None:
        return node.value, ONE
    if node.op == "negative":
        return -1, node.args[0]
    if node.op in ("multiply", "divide") and (factor := node.args[0].value) is not None:
        return factor, node.args[1] if node.op == "multiply" else ONE / node.args[1]
    return 1, node


def _is_reciprocal(node: Node) -> bool:
    return node.op == "divide" and node.args[0].value == 1


def _scaled(factor: float, node: Node) -> Node:
    own, rest = _split(node)
    factor *= own
    if rest is ONE:
        return number(factor)
    if _is_reciprocal(rest):
        return number(factor) / rest.args[1]
    return -rest if factor == -1 else number(factor) * rest


def _product(u: Node, v: Node) -> Node:
    (p, u), (q, v) = _split(u), _split(v)
    if _is_reciprocal(u):
        u, v = v, u
    return _scaled(p * q, u / v.args[1] if _is_reciprocal(v) else u * v)


def _sum(u: Node, v: Node) -> Node:
    """Subtracts rather than negates."""
    if u.value == 0:
        return v
    if _split(v)[0] < 0:
        return u - _scaled(-1, v)
    return v - _scaled(-1, u) if u.op == "negative" else u + v


def _power(base: Node, exponent: float) -> Node:
    fraction = as_fraction(exponent)
    if fraction and fraction.denominator <= 3 and fraction.numerator <= _MAX_PRODUCT:
        whole, left = divmod(fraction.numerator, fraction.denominator)
        root = Node("sqrt" if fraction.denominator == 2 else "cbrt", base)
        return _repeated(base, whole) * _repeated(root, left)
    if fraction and fraction.denominator % 2 and fraction.denominator > 1 and not base.nonnegative:  # an odd root
        size = Node("power", Node("abs", base), number(exponent))
        return Node("copysign", size, base) if fraction.numerator % 2 else size
    return Node("power", base, number(exponent))


def _repeated(base: Node, times: int) -> Node:
    if times == 0:
        return ONE
    half = _repeated(base, times // 2)
    return half * half * base if times % 2 else half * half


def _nonzero(node: Node) -> Node:
    """A divisor that is NaN at zero. NumPy would give infinity at a pole, and that stands for overflow."""
    if node.positive:
        return node
    if node.op == "multiply" and node.args[0] is node.args[1]:  # x² shares the guard of x
        guarded = _nonzero(node.args[0])
        return guarded * guarded
    return Node("if_nonzero", node)
