"""A set on paper: the worksheet, and its answer key. Each is one HTML file that needs nothing else."""

from html import escape

from gd_ui.practice.drawing import drawing
from gd_ui.practice.question import Blank, Question
from gd_ui.practice.sets import Set
from gd_ui.text.i18n import _, language

LETTERS = "ABCD"
STYLE = """
body { max-width: 48rem; margin: 1rem auto; padding: 0 1rem; background: #fff; color: #000; font: 11pt/1.4 sans-serif; }
section { display: flex; flex-wrap: wrap; gap: 0 1rem; padding: 0.8rem 0; border-top: 1px solid #888; }
section { break-inside: avoid; }
section > svg { width: 16rem; align-self: start; }
section > div { flex: 1 1 18rem; }
h1 { font-size: 1.4em; }
h2 { margin: 0; font-size: 1.1em; }
p, ol { margin: 0.4em 0; }
"""


def worksheet(chosen: Set, lang: str) -> str:
    language.set(lang)  # a download is built in a thread of its own
    sections = [
        _section(n, q, drawing(q.setup, q.picture), "".join(map(_space, q.blanks))) for n, q in _questions(chosen)
    ]
    return _document(
        _("Gradient descent, set {seed}: worksheet", seed=chosen.seed), _p(_("Name: ____________")), *sections
    )


def answer_key(chosen: Set, lang: str) -> str:
    language.set(lang)
    sections = []
    for n, q in _questions(chosen):
        picture = drawing(q.solved, "path" if q.picture == "start" else q.picture)
        sections.append(_section(n, q, picture, "".join([*map(_answer, q.blanks), *map(_p, q.working)])))
    return _document(_("Gradient descent, set {seed}: answer key", seed=chosen.seed), *sections)


def _questions(chosen: Set) -> list[tuple[int, Question]]:
    return [(number, chosen.question(number)) for number in chosen.numbers]


def _p(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _space(blank: Blank) -> str:
    if not blank.options:
        return _p(f"{blank.label} = ____________")
    return f'{_p(blank.label)}<ol type="A">{"".join(f"<li>{escape(option)}</li>" for option in blank.options)}</ol>'


def _answer(blank: Blank) -> str:
    lead = f"({LETTERS[int(blank.answer)]})" if blank.options else "="
    return f"<p>{escape(blank.label)} <b>{lead} {escape(blank.key)}</b></p>"


def _section(number: int, q: Question, picture: str, rest: str) -> str:
    text = f"<h2>{number}. {escape(q.title)}</h2>{_p(q.prompt)}{rest}"
    return f"<section>{picture}<div>{text}</div></section>"


def _document(title: str, *parts: str) -> str:
    return (
        f'<!doctype html><html lang="{escape(language.get())}"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{STYLE}</style>"
        f"<main><h1>{escape(title)}</h1>{''.join(parts)}</main></html>"
    )
