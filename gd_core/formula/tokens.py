"""Cut a formula into tokens: numbers, names, operators and matched brackets."""

import difflib
import re
from itertools import pairwise

from lark import Token

from gd_core.errors import FormulaError
from gd_core.formula.spelling import FUNCTIONS, LETTER, LETTERS, SUBSCRIPT, TAKES_TWO, plain
from gd_core.formula.surroundings import Heading, find_heading, without_remarks

_PATTERNS = {
    "SPACE": r"\s+",
    "NUMBER": r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?",
    "POWER": r"\.?\^|\*\*",
    "TIMES": r"\.?\*|\\(?:cdot|times|ast)",
    "OVER": r"\.?/|\\div",
    "PLUS": r"\+",
    "MINUS": "-",
    "UNDER": "_",
    "COMMA": ",",
    "FRAC": r"\\[dtc]?frac",
    "OPEN": r"[(\[{]|\\sqrt\s*\[|\\left\s*(?:\||\\l?vert)|\\lvert",
    "CLOSE": r"[)\]}]|\\right\s*(?:\||\\r?vert)|\\rvert",
    "BAR": r"\||\\vert",
    "ROOT": r"[√∛]|\\sqrt",
    "WORD": rf"\\?(?:(?i:log(?:10|2|1p)|expm1)(?![0-9.])|{LETTER})+",
    "OTHER": r"(?s:.)",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()))
_NAME = re.compile("|".join(sorted([*FUNCTIONS, *LETTERS], key=len, reverse=True)) + "|.", re.IGNORECASE)
_POWER_FIRST = re.compile(r"\^(?:[0-9]+|\{[^{}]*\}|\([0-9]+\))(?=\s*_)")  # x^2_1
_EQUATION_NUMBER = re.compile(r"\s\([0-9]+(?:\.[0-9]+)?\)\s*$")
_CODE = re.compile(r"__|[\"@#;]|'.*'|\.[A-Za-z]+[.(]|\b(?:import|def|if|for|return)\b")
_DERIVATIVE = re.compile(r"∂|∇|\\partial|\\nabla|\bd[fyJ]?\s*(/|\}\s*\{)\s*d")
_CONSTRAINT = re.compile(r"\bs\.\s?t\b|(?i:subject\s+to|such\s+that)|∈|\\in\b")
_MAXIMISE = re.compile(r"^\s*(?:(?i:maximi[sz]e)|\\?(?:arg\s*\\?)?max(?:_|\s+\w+\([^()]*\)\s*=))")
_NOT_A_POWER = re.compile(r"\^\s*(?:\{\([0-9a-z]\)\}|\{?\s*\\top|[{(]?T[})]?(?=\s*[A-Za-z(\\]))")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|", "t": "|"}  # by last character: \lvert ends in t
_USUAL_LETTERS = set("abetuvwxyzXY") | set(LETTERS.values())
_VALUE_ENDS = {"NUMBER", "CONSTANT", "VARIABLE", "CLOSE"}


