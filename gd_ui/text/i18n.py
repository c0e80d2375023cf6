"""Translations. English is written in the code; each other language is one gettext file in `locales/`."""

import re
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import polib

if TYPE_CHECKING:  # gd_core is slow to load, and the workers are started before it
    from gd_core import InputError

CATALOGUES = {path.stem: path for path in sorted((Path(__file__).parent / "locales").glob("*.po"))}
LANGUAGES = ("en", *CATALOGUES)
language = ContextVar("language", default="en")


@cache
def _catalogue(code: str) -> dict[str, str]:
    entries = polib.pofile(CATALOGUES[code]).translated_entries() if code in CATALOGUES else []
    return {entry.msgid: entry.msgstr for entry in entries}


def _(message: str, /, **values: object) -> str:
    """The message in the reader's language, with its {fields} filled in."""
    translated = _catalogue(language.get()).get(message, message)
    return translated.format(**values) if values else translated


def N_(message: str) -> str:
    """Marks a message that is translated later, once the reader is known."""
    return message


def name_of(code: str) -> str:
    """A language's name, in that language."""
    return _catalogue(code).get(N_("English"), "English")


def best_match(locale: str | None) -> str:
    code = (locale or "").split("-")[0].lower()
    return code if code in LANGUAGES else "en"


def explain(error: "InputError") -> str:
    return _(error.template).format(**error.values)


def literal(text: str) -> str:
    """Text that Markdown will show as it is. The invisible joiner keeps addresses from turning into links."""
    return re.sub(
        r"[!-/:-@\[-`{-~]", lambda mark: "\\" + mark[0] + "\u2060" * (mark[0] in ".:@"), " ".join(text.split())
    )
