"""From tokens to a tree. What could be read in two ways is refused, with both spellings."""

import math
import re
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

from lark import Lark, Token, Transformer, UnexpectedToken, v_args

from gd_core.errors import FormulaError
from gd_core.formula.spelling import FUNCTIONS, INVERSES, RECIPROCALS, TAKES_TWO
from gd_core.formula.tree import ONE, Node, number

MAX_DEPTH = 50

# Where a rule could either end or go on, it goes on: "sin 2x" is sin(2x).
GRAMMAR = """
?sum: term | sum (PLUS | MINUS) term -> arithmetic
?term: product | (PLUS | MINUS) term -> sign
?product: factor | product (TIMES | OVER) signed -> arithmetic | product factor -> beside
?signed: factor | (PLUS | MINUS) signed -> sign
?factor: simple | bracketed | applied

?simple: atom | atom POWER signed -> power | ROOT radicand -> root
?radicand: leaf | leaf POWER signed -> power | fraction | applied
?atom: leaf | fraction | ROOT group -> root
fraction: FRAC part part
?part: leaf | group
?bracketed: group | group POWER signed -> power

?applied: called | called POWER signed -> power | function bare -> call
?called: function group -> call
?bare: run | applied | MINUS bare -> sign
?run: simple | run simple -> beside_in_argument | run group -> unclear_argument
function: FUNCTION [UNDER part] [POWER order]
?order: part | MINUS part -> sign

leaf: NUMBER | CONSTANT | VARIABLE
group: OPEN sum (COMMA sum)* CLOSE | NTH_ROOT sum CLOSE part -> nth_root

%declare NUMBER CONSTANT VARIABLE FUNCTION PLUS MINUS TIMES OVER POWER UNDER COMMA FRAC ROOT NTH_ROOT OPEN CLOSE
"""

_ARITHMETIC = {"PLUS": "add", "MINUS": "subtract", "TIMES": "multiply", "OVER": "divide"}
_SHORTHANDS: dict[str, Callable[..., Node]] = {
    "square": lambda u: Node("power", u, number(2)),
    "expm1": lambda u: Node("subtract", Node("exp", u), ONE),
    "log1p": lambda u: Node("log", Node("add", ONE, u)),
    "hypot": lambda u, v: Node("sqrt", Node("power", u, number(2)) + Node("power", v, number(2))),
    "logaddexp": lambda u, v: Node("log", Node("exp", u) + Node("exp", v)),
}


class Piece(NamedTuple):
    """A stretch of the formula that has been read."""

    node: Node
    first: Token
    depth: int = 0
    items: tuple[Node, ...] = ()  # if it is one pair of brackets: what the commas separate

    @property
    def nested(self) -> int:
        """Its depth under a sign, power or function. Brackets there have counted the level already."""
        return self.depth if self.items else self.depth + 1


class Function(NamedTuple):
    name: Token
    base: Piece | None  # log_2
    order: Piece | None  # sin^2


