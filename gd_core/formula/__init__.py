"""Read a formula the way people write it. The typed text is never run as code.

text -> `spelling` -> `surroundings` -> `tokens` -> `grammar` -> a `tree`, which `typeset` shows back;
the tree -> `stable` -> `calculus` -> `cheap` -> `program`, the NumPy code that descent runs.
"""

import re
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from lark import Token
from numpy.typing import ArrayLike

from gd_core.errors import FormulaError
from gd_core.formula import grammar, program, typeset
from gd_core.formula.cheap import cheapened
from gd_core.formula.stable import stabilized
from gd_core.formula.tokens import Scanner, equation
from gd_core.formula.tree import walk
from gd_core.objective import Array, Objective

__all__ = ["MAX_LENGTH", "Formula", "parse", "parse_number"]

MAX_LENGTH = 1000
_MAX_SHOWN_SIZE, _MAX_SHOWN_HEIGHT = 600, 60  # of a derivative's tree
_MAX_SHOWN_LENGTH = 3000  # of its LaTeX
_MAX_HESSIAN_SIZE = 100  # of the formula's tree; beyond it, differences are used
_KINKS = {"abs", "maximum", "minimum", "relu", "sign"}


@dataclass(frozen=True, kw_only=True)
class Formula(Objective):
    """A loss that was typed."""

    text: str
    latex: str = field(compare=False, repr=False)  # as it was read, in the typed order

    @cached_property
    def gradient_latex(self) -> tuple[str, ...] | None:
        """The derivative by each variable, or None if they are too long to show."""
        from gd_core.formula import calculus

        slopes = calculus.derivatives(grammar.read(_scan(self.text).tokens), self.variables)
        if any(slope.size > _MAX_SHOWN_SIZE or slope.height > _MAX_SHOWN_HEIGHT for slope in slopes):
            return None
        shown = tuple(typeset.latex(calculus.tidy(slope)) for slope in slopes)
        return shown if max(map(len, shown)) <= _MAX_SHOWN_LENGTH else None

    def hessian(self, points: ArrayLike, scale: ArrayLike | None = None) -> Array:
        """Exact, unless a scale is given: a verdict must feel the ground around a point, as at the flat top of -x⁴."""
        if scale is None or self.ddJ is None:
            return super().hessian(points, 1.0 if scale is None else scale)
        return self._without_ddJ.hessian(points, scale)

    @cached_property
    def _without_ddJ(self) -> "Formula":
        return replace(self, ddJ=None)

    def __reduce__(self) -> tuple[object, ...]:
        """It goes to another process as NumPy code, so that one need not load SymPy."""
        facts = {each.name: getattr(self, each.name) for each in fields(self) if each.name not in ("J", "dJ", "ddJ")}
        return partial(_compiled, **facts), ()


def parse(text: str) -> Formula:
    """Reads a formula in one or two variables, or raises FormulaError.

    >>> f = parse("x⁴ − 3x³ + 2")
    >>> f.gradient([5.0]), f.gradient_latex
    (array([275.]), ('4 x^{3} - 9 x^{2}',))
    """
    from gd_core.formula import calculus  # here, as SymPy takes half a second and 35 MB to load

    scanner = _scan(text)
    if not scanner.tokens:
        raise FormulaError("Nothing was typed. Try a formula such as x^2.")
    tree = grammar.read(scanner.tokens)
    variables = _variables(scanner)
    stable = stabilized(tree)
    slopes = calculus.derivatives(stable, variables)
    smooth = not any(node.op in _KINKS and node.value is None for node in walk(tree))
    # At a kink an exact Hessian says nothing, where differences see the sharp bend.
    exact = smooth and tree.size <= _MAX_HESSIAN_SIZE
    bends = [bend for slope in slopes for bend in calculus.derivatives(slope, variables)] if exact else []
    (value,), gradient = cheapened(stable), cheapened(*slopes)
    return _compiled(
        program.source(value, gradient, cheapened(*bends), variables),
        text=text,
        key=text,
        latex=typeset.latex(tree),
        variables=variables,
        calls=program.calls(gradient),
        work=program.work(value, gradient),
        smooth=smooth,
    )


def _compiled(source: str, **facts: Any) -> Formula:
    functions: dict[str, Any] = {"np": np}
    exec(source, functions)  # printed from the tree: none of the typed text is in it
    return Formula(source=source, J=functions["J"], dJ=functions["dJ"], ddJ=functions.get("ddJ"), **facts)


def parse_number(text: str) -> float:
    """Reads a formula without variables, or raises FormulaError.

    >>> parse_number("−1/4")
    -0.25
    """
    tokens = _scan(text).tokens
    value = grammar.read(tokens).value if tokens else None
    if value is None:
        place = next((token.start_pos for token in tokens if token.type == "VARIABLE"), None)
        raise FormulaError("A number is needed here, such as 0.5, 1/3 or 2e-3.", position=place)
    return value


def _scan(text: str) -> Scanner:
    if len(text) > MAX_LENGTH:
        raise FormulaError(
            "The formula is too long. Use at most {limit} characters.", position=MAX_LENGTH, limit=MAX_LENGTH
        )
    return Scanner(text)


def _variables(scanner: Scanner) -> tuple[str, ...]:
    used = [token for token in scanner.tokens if token.type == "VARIABLE"]
    if not used:
        raise FormulaError("There is no variable, so there is nowhere to descend. Use one, as in x^2.")
    for token in used:
        if token == scanner.name:
            raise equation(token.start_pos)
        if token[1:] and token[0] in used:  # pasting often turns x² into x2
            raise FormulaError(
                "Both {letter} and {name} appear. Write {letter}^{index} for a power, or use another letter.",
                position=token.start_pos,
                letter=token[0],
                name=token[:20],
                index=token[1:20],
            )
        if scanner.inputs and token not in scanner.inputs and token[0] not in scanner.inputs:
            raise FormulaError(
                "{name} is not listed before the “=”. List it there, or put a number in its place.",
                position=token.start_pos,
                name=token[:20],
            )
    _check_lost_powers(scanner, used)
    # In f(x, y) = x² both count. In f(x) = x1² + x2² the listed x stands for the pair.
    letters = {token[0] for token in used}
    tokens = [*(token for token in scanner.inputs if token not in letters), *used]
    names = list(dict.fromkeys(map(str, tokens)))
    if len(names) > 2:
        raise FormulaError(
            "There are {count} variables ({names}), but a picture has room for two. Put numbers in place of the rest.",
            position=tokens[tokens.index(names[2])].start_pos,  # type: ignore[arg-type]
            count=len(names),
            names=", ".join(names[:6]),
        )
    return tuple(sorted(names, key=lambda name: (name[0].lower(), name[0], int(name[1:] or -1))))


def _check_lost_powers(scanner: Scanner, used: list[Token]) -> None:
    """Pasting flattens x⁴ − 3x³ to x4 − 3x3, and x₁² to x12. Real subscripts start at 0 or 1, or come with powers."""
    numbered = [token for token in used if token[1:]]
    doubtful = [token for token in scanner.bare if re.fullmatch("[012]?[2-9]", token[1:])]
    powers = any(token.type == "POWER" for token in scanner.tokens)
    if numbered and doubtful == numbered and not powers:
        name = numbered[0]
        raise FormulaError(
            "Is {name} a power? Write {power} for a power, or {subscript} for a subscript.",
            position=name.start_pos,
            name=name[:],
            power=f"{name[:-1]}^{name[-1]}",
            subscript=f"{name[0]}_{name[1:]}",
        )
