"""Print a tree as LaTeX that KaTeX can show. Fractions and brackets make the reading plain."""

from typing import NamedTuple

from gd_core.formula.spelling import GREEK
from gd_core.formula.tree import Node, fold

_SUM, _SIGNED, _PRODUCT, _POWER, _ATOM = range(5)  # how tightly a piece holds together
_COMMANDS = {letter: f"\\{name}" for name, letter in GREEK.items()} | {"π": r"\pi"}
_NAMES = {"log": r"\ln", "log2": r"\log_{2}", "log10": r"\log_{10}", "maximum": r"\max", "minimum": r"\min"}
_NAMES |= {op: f"\\{op}" for op in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "arcsin", "arccos", "arctan")}
_FORMS = {
    "exp": ("e^{%s}", _POWER),
    "sqrt": (r"\sqrt{%s}", _POWER),
    "cbrt": (r"\sqrt[3]{%s}", _POWER),
    "abs": (r"\left|%s\right|", _ATOM),
    "heaviside": (r"\mathbf{1}\left[%s > 0\right]", _POWER),
}
_MAX_FRACTIONS = 50  # x/2/2/2... stacked higher than this would exhaust KaTeX


class Tex(NamedTuple):
    text: str
    binding: int = _ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else rf"\left({self.text}\right)"


def latex(tree: Node) -> str:
    return fold(_visit, tree)[0].text


def _visit(node: Node, args: list[Tex]) -> Tex:
    if node.name:
        letter, subscript = _COMMANDS.get(node.name[0], node.name[0]), node.name[1:]
        return Tex(f"{letter}_{{{subscript}}}" if subscript else letter)
    if not args:
        return _number(node.value or 0)
    u, v = args[0], args[-1]
    match node.op:
        case "add" | "subtract":
            return Tex(f"{u.text} {'+' if node.op == 'add' else '-'} {v.within(_PRODUCT)}", _SUM)
        case "negative":
            return Tex(f"-{u.within(_PRODUCT)}", _SIGNED)
        case "multiply":
            left, right = u.within(_SIGNED), v.within(_PRODUCT)
            dot = r" \cdot " if right[0].isdigit() or right.startswith((r"\frac", r"\mathbf")) else " "
            return Tex(left + dot + right, _SIGNED if u.binding == _SIGNED else _PRODUCT)
        case "divide" if u.text.count(r"\frac") >= _MAX_FRACTIONS:
            return Tex(rf"{u.within(_PRODUCT)} \cdot \frac{{1}}{{{v.text}}}", _PRODUCT)
        case "divide":
            return Tex(rf"\frac{{{u.text}}}{{{v.text}}}", _POWER)
        case "power":
            return Tex(f"{u.within(_ATOM)}^{{{v.text}}}", _POWER)
    if node.op in _FORMS:
        form, binding = _FORMS[node.op]
        return Tex(form % u.text, binding)
    if node.op in ("maximum", "minimum") and node.args[0].op == node.op:  # max(max(x, y), 0) is max(x, y, 0)
        return Tex(u.text.removesuffix(r"\right)") + rf", {v.text}\right)", _POWER)
    name = _NAMES.get(node.op, rf"\operatorname{{{node.op}}}")
    return Tex(rf"{name}\left({', '.join(arg.text for arg in args)}\right)", _POWER)


def _number(value: float) -> Tex:
    digits, _, exponent = repr(value).removesuffix(".0").replace("inf", r"\infty").partition("e")
    return Tex(rf"{digits} \cdot 10^{{{int(exponent)}}}", _PRODUCT) if exponent else Tex(digits)