@v_args(inline=True)
class _Builder(Transformer[Token, Piece]):
    """One method for each rule of the grammar. It keeps no state, so threads can share it."""

    def leaf(self, token: Token) -> Piece:
        if token.type == "VARIABLE":
            return Piece(Node("variable", name=str(token)), token)
        if token.type == "CONSTANT":
            return Piece(Node("constant", name=str(token), value=math.e if token == "e" else math.pi), token)
        if float(token) == 0 and re.match("[0.]*[1-9]", token):
            raise FormulaError("This number is too small. Keep it above 1e-300.", position=token.start_pos)
        return _piece(number(float(token)), token, 0)

    def group(self, opener: Token, *rest: Piece) -> Piece:
        inner = rest[::2]  # without the commas and the closing bracket
        items = inner[0].items if len(inner) == 1 and inner[0].items else tuple(_one(piece) for piece in inner)
        if opener[-1] not in "([{":
            items = (Node("abs", _one(inner[0]._replace(items=items))),)
        return _piece(items[0], opener, 1 + max(piece.depth for piece in inner))._replace(items=items)

    def sign(self, sign: Token, piece: Piece) -> Piece:
        return _piece(Node("negative", _one(piece)) if sign == "-" else _one(piece), sign, piece.nested)

    def arithmetic(self, left: Piece, operator: Token, right: Piece) -> Piece:
        node = Node(_ARITHMETIC[operator.type], _one(left), _one(right))
        return _piece(node, left.first, max(left.depth, right.depth), blame=operator)

    def beside(self, left: Piece, right: Piece) -> Piece:
        if right.first.type == "NUMBER":
            raise FormulaError(
                "An operator is missing before {number}. Put * to multiply, or ^ for a power.",
                position=right.first.start_pos,
                number=right.first[:20],
            )
        return self.arithmetic(left, Token("TIMES", "*", right.first.start_pos), right)

    def beside_in_argument(self, left: Piece, right: Piece) -> Piece:
        if left.node.value is None and right.node.op == "exp":  # sin x e^x
            self.unclear_argument(left, right)
        return self.beside(left, right)

    def unclear_argument(self, _left: Piece, right: Piece) -> Piece:
        raise FormulaError(
            "It is unclear where the function ends. Put brackets around its input, like sin(2x)(x + 1).",
            position=right.first.start_pos,
        )

    def fraction(self, command: Token, top: Piece, bottom: Piece) -> Piece:
        return _piece(Node("divide", _one(top), _one(bottom)), command, max(top.nested, bottom.nested))

    def power(self, base: Piece, operator: Token, exponent: Piece) -> Piece:
        node = Node("exp", _one(exponent)) if base.node.name == "e" else Node("power", _one(base), _one(exponent))
        return _piece(node, base.first, max(base.depth, exponent.nested), blame=operator)

    def root(self, sign: Token, piece: Piece) -> Piece:
        return _piece(Node("cbrt" if sign == "∛" else "sqrt", _one(piece)), sign, piece.nested)

    def nth_root(self, opener: Token, index: Piece, _closer: Token, piece: Piece) -> Piece:
        exponent = _checked(Node("divide", ONE, _one(index)), opener)
        node = Node("cbrt", _one(piece)) if index.node.value == 3 else Node("power", _one(piece), exponent)
        return _piece(node, opener, max(index.nested, piece.nested))

    def function(self, name: Token, _under: Token, base: Piece | None, _power: Token, order: Piece | None) -> Function:
        if base and FUNCTIONS[name] != "log":
            raise FormulaError("Only log takes a base, like log_2(x). Remove the subscript.", position=name.start_pos)
        return Function(name, base, order)

    def call(self, function: Function, argument: Piece) -> Piece:
        name, base, order = function
        op, inputs = FUNCTIONS[name], argument.items or (argument.node,)
        depth = max(piece.nested for piece in (argument, base, order) if piece)
        if order and order.node.value == -1:
            if op not in INVERSES:
                raise FormulaError(
                    "{name}^-1 is unclear. Write 1/{name}(x), or name the inverse.",
                    position=name.start_pos,
                    name=name[:],
                )
            op, order = INVERSES[op], None
        node = _checked(_apply(op, (*inputs, _one(base)) if base else inputs, name), name)
        return _piece(Node("power", node, _one(order)) if order else node, name, depth)