class Scanner:
    """Reads a text into `tokens`, whose `start_pos` is a place in the typed text.

    A heading such as "f(x, y) =" is not among them: it gives `name` and `inputs`.
    """

    def __init__(self, typed: str) -> None:
        text, self.places = plain(typed)
        self.text = without_remarks(text)
        self.tokens: list[Token] = []
        self.open: list[tuple[Token, bool]] = []  # unclosed brackets, and whether commas belong in each
        self.inputs: list[Token] = []
        self.bare: list[Token] = []  # the variables whose number was typed with no sign of being a subscript
        heading = find_heading(self.text)
        self.name = heading.name
        self._check_kind(heading.end)
        self._read_inputs(heading)
        self._scan(heading.end, len(self.text))
        self._drop_equation_number()
        if self.open:
            bracket = self.open[-1][0]
            raise FormulaError(
                "This bracket is not closed. Add “{closer}”.", position=bracket.start_pos, closer=_CLOSERS[bracket[-1]]
            )

    def _check_kind(self, start: int) -> None:
        """Refuses what is not a function to minimise at all."""
        if found := _CONSTRAINT.search(self.text):
            raise FormulaError(
                "Descent here takes no constraints. Type the function alone.", position=self.places[found.start()]
            )
        if found := _CODE.search(self.text, start):
            raise FormulaError(
                "This is not mathematics. Type a formula such as x^2 + sin(x).", position=self.places[found.start()]
            )
        if found := _DERIVATIVE.search(self.text):
            raise FormulaError(
                "Type the function itself. Its gradient is found for you.", position=self.places[found.start()]
            )
        if _MAXIMISE.match(self.text):
            raise FormulaError("Descent finds minima. For a maximum, type minus the function: -(…).", position=0)
        if found := _NOT_A_POWER.search(self.text):
            raise FormulaError(
                "This looks like an index or a transpose, not a power. Write out the parts, like x_1^2 + x_2^2.",
                position=self.places[found.start()],
            )

    def _drop_equation_number(self) -> None:
        """A "(3.1)" set well apart at the end is no factor. One space away, it might be either."""
        before = [token.type for token in self.tokens[-10:-3]]
        argument = any(a == "FUNCTION" and b in ("UNDER", "POWER") for a, b in pairwise(before))  # log_2 (8)
        found = _EQUATION_NUMBER.search(self.text)
        if not (found and before and before[-1] in _VALUE_ENDS) or argument:
            return
        if not self.text[: found.start() + 1].endswith(("   ", "\t")):
            raise FormulaError(
                "Is {number} the equation's number? Remove it, or put * before it.",
                position=self.places[found.start() + 1],
                number=found[0].strip(),
            )
        del self.tokens[-3:]

    def _read_inputs(self, heading: Heading) -> None:
        for part in re.compile("[^,]+").finditer(self.text, *heading.inputs or (0, 0)):
            self._scan(part.start(), part.start() + len(part[0].rstrip("_ ")))  # Mathematica writes f[x_]
            if [token.type for token in self.tokens] != ["VARIABLE"]:
                raise equation(self.places[heading.end - 1])
            self.inputs.append(self.tokens.pop())

    def _scan(self, at: int, end: int) -> None:
        while found := _TOKEN.match(self.text, at, end):
            kind, text, place = str(found.lastgroup), found[0], self.places[at]
            match kind:
                case "WORD":
                    at = self._word(found)
                    continue
                case "NUMBER":
                    text = self._number(found)
                case "BAR":
                    kind = self._side_of_bar(found)
                case "COMMA":
                    self._check_comma(at)
                case "OTHER":
                    raise _stray(text, place)
            token = Token(kind, text, place)
            if kind == "OPEN":
                self._open(token)
            elif kind == "CLOSE":
                self._close(token)
            if kind != "SPACE":
                self.tokens.append(token)
            at += len(text)

    def _follows(self, *kinds: str) -> bool:
        return tuple(token.type for token in self.tokens[-len(kinds) :]) == kinds

    def _number(self, found: re.Match[str]) -> str:
        if self._follows("FRAC") or self._follows("FRAC", "NUMBER"):  # \frac12 is a half
            return found[0][0] if found[0][0] != "." else found[0]
        if re.match(rf"[eE](?!\s*(\^|\*\*)|{LETTER})", self.text[found.end() :]) and not self._follows("POWER"):
            raise FormulaError(
                "“{number}e” is unclear. Write {number}*e, a power like {number}e^(-x), or a number like {number}e-3.",
                position=self.places[found.end()],
                number=found[0],
            )
        return found[0]

    def _word(self, found: re.Match[str]) -> int:
        """Splits a word such as "xsinx" into its names, and returns where it ends."""
        word, end = found[0].lstrip("\\"), found.end()
        called = self.text[end:].lstrip().startswith("(")
        pieces = list(_NAME.finditer(self.text, end - len(word), end))
        names = [LETTERS.get(piece[0].lower(), piece[0]) for piece in pieces]
        if _is_unknown(word, names, called) or (found[0][0] == "\\" and len(pieces[0][0]) == 1):
            raise _unknown(found[0], self.places[found.start()])
        if word in ("f", "g", "h", "F", "J", "L") and called:
            raise FormulaError(
                "{name}(…) is not a known function. Write out its formula, or write {name}*(…) to multiply.",
                position=self.places[found.start()],
                name=word,
            )
        if re.search(r"log(2|10)[a-zθ]", word.lower()):
            raise FormulaError(
                "Is this number the base? Add brackets, like log2(x) or log(2x).", position=self.places[found.start()]
            )
        for piece, name in zip(pieces, names, strict=True):
            last, place = piece is pieces[-1], self.places[piece.start()]
            if name.lower() in FUNCTIONS or (name == "σ" and last and called):
                self.tokens.append(Token("FUNCTION", name.lower().replace("σ", "sigmoid"), place))
            elif name in ("e", "E", "π"):
                self.tokens.append(Token("CONSTANT", name.lower(), place))
            elif last and not self._follows("FRAC"):
                end = self._variable(name, place, end)
            else:
                self.tokens.append(Token("VARIABLE", name, place))
        return end

    def _variable(self, letter: str, place: int, end: int) -> int:
        """Adds a letter with its subscript, if it has one, and returns where that ends."""
        power = _POWER_FIRST.match(self.text, end)
        subscript = SUBSCRIPT.match(self.text, power.end() if power else end)
        self.tokens.append(Token("VARIABLE", letter + re.sub(r"\D", "", subscript[0] if subscript else ""), place))
        if not subscript:
            return end
        if subscript[0].isdigit():
            self.bare.append(self.tokens[-1])
        self._scan(end, subscript.start())  # the power, if it came first
        return subscript.end()

    def _side_of_bar(self, found: re.Match[str]) -> str:
        """A bar closes if it can, and opens otherwise: ||x| - 1|."""
        after_value = bool(self.tokens) and self.tokens[-1].type in _VALUE_ENDS
        if after_value and self.open and self.open[-1][0] in ("|", r"\vert"):
            return "CLOSE"
        if after_value and "|" in self.tokens and re.match(r"\s*[-+]", self.text[found.end() :]):  # |2|x| - 1|
            raise FormulaError(
                "These bars can be paired in two ways. Write abs(…) instead.", position=self.places[found.start()]
            )
        return "OPEN"

    def _open(self, bracket: Token) -> None:
        function = FUNCTIONS[self.tokens[-1]] if self._follows("FUNCTION") else None
        doubled = self._follows("OPEN") and self.open[-1][1]  # \max{(x, 0)}
        self.open.append((bracket, function in TAKES_TWO or function == "log" or doubled))

    def _close(self, bracket: Token) -> None:
        if not self.open:
            raise FormulaError("This bracket was never opened. Remove it, or open one.", position=bracket.start_pos)
        closer = _CLOSERS[self.open.pop()[0][-1]]
        if closer != bracket[-1].replace("t", "|"):
            raise FormulaError(
                "The brackets do not match. Put “{closer}” here.", position=bracket.start_pos, closer=closer
            )

    def _check_comma(self, at: int) -> None:
        before = self.tokens[-1] if self._follows("NUMBER") and self.text[at - 1].isdigit() else ""
        after = re.split("[^0-9]", self.text[at + 1 :], maxsplit=1)[0]
        separates = self.open and self.open[-1][1]
        if separates and not (before and re.match("0[0-9]", after)):
            return
        if before and before != "0" and len(after) == 3:
            raise FormulaError(
                "A number cannot hold a comma. Write {whole} or {decimal}.",
                position=self.places[at],
                whole=before + after,
                decimal=f"{before}.{after}",
            )
        if before and after:
            raise FormulaError(
                "Use a point for decimals, not a comma: {decimal}.",
                position=self.places[at],
                decimal=f"{before}.{after}",
            )
        raise FormulaError(
            "A comma belongs only in a function of two values, like max(x, 0).", position=self.places[at]
        )


