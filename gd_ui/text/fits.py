"""What is known of a regression before any step is taken, in words. They are Markdown."""

from collections.abc import Iterable

import gd_core as gd
from gd_core.fit import Separation
from gd_ui.text.i18n import N_, _, literal

NO_MINIMUM = {
    Separation.ONE_CLASS: N_("**No minimum:** all rows are of one class, so the weights grow for ever."),
    Separation.SEPARABLE: N_(
        "**No minimum:** a boundary separates the training rows perfectly. Larger weights always make the model surer,"
        " so they grow for ever. Any ridge penalty stops that."
    ),
    Separation.TIED: N_(
        "**No minimum:** a boundary separates the training rows, but for some that lie right on it. Larger weights"
        " always make the model surer of the rest, so they grow for ever. Any ridge penalty stops that."
    ),
}


def facts(f: gd.Fit) -> list[str]:
    """Why its loss has no minimum, or many."""
    if f.minimum is None and f.separation in NO_MINIMUM:
        return [_(NO_MINIMUM[f.separation])]
    found = []
    if f.separation in (Separation.SEPARABLE, Separation.TIED):
        found.append(_("The loss has a minimum only because of the penalty: without it, the weights grow for ever."))
    if cause := _redundancy(f):
        many = _("So many sets of weights fit equally well, and the start decides which one descent finds.")
        found += [cause, _("The penalty picks the smallest weights that fit.") if f.ridge else many]
    return found


def _redundancy(f: gd.Fit) -> str:
    if f.underdetermined:
        return _(
            "**There are {weights} weights but only {rows} training rows.**", weights=len(f.variables), rows=len(f.y)
        )
    causes = []
    if constant := f.constant_terms:
        text = _("**{names}** is the same in every training row, so it does only what the intercept does.")
        causes.append(text.format(names=_listed(constant)))
    repeated = [pair for pair in f.duplicated_terms if pair[0] not in constant]
    for first, later in repeated[:2]:
        text = _("**{later}** repeats **{first}**, perhaps in other units.")
        causes.append(text.format(first=_listed([first]), later=_listed([later])))
    explained = {*constant, *(name for pair in repeated for name in pair)}
    if rest := [name for name in f.dependent_terms if name not in explained]:
        causes.append(_("Each of **{names}** can be worked out from the other terms.", names=_listed(rest)))
    return " ".join(causes)


def _listed(names: Iterable[str]) -> str:
    quoted = [f"\u2060{literal(name)}\u2060" for name in names]  # Markdown's ** must not touch punctuation
    return ", ".join(quoted[:4]) + ", …" * (len(quoted) > 4)
