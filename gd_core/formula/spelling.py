"""The many ways to write the same thing: Unicode forms, LaTeX decoration, and names."""

import re
import unicodedata

from gd_core.errors import FormulaError

_GREEK_NAMES = "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau phi chi psi omega"
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθκλμνξρστφχψω", strict=True))
LETTERS = GREEK | {"pi": "π", "vartheta": "θ", "varphi": "φ", "varepsilon": "ε"}
LETTER = f"[A-Za-zπ{''.join(GREEK.values())}]"

# x1, x_1, x_{1}, Word's x_(1), Python's x[1] and x[:, 1], Mathematica's x[[1]], MATLAB's x(1) and x(:, 1)
SUBSCRIPT = re.compile(
    r"[0-9]+|\s*_\s*(?:[0-9]+|\{\s*[0-9]+\s*\}|\([0-9]+\))|\[\[[0-9]+\]\]"
    r"|\[(?:(?::|\.\.\.),\s*)?[0-9]+\]|\((?::,\s*)?[0-9]+(?:,\s*:)?\)"
)

INVERSES = {name: f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan", "sech": "cosh", "csch": "sinh", "coth": "tanh"}
_OTHERS = "exp expm1 log log2 log10 log1p logaddexp sqrt cbrt square power hypot abs sign relu sigmoid softplus"
FUNCTIONS = {
    **{name: name for name in (*INVERSES, *INVERSES.values(), *RECIPROCALS, *_OTHERS.split(), "maximum", "minimum")},
    **{f"a{name}": inverse for name, inverse in INVERSES.items()},
    **{"ln": "log", "lg": "log10", "max": "maximum", "min": "minimum", "pow": "power", "sgn": "sign"},
    **{"fabs": "abs", "absolute": "abs", "expit": "sigmoid", "cosec": "csc"},
}
TAKES_TWO = {"maximum", "minimum", "power", "hypot", "logaddexp"}

_SIGNS = {"-": "−‐‑‒–—", "*": "×·⋅∙•∗・", "/": "÷∕⁄", "^": "ˆ", ".": "。", "[": "【", "]": "】", "|": "∣‖", "°": "º"}
_SIGNS |= {"{": "〖", "}": "〗", " ": "~"}  # Word's unseen brackets, and LaTeX's space
_PLAIN_SIGN = {sign: plain for plain, signs in _SIGNS.items() for sign in signs}
_WRAPPERS = {"<super>": "^(%s)", "<sub>": "_{%s}", "<fraction>": r"\frac{%s}"}
_STACKED = re.compile(r"[⁰¹²³⁴-⁹ˣⁿ](?=\s*(\^|＾|\*\*)|\s+[⁰¹²³⁴-⁹])")
_IN_FONT = r"\\(?:operatorname\*?|math(?:rm|it|bf|cal|sf)|text(?:rm|it)?|boldsymbol|bm|vec)\s*\{([^{}]*)\}"
_FONT = re.compile(rf"(?<=\()\{{{_IN_FONT}\}}(?=\))|{_IN_FONT}")
_DECORATION = re.compile(
    r"""\\(?:left|right)\.?(?![a-z]|\s*(?:\\?\||\\[lr]?vert)) | \\(?:[bB]igg?[lr]?|q?quad)(?![a-z])
    | (?<!\\)\\[,;:!\ ()\[\]] | \\(?=[{}|]) | [$`]
    | (?<![A-Za-z])(?:np|numpy|[mM]ath|torch|tf|sp|sympy|jnp)\.(?=[A-Za-z])""",
    re.VERBOSE,
)


def plain(text: str) -> tuple[str, list[int]]:
    """The text in plain characters, and for each of them (and the end) its place in the typed text.

    >>> plain("ｘ²")
    ('x^(2)', [0, 1, 1, 1, 1, 2])
    """
    if stacked := _STACKED.search(text):
        raise FormulaError("Two powers in a row are unclear. Add brackets, like (x^2)^3.", position=stacked.end())
    letters: list[str] = []
    places: list[int] = []
    previous_kind = ""
    # A Chinese keyboard gives …… for ^ and —— for _.
    for place, typed in enumerate(text.replace("……", "^ ").replace("——", "_ ")):
        if unicodedata.category(typed) == "Cf":  # invisible, and common in pasted text
            continue
        form = "".join(_PLAIN_SIGN.get(c, c) for c in _PLAIN_SIGN.get(typed) or unicodedata.normalize("NFKC", typed))
        kind = "" if typed in _PLAIN_SIGN else unicodedata.decomposition(typed).partition(" ")[0]
        if kind == "<fraction>" and text[:place].rstrip()[-1:].isdecimal():
            raise FormulaError("A mixed number can be read in two ways. Write it like 1.5 or 3/2.", position=place)
        if kind == previous_kind and kind in ("<super>", "<sub>"):
            if kind == "<super>" and form.isdigit() and letters[-2].isalpha():  # e⁻ˣ² is e^(-x^2)
                form = "^" + form
            form += letters.pop()  # the closing bracket moves along
            places.pop()
        elif kind in _WRAPPERS:
            form = _WRAPPERS[kind] % (form.replace("/", "}{") if kind == "<fraction>" else form)
        letters += form
        places += [place] * len(form)
        previous_kind = kind
    # Decoration turns into spaces, so that every place stays where it is.
    result = _FONT.sub(lambda font: f"{font[1] or font[2] or ''} ".rjust(len(font[0])), "".join(letters))
    return _DECORATION.sub(blank, result), [*places, len(text)]


def blank(found: re.Match[str]) -> str:
    return " " * len(found[0])
