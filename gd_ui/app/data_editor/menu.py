"""The choice between a lesson's made-up tables and the student's own."""

from gd_ui.app.data_editor.editor import Editor
from gd_ui.settings.values import link_from
from gd_ui.text.i18n import _

OWN = ""


def data_menu(editor: Editor) -> None:
    e, choices, brought = editor.experiment, editor.choices, editor.brought
    chosen = e.link["data"] if e.link["data"] in e.made_up else OWN
    if chosen == OWN:
        brought.last_own = dict(choices.link), choices.table

    def pick(name: str) -> None:
        visit = editor.widgets.visit
        visit.forget_arrival()
        if name != OWN:
            opening = link_from(e.made_up[name].query) if e.made_up[name].query else {}
            # The model belongs to the table. Of the rest, what the user set stays.
            suggested = {key: text for key, text in opening.items() if key == "model" or not choices.is_own(key)}
            choices.change(suggested | {"data": name, "names": "", "labels": ""}, by_user=False)
        elif brought.last_own:
            link, choices.table = brought.last_own
            choices.open(link)
        else:
            editor.widgets.unfold("data")
            brought.sought = True
            return
        visit.connection.showing += 1

    names = {name: each.title for name, each in e.made_up.items()}
    names[OWN] = _("Your own table") if brought.last_own else _("Your own table…")
    editor.widgets.select("data menu", _("Data"), names, chosen, pick, width=310, label_visibility="collapsed")
