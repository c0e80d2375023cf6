import re
from string import Formatter

import polib
import pytest
from babel.messages.extract import extract_from_file
from samples import ROOT

from gd_ui.text import i18n

KEYWORDS = dict.fromkeys(["_", "N_", "InputError", "FormulaError", "DataError"])


def messages():
    paths = [
        ROOT / "app.py",
        *(path for name in ("pages", "gd_ui", "gd_core") for path in sorted((ROOT / name).rglob("*.py"))),
    ]
    found = (message for path in paths for _, message, _, _ in extract_from_file("python", path, KEYWORDS))
    return list(dict.fromkeys(found))


def fixed_parts(text):
    """Its formulas and its {fields}, which a translation must keep."""
    formulas = sorted(re.findall(r"\$.+?\$", text))
    return formulas, {field for _, field, _, _ in Formatter().parse(re.sub(r"\$.+?\$", "", text)) if field}


@pytest.mark.parametrize("code", i18n.CATALOGUES)
def test_a_catalogue_has_every_message_and_no_other(code):
    catalogue = {entry.msgid: entry.msgstr for entry in polib.pofile(i18n.CATALOGUES[code]).translated_entries()}
    assert set(catalogue) == set(messages())
    for message, translation in catalogue.items():
        assert fixed_parts(translation) == fixed_parts(message)


@pytest.mark.parametrize(("locale", "code"), [("zh-CN", "zh"), ("zh-Hant-TW", "zh"), ("fr", "en"), (None, "en")])
def test_the_nearest_language(locale, code):
    assert i18n.best_match(locale) == code