def _is_unknown(word: str, names: list[str], called: bool) -> bool:
    """Whether a word is more likely a mistake ("sinn", "loss") than a product ("xy", "xsinx")."""
    letters = {name for name in names if len(name) == 1}
    if len(names) == 1 or (len(word) == 2 and not called):
        return False
    if called and len(names[-1]) == 1 and len(names[-2]) > 1:  # a letter between a function and its bracket
        return True
    return not letters <= _USUAL_LETTERS or len(letters - set("xyzeπ")) > 2


def _unknown(word: str, place: int) -> FormulaError:
    if close := difflib.get_close_matches(word.lstrip("\\").lower(), [*FUNCTIONS, "theta", "pi"], n=1, cutoff=0.7):
        return FormulaError("“{word}” is not known. Did you mean {name}?", position=place, word=word, name=close[0])
    return FormulaError(
        "“{word}” is not a known function. Use ones like sin, exp, log or abs, and single letters for variables.",
        position=place,
        word=word[:20],
    )


def equation(place: int | None) -> FormulaError:
    return FormulaError("This is an equation, not a function. Type one side only, like x^2 + y^2.", position=place)


def _stray(character: str, place: int) -> FormulaError:
    if character == "=":
        return equation(place)
    if character in "<>≤≥≠":
        return FormulaError("A comparison is not a function. For pieces, use max, min or abs.", position=place)
    if character == "!":
        return FormulaError("A factorial has no slope. Remove the “!”.", position=place)
    if character == "°":
        return FormulaError("Angles are in radians. Write 30° as 30π/180.", position=place)
    shown = character if character.isprintable() else ascii(character)[1:-1]
    return FormulaError("“{character}” has no meaning in a formula. Remove it.", position=place, character=shown)
