"""Derivatives. SymPy differentiates each operation, and the chain rule joins the results.

SymPy never sees a whole formula that it could take long over: its automatic simplification grows exponentially
with nesting. It would also cancel x/x, and multiply out 0.1(x - 1000000) at the cost of digits.
"""

import operator
from collections.abc import Mapping
from functools import cache, reduce

import sympy as sp

from gd_core.formula.tree import ONE, ZERO, Node, fold, number, walk

# SymPy knows nothing about such a function, so it does not look inside.
_opaque = cache(sp.Function)

a, b = sp.symbols("a b")
_MEANINGS = {
    **{"add": a + b, "subtract": a - b, "multiply": a * b, "divide": a / b, "power": a**b, "negative": -a},
    **{"sqrt": sp.sqrt(a), "cbrt": sp.cbrt(a), "log2": sp.log(a, 2), "log10": sp.log(a, 10)},
    **{op: getattr(sp, op)(a) for op in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh")},
    **{f"arc{op}": getattr(sp, f"a{op}")(a) for op in ("sin", "cos", "tan", "sinh", "cosh")},
    "if_positive": a,
}
_sigmoid, _step = _opaque("sigmoid"), _opaque("heaviside")
_SLOPES = {op: (sp.powsimp(meaning.diff(a)), meaning.diff(b)) for op, meaning in _MEANINGS.items()} | {
    # At a kink these follow PyTorch: abs and relu are flat, and max takes half of each slope.
    "abs": (_opaque("sign")(a),),
    "sign": (sp.S.Zero,),
    "heaviside": (sp.S.Zero, sp.S.Zero),
    "relu": (_step(a, 0),),
    "maximum": (_step(a - b, 0.5), _step(b - a, 0.5)),
    "minimum": (_step(b - a, 0.5), _step(a - b, 0.5)),
    # These forms keep their digits far from zero, where 1 - tanh(a)² does not.
    "tanh": (sp.cosh(a) ** -2,),
    "sigmoid": (_sigmoid(a) * _sigmoid(-a),),
    "softplus": (_sigmoid(a),),
    "logaddexp": (_sigmoid(a - b), _sigmoid(b - a)),
    "logcosh": (sp.tanh(a),),
    "arctanh": (1 / _opaque("if_positive")(1 - a**2),),
}


def derivatives(tree: Node, variables: tuple[str, ...]) -> list[Node]:
    """The derivative by each variable."""

    def chain_rule(node: Node, inner: list[list[Node]]) -> list[Node]:
        result = [ONE if node.name == variable else ZERO for variable in variables]
        for index, slopes in enumerate(inner):
            if any(slope.value != 0 for slope in slopes) and (outer := _slope(node, index)).value != 0:
                result = [r if slope.value == 0 else r + outer * slope for r, slope in zip(result, slopes, strict=True)]
        return result

    return fold(chain_rule, tree)[0]


def _slope(node: Node, index: int) -> Node:
    """The derivative of one operation by one of its arguments."""
    given = {"a": node.args[0], "b": node.args[-1]}
    filled: dict[Node, Node] = {}
    for part in _RULES[node.op][index]:
        filled[part] = Node(part.op, *map(filled.__getitem__, part.args)) if part.args else given.get(part.name, part)
    return filled[part]


def tidy(tree: Node) -> Node:
    """For showing: like terms collected and put in the usual order. Meant for small trees."""
    leaves = {node.name: node for node in walk(tree) if node.name}
    return _from_sympy(fold(_to_sympy, tree)[0], leaves)


def _to_sympy(node: Node, args: list[sp.Expr]) -> sp.Expr:
    match node.op:
        case "variable" | "constant":
            return sp.Symbol(node.name)
        case "number":
            value = node.value or 0.0
            return sp.Integer(int(value)) if value.is_integer() and abs(value) < 1e15 else sp.Float(value)
        case "add" | "subtract" | "multiply" | "negative":
            return getattr(operator, node.op[:3])(*args)  # add, sub, mul, neg
        case "divide":
            return args[0] * _power(args[1], sp.S.NegativeOne)
        case "power":
            return _power(*args)
        case "sqrt" | "cbrt":
            return _power(args[0], sp.Rational(1, 2 if node.op == "sqrt" else 3))
        case "if_positive":
            return args[0]
    return sp.S.One if node.op == "log" and node.args[0].name == "e" else _opaque(node.op)(*args)


def _power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    """A power that SymPy works out only if that is quick and stays real."""
    if not exponent.is_Number or abs(exponent) > 1000:
        return _opaque("power")(base, exponent)
    factor = abs(base.as_coeff_Mul()[0])
    modest = (
        (_is_short(factor) or factor.is_Float) and not factor.is_zero and exponent.is_Integer and abs(exponent) < 10
    )
    risky = (base.is_Number or base.is_Mul or base.is_Pow) and not modest
    return (_opaque("brackets")(base) if risky else base) ** exponent


def _from_sympy(expr: sp.Expr, leaves: Mapping[str, Node]) -> Node:
    if expr.is_Symbol:
        return leaves[expr.name]
    if expr.is_Add:
        terms = expr.as_ordered_terms()
        if len(terms) == 2:  # y - x², not -x² + y
            terms.sort(key=_is_negative)
        total = _from_sympy(terms[0], leaves)
        for term in terms[1:]:
            total = total - _from_sympy(-term, leaves) if _is_negative(term) else total + _from_sympy(term, leaves)
        return total
    if expr.is_Function:
        op, args = expr.func.__name__, [_from_sympy(arg, leaves) for arg in expr.args]
        return args[0] if op == "brackets" else Node(op, *args)
    factor, rest = expr.as_coeff_Mul()
    exact = _is_short(factor)
    top = [number(abs(factor.p) if exact else float(f"{abs(float(factor)):.15g}"))]
    bottom = [number(factor.q) if exact else ONE]
    for part in rest.as_ordered_factors() if rest != 1 else ():
        base, exponent = part.args if part.is_Pow else (part, sp.S.One)
        below = exponent.is_Number and exponent < 0
        node, power = _from_sympy(base, leaves), _from_sympy(-exponent if below else exponent, leaves)
        if power.value != 1:
            node = Node("sqrt", node) if power.value == 0.5 else Node("power", node, power)
        (bottom if below else top).append(node)
    product = _product(top) / _product(bottom)
    return -product if factor < 0 else product


def _is_short(factor: sp.Number) -> bool:
    return bool(factor.is_Rational and max(abs(factor.p), factor.q) < 1e15)


def _is_negative(term: sp.Expr) -> bool:
    return bool(term.as_coeff_Mul()[0] < 0)


def _product(factors: list[Node]) -> Node:
    return reduce(operator.mul, sorted(factors, key=lambda node: node.value is None))  # constants first


_PLACEHOLDERS = {name: Node("variable", name=name) for name in "ab"}
_RULES = {op: [list(walk(_from_sympy(slope, _PLACEHOLDERS))) for slope in slopes] for op, slopes in _SLOPES.items()}
