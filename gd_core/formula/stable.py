"""Rewrite exponentials so that they cannot overflow on the way to a modest result.

As typed, log(1 + e^800) is infinite and e^800 / (1 + e^800) is NaN. So each part is also tracked as a short sum of
terms `factor * e^exponent`, and logarithms, quotients and products work on the exponents.
"""

from functools import reduce
from typing import NamedTuple

from gd_core.formula.tree import ONE, ZERO, Node, fold, number, shared

_MAX_TERMS = 4  # multiplying out must not make a formula much longer


class Term(NamedTuple):
    factor: Node
    exponent: Node = ZERO


class Part(NamedTuple):
    node: Node
    terms: list[Term]


def stabilized(tree: Node) -> Node:
    return fold(_visit, *shared(tree))[0].node


def _visit(node: Node, parts: list[Part]) -> Part:
    if not parts:
        return Part(node, [Term(node)])
    u, v = parts[0], parts[-1]
    first, last = _single(u), _single(v)
    power = 0.5 if node.op == "sqrt" else v.node.value
    match node.op:
        case "log" | "log2" | "log10" if _grows(first):
            base = ONE if node.op == "log" else Node("log", number(int(node.op[3:])))
            return _plain((_log("log", first.factor) + first.exponent) / base)
        case "log" | "log2" | "log10":
            return _plain(_log(node.op, u.node))
        case "subtract" if u.node.value == 1 and v.node.op == "sigmoid":
            return _exponential(Node("sigmoid", -v.node.args[0]))
        case "divide" if (u.node.op, v.node.op) == ("sinh", "cosh") and u.node.args == v.node.args:
            return _plain(Node("tanh", *u.node.args))
        case "divide" if _grows(last):
            return reduce(_sum, (_quotient(term, last) for term in u.terms))
        case "multiply" if _grows(first) and _grows(last):
            return _written(Term(first.factor * last.factor, first.exponent + last.exponent))
        case "power" if power is not None and power < 0 and _grows(first) and first.factor.positive:
            return _quotient(Term(ONE), _raised(first, -power))

    node = Node(node.op, *(part.node for part in parts))
    if not any(_grows(term) for part in parts for term in part.terms):
        return _exponential(node)
    match node.op:
        case "add":
            return _sum(u, v)
        case "subtract":
            return Part(node, _sum(u, Part(-v.node, _negated(v.terms))).terms)
        case "negative":
            return Part(node, _negated(u.terms))
        case "multiply" if len(u.terms) * len(v.terms) <= _MAX_TERMS:
            return Part(node, [Term(s.factor * t.factor, s.exponent + t.exponent) for s in u.terms for t in v.terms])
        case "divide":
            return Part(node, [Term(term.factor / v.node, term.exponent) for term in u.terms])
        case "power" | "sqrt" if power is not None and first.factor.positive:
            return Part(node, [_raised(first, power)])
    return _exponential(node)


def _plain(node: Node) -> Part:
    return Part(node, [Term(node)])


def _exponential(node: Node) -> Part:
    """The terms of a function that is an exponential at heart."""
    match node.op, node.args:
        case "exp", (u,):
            return Part(node, [Term(ONE, u)])
        case "power", (base, u) if base.value is not None and base.positive:
            return Part(node, [Term(ONE, Node("log", base) * u)])
        case "cosh", (u,):
            return Part(node, [Term(ONE, Node("logcosh", u))])
        case "sinh", (u,):
            return Part(node, [Term(number(0.5), u), Term(number(-0.5), -u)])
        case "sigmoid", (u,):
            return Part(node, [Term(ONE, -Node("softplus", -u))])
    return _plain(node)


def _grows(term: Term) -> bool:
    return term.exponent.value is None


def _single(part: Part) -> Term:
    """The part as one term: e^a + e^b is e^logaddexp(a, b)."""
    if len(part.terms) == 1:
        return part.terms[0]
    if not all(term.factor.positive and term.factor.value for term in part.terms):
        return Term(part.node)
    exponents = [term.exponent + Node("log", term.factor) for term in part.terms]
    return Term(ONE, reduce(lambda p, q: Node("logaddexp", p, q), exponents))


def _sum(u: Part, v: Part) -> Part:
    node, terms = Node("add", u.node, v.node), u.terms + v.terms
    if len(terms) > _MAX_TERMS:
        terms = [_single(u), _single(v)]
    return Part(node, terms) if any(map(_grows, terms)) else _plain(node)


def _negated(terms: list[Term]) -> list[Term]:
    return [Term(-term.factor, term.exponent) for term in terms]


def _raised(term: Term, power: float) -> Term:
    factor = term.factor if power == 1 else Node("power", term.factor, number(power))
    return Term(factor, number(power) * term.exponent)


def _quotient(top: Term, bottom: Term) -> Part:
    factor = top.factor / bottom.factor
    if bottom.exponent.op != "logaddexp":
        return _written(Term(factor, top.exponent - bottom.exponent))
    p, q = bottom.exponent.args
    for own, other in ((p, q), (q, p)):
        if own is top.exponent or own.value == top.exponent.value == 0:  # e^p / (e^p + e^q)
            sigmoid = _exponential(Node("sigmoid", own - other))
            return Part(factor * sigmoid.node, [Term(factor, sigmoid.terms[0].exponent)])
    return _written(Term(factor, -Node("logaddexp", p - top.exponent, q - top.exponent)))


def _written(term: Term) -> Part:
    return Part(term.factor * Node("exp", term.exponent), [term])


def _log(op: str, u: Node) -> Node:
    """Without the guard, the slope 1/u would go on where the logarithm has ended."""
    return Node(op, u if u.positive else Node("if_positive", u))
