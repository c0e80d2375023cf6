"""The words and symbols that a tap explains. Each language lists them in one file of `glossary/`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "glossary"


@dataclass(frozen=True)
class Term:
    words: tuple[str, ...]  # the first is its name
    symbols: tuple[str, ...]  # in LaTeX
    meaning: str

    @property
    def heading(self) -> str:
        return " ".join([*self.words[:1], *(f"${symbol}$" for symbol in self.symbols[:1])])


class Glossary:
    def __init__(self, text: str) -> None:
        self.terms = [_term(entry) for entry in re.split(r"^## ", text, flags=re.MULTILINE)[1:]]
        self._by_word = {word.lower(): term for term in self.terms for word in term.words}
        self._by_symbol = {symbol: term for term in self.terms for symbol in term.symbols}
        self._words = re.compile(f"(?ai:({_any_of(self._by_word)})s?)(?<![a-zA-Z](?=[a-zA-Z]))")
        self._symbols = re.compile(f"({_any_of(self._by_symbol)})(?<![a-zA-Z](?=[a-zA-Z]))")

    def in_words(self, text: str) -> Iterator[tuple[re.Match[str], Term]]:
        return ((found, self._by_word[found[1].lower()]) for found in self._words.finditer(text))

    def in_formula(self, latex: str) -> list[Term]:
        return list(dict.fromkeys(self._by_symbol[found[1]] for found in self._symbols.finditer(latex)))


@cache
def glossary(language: str) -> Glossary:
    path = FOLDER / f"{language}.md"
    return Glossary((path if path.exists() else FOLDER / "en.md").read_text("utf-8"))


def _term(entry: str) -> Term:
    heading, _, meaning = entry.partition("\n")
    names = [name.strip() for name in heading.split(",")]
    words = tuple(name for name in names if not name.startswith("$"))
    return Term(words, tuple(name.strip("$") for name in names if name not in words), meaning.strip())


def _any_of(names: Iterable[str]) -> str:
    """The longest first, so that "gradient descent" is not taken for "gradient". None begins inside a word."""
    return "|".join(
        r"(?<![a-zA-Z\\])" * bool(re.match("[a-zA-Z]", name)) + re.escape(name)
        for name in sorted(names, key=len, reverse=True)
    )
