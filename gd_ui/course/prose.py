"""Markdown as HTML, in which a tap on a term or a formula gives its meaning. It needs no script and no network."""

import re
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha1
from html import escape, unescape
from itertools import pairwise
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from gd_core import InputError
from gd_ui.course.glossary import Term, glossary
from gd_ui.text import i18n

STYLE = (Path(__file__).parent / "prose.css").read_text("utf-8")
COLOURS = ("#red", "#yellow", "#green", "#blue", "#purple", "#orange")  # [words](#red) match a mark of that colour

# Pictures are off as well as raw HTML, since either could call on another host.
MARKDOWN = MarkdownIt("js-default").disable("image").use(dollarmath_plugin, allow_labels=False, double_inline=True)


def to_html(text: str, language: str | None = None) -> str:
    """Each term is tappable where it first occurs."""
    return _html(text, language or i18n.language.get())


def line_to_html(text: str) -> str:
    """For a heading or a button, which holds no paragraphs and nothing tappable."""
    return str(MARKDOWN.renderInline(text, {}))


@lru_cache(1024)
def _html(text: str, language: str) -> str:
    name = sha1(text.encode(), usedforsecurity=False).hexdigest()[:8]
    body = MARKDOWN.render(text, {"glossary": glossary(language), "name": name, "tapped": []})
    return f'<div class="dl-prose" lang="{language}">{body.strip()}</div>'


def _mathml(latex: str, display: str) -> str:
    try:
        formula = convert_to_element(latex, display=display)
    except Exception as error:  # the library's errors share no base class
        raise InputError("The formula ${latex}$ cannot be typeset.", latex=latex) from error
    for element in formula.iter():  # the library's own serialiser would let markup through \text{…}
        element.text = element.text and unescape(element.text)
        element.attrib = {name: unescape(value) for name, value in element.items() if name not in ("href", "style")}
    for element in formula.iter():
        if element.tag == "msup" and element[-1].text in ("′", "″"):  # a prime is small and raised already
            element.tag = "mrow"
        for before, sign in pairwise(element):
            if sign.text == "−" and before.text in ("=", "(", ","):  # it belongs to the number that follows
                sign.set("form", "prefix")
    return tostring(formula, encoding="unicode", short_empty_elements=False)


def _tappable(html: str, spoken: str, terms: Sequence[Term], env: dict[str, Any]) -> str:
    env["tapped"].append(terms)
    name = f"dl-{env['name']}-{len(env['tapped'])}"
    meanings = "".join(
        f"<span><b>{line_to_html(term.heading)}</b> {line_to_html(term.meaning)}</span>" for term in terms
    )
    return (
        f'<button type="button" class="dl-term" popovertarget="{name}" aria-label="{escape(spoken)}">{html}</button>'
        f'<span class="dl-meaning" id="{name}" popover="auto">{meanings}</span>'
    )


def _text(_renderer: RendererHTML, tokens: Sequence[Token], i: int, _options: object, env: dict[str, Any]) -> str:
    text, html, done = tokens[i].content, "", 0
    if "glossary" in env and not env.get("link"):
        for found, term in env["glossary"].in_words(text):
            if [term] not in env["tapped"]:
                html += escape(text[done : found.start()]) + _tappable(escape(found[0]), found[0], [term], env)
                done = found.end()
    return html + escape(text[done:])


def _formula(_renderer: RendererHTML, tokens: Sequence[Token], i: int, _options: object, env: dict[str, Any]) -> str:
    latex, inline = tokens[i].content.strip(), tokens[i].type == "math_inline"
    html = _mathml(latex, "inline" if inline else "block")
    if "glossary" in env and not env.get("link") and (terms := env["glossary"].in_formula(latex)):
        html = _tappable(html, unescape(re.sub("<[^>]*>", "", html)), terms, env)
    return html if inline else f'<span class="dl-formula">{html}</span>'


def _link(renderer: RendererHTML, tokens: Sequence[Token], i: int, options: Any, env: dict[str, Any]) -> str:
    opening = tokens[i].type == "link_open"
    target = tokens[i].attrGet("href") if opening else env["link"]
    env["link"] = opening and target
    if target in COLOURS:
        return f'<span class="dl-{str(target)[1:]}">' if opening else "</span>"
    return renderer.renderToken(tokens, i, options, env)


MARKDOWN.add_render_rule("text", _text)
for kind in ("math_inline", "math_inline_double", "math_block"):
    MARKDOWN.add_render_rule(kind, _formula)
for kind in ("link_open", "link_close"):
    MARKDOWN.add_render_rule(kind, _link)
