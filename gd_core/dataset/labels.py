"""Two labels, and which of them counts as 1."""

import re
from collections import Counter
from collections.abc import Sequence

from gd_core.dataset.cells import fold, readings, shorten, spell
from gd_core.errors import DataError

# Labels that may also be the name of their own column.
OUTCOMES = {"y", "t", "pass", "passed", "success", "positive", "admitted", "accepted", "approved", "survived", "alive"}
OUTCOMES |= {"win", "won", "good", "spam", "bestanden", "通过", "通過", "及格", "合格", "录取", "成功", "阳性"}
OUTCOMES |= {"錄取", "陽性", "陽", "阳", "恶性", "惡性", "存活"}
YES = {"yes", "true", "是", "ja", "oui", "sí", "si", "wahr", "vrai", "对", "有", "真", "+", "✓", "√"} | OUTCOMES
NO = {"no", "false", "否", "nein", "non", "falsch", "faux", "错", "无", "假", "-", "✗", "×", "n", "f"}
NO |= {"fail", "failed", "failure", "negative", "rejected", "died", "dead", "lose", "lost", "loss", "bad", "失败"}
YES |= {"對", "sim", "да", "はい", "예", "tak", "evet", "waar", "verdadero", "vero", "p", "pos", "✔", "○", "réussi"}
NO |= {"錯", "無", "não", "нет", "いいえ", "아니오", "nie", "nee", "nej", "hayır", "falso", "neg", "✘", "失敗", "死亡"}
NEGATION = re.compile(r"(not?|non|un|in|dis|nicht|didnot|didn't|не|不|未|非|[没沒]有?|[无無])[-_]?")


def ordered_words(cells: Sequence[str], rows: Sequence[int], column: str) -> list[str]:
    """A column's one or two labels, as first spelt. The one that counts as 1 comes last."""
    first: dict[str, str] = {}
    for cell in cells:
        first.setdefault(fold(cell), cell)
    if len(first) > 2:
        raise third_label([first[fold(cell)] for cell in cells], rows, column)

    def rank(word: str) -> tuple[bool, int, str]:
        negates = any(word.endswith(other) and NEGATION.fullmatch(word.removesuffix(other)) for other in first)
        return not negates, (word in YES) - (word in NO), word

    return [first[word] for word in sorted(first, key=rank)]


def check_legible(names: list[str], column: str) -> None:
    """For a file whose encoding is a guess: a garbled "no" could come out as 1."""
    if not "".join(names).isascii() and not any(fold(name) in YES | NO for name in names):
        raise DataError(
            "The labels in column “{column}” may be garbled: they read as “{labels}”. "
            "Save the file as “CSV UTF-8” or as xlsx, or paste the table.",
            column=shorten(column),
            labels=shorten(", ".join(names)),
        )


def is_first(positive: str, names: list[str], column: str) -> bool:
    """Whether `positive` is the first of two labels, which would otherwise count as 0."""
    wanted = {fold(positive), *map(spell, readings(positive).values())}
    found = [fold(name) in wanted for name in names]
    if found == [False, False]:
        raise DataError("Column “{column}” has no label “{label}”.", column=shorten(column), label=shorten(positive))
    return found == [True, False]


def third_label(cells: list[str], rows: Sequence[int], column: str) -> DataError:
    counts = Counter(cells)
    (first, _), (second, _), (third, _) = counts.most_common(3)
    return DataError(
        "Labels must have two values, but column “{column}” has {count}. "
        "Besides “{first}” and “{second}”, row {row} has “{cell}”.",
        row=rows[cells.index(third)],
        column=shorten(column),
        cell=shorten(third),
        count=len(counts),
        first=shorten(first),
        second=shorten(second),
    )