def _apply(op: str, inputs: tuple[Node, ...], name: Token) -> Node:
    if op == "log" and len(inputs) == 2:
        u, base = inputs
        if base.value is None or base.value <= 0 or base.value == 1:
            raise FormulaError(
                "The base must be a positive number other than 1. Write log_2(x) or log(x, 2).", position=name.start_pos
            )
        special = {2: "log2", 10: "log10", math.e: "log"}.get(base.value)
        return Node(special, u) if special else _checked(Node("log", u), name) / Node("log", base)
    if op in ("maximum", "minimum") and len(inputs) > 2:
        return reduce(lambda u, v: Node(op, u, v), inputs)
    if op in TAKES_TWO and len(inputs) != 2:
        raise FormulaError("{name} needs two values, like {name}(x, 2).", position=name.start_pos, name=name[:])
    if op not in TAKES_TWO and len(inputs) != 1:
        raise FormulaError("{name} takes one value, like {name}(x).", position=name.start_pos, name=name[:])
    if op in RECIPROCALS:
        return Node("divide", ONE, Node(RECIPROCALS[op], *inputs))
    return _SHORTHANDS[op](*inputs) if op in _SHORTHANDS else Node(op, *inputs)


def _one(piece: Piece) -> Node:
    if len(piece.items) > 1:
        raise FormulaError(
            "A comma belongs only in a function of two values, like max(x, 0).", position=piece.first.start_pos
        )
    return piece.node


def _piece(node: Node, first: Token, depth: int, blame: Token | None = None) -> Piece:
    if depth > MAX_DEPTH:
        raise FormulaError(
            "The formula is nested too deeply. Use at most {limit} levels.", position=first.start_pos, limit=MAX_DEPTH
        )
    return Piece(_checked(node, blame or first), first, depth)


def _checked(node: Node, blame: Token) -> Node:
    """Refuses a part that has no value, whatever the variables are."""
    values = [arg.value for arg in node.args]
    infinite = node.value is not None and math.isinf(node.value)
    if (node.op == "divide" and values[1] == 0) or (node.op == "power" and values[0] == 0 and infinite):
        raise FormulaError("This is a division by zero. Change the divisor.", position=blame.start_pos)
    if (node.value is not None and math.isnan(node.value)) or (infinite and node.op.startswith(("log", "arc"))):
        raise FormulaError("This part is not a real number. Check the value inside it.", position=blame.start_pos)
    if infinite:
        raise FormulaError("This number is too large. Keep it below 1e308.", position=blame.start_pos)
    return node


_PARSER = Lark(GRAMMAR, start="sum", parser="lalr", lexer="basic", transformer=_Builder())


def read(tokens: list[Token]) -> Node:
    _check_exponents(tokens)
    parser = _PARSER.parse_interactive("")
    try:
        for token in tokens:
            parser.feed_token(token.update("NTH_ROOT") if token.type == "OPEN" and "sqrt" in token else token)
        piece: Piece = parser.feed_token(Token("$END", ""))
    except UnexpectedToken as error:
        raise _misplaced(error.token, tokens[-1]) from None
    return _one(piece)


def _check_exponents(tokens: list[Token]) -> None:
    """x^2y is x² times y, but whoever types e^2x may well mean e^(2x)."""
    unsigned = [token for token in tokens if token.type != "MINUS"]
    for base, power, exponent, after in zip(unsigned, unsigned[1:], unsigned[2:], unsigned[3:], strict=False):
        touches = after.start_pos == (exponent.start_pos or 0) + len(exponent)
        open_ended = base == "e" and power.type == "POWER" and exponent.type in ("NUMBER", "VARIABLE", "CONSTANT")
        if open_ended and touches and (after.type == "VARIABLE" or after == "π"):
            raise FormulaError(
                "It is unclear where the power ends. Write it like e^(2x) or like e^2*x.", position=after.start_pos
            )


def _misplaced(token: Token, last: Token) -> FormulaError:
    if token.type == "$END":
        return FormulaError(
            "The formula ends after “{symbol}”. Add what comes next, or remove it.",
            position=last.start_pos,
            symbol=last[:20],
        )
    if token.type == "UNDER":
        return FormulaError("A subscript is a number right after a variable, like x_1.", position=token.start_pos)
    return FormulaError(
        "Something is missing before “{symbol}”. Add a number or a variable, or remove the sign.",
        position=token.start_pos,
        symbol=token[:20],
    )
