"""A lesson's page: its question and formula, the player, and then what to try, read and take away."""

from collections.abc import Mapping, Sequence
from functools import partial
from time import sleep
from typing import cast

import streamlit as st

import gd_core as gd
from gd_ui.app import component, jobs, take_aways, workers
from gd_ui.app.data_editor import Editor, data_editor, data_menu
from gd_ui.app.frame import frame, paragraphs, report
from gd_ui.app.method_control import MethodControl
from gd_ui.app.visit import Visit
from gd_ui.app.widgets import Widgets
from gd_ui.compute import survey
from gd_ui.lessons import LESSONS, Lesson
from gd_ui.lessons.lesson import Box, Button, Choice, Control, Menu, Note, Picks
from gd_ui.lessons.table_lesson import TableLesson
from gd_ui.settings.common import LOSS
from gd_ui.settings.experiment import Problem
from gd_ui.settings.landscapes import LANDSCAPES
from gd_ui.settings.values import Link, link_from
from gd_ui.text.i18n import _, explain, language, literal
from gd_ui.text.methods import caveats

# A browser shows nothing until it has dealt with all that came with the picture, even a new address.
# So the picture is sent ahead.
HEAD_START = 0.045  # seconds
TIME_TO_LEAVE = 0.004  # Streamlit drops a picture that it has not yet sent when the next rerun begins


def show(lesson: type[Lesson]) -> None:
    def follow(visit: Visit, link: Link) -> None:
        st.session_state.followed = link if link.keys() - {"hide", "challenge"} else link_from(lesson.opening) | link

    frame(lesson.path, lesson.title, lambda visit: LessonPage(lesson, visit).draw(), lesson.settings, follow)


class LessonPage:
    def __init__(self, lesson: type[Lesson], visit: Visit) -> None:
        self.lesson, self.visit, self.widgets = lesson, visit, Widgets(visit)
        self.choices = visit.experiments[lesson.path]
        self.drawn: Link = {}  # the settings that the page around the player shows

    def draw(self) -> None:
        visit = self.visit
        if not self._open():
            st.container(key="no_picture", border=True, height=1)
            return
        # Places that are always there, so that the player is not rebuilt when something comes or goes above it.
        heading, toolbar, messages = (st.container(key=name) for name in ("heading", "toolbar", "messages"))
        st.fragment(self._player)()  # an edit in the player reruns no more than this, where it can
        if not visit.greeted:
            return

        e = self.choices.experiment
        calm = visit.on_show or e.is_challenge  # then the player is all there is
        with heading:
            self._heading(e)
        with toolbar, st.container(horizontal=True, vertical_alignment="center"):
            self._toolbar(e, calm)
        with messages:
            report(visit.problems | self.choices.problems)
            for caveat in caveats(e.plan, e.loss):
                st.caption(caveat)
            if visit.guessed:
                st.info(
                    _("A + in a link can also mean a space. Here it was read as a plus: {f}", f=literal(visit.guessed))
                )
        unfolded = not calm and self._below(e)
        follows_all = (
            unfolded or visit.problems or visit.guessed or self.choices.problems or st.session_state.get("sharing_open")
        )
        self.drawn = {"all": "of them"} if follows_all else self._outside_player()

    def _open(self) -> bool:
        """Take up the link that was followed. One to a large table must wait for the tab to send that."""
        link = st.session_state.get("followed", None if self.choices.link else link_from(self.lesson.opening))
        if link is not None:
            if link.get("data") == "file" and not self.visit.greeted:
                return False
            try:
                self.choices.open(link)
            except gd.InputError as error:  # the survey was too much for a worker
                self.choices.open(link_from(self.lesson.opening))
                self.choices.problems = {"f": Problem(link.get("f", ""), error)}
            st.session_state.pop("followed", None)
        return True

    # The player

    def _player(self) -> None:
        visit, connection, e = self.visit, self.visit.connection, self.choices.experiment
        visit.address.acted = False
        language.set(visit.reading)
        status = connection.status | {
            "greeted": visit.greeted,
            "presenting": visit.on_show,
            "rejected": {name: problem.text for name, problem in self.choices.problems.items()},
            "keep": visit.to_keep | visit.experiments.to_keep(e.path) if visit.greeted else {},
        }
        # Streamlit pauses after whatever it sends, so nothing is sent between the work and its picture.
        above = st.container(key="remark")
        wanted, connection.wanted = connection.wanted, set()
        try:
            message, connection.parts, remark = workers.run(
                jobs.picture, e, status, connection.parts, connection.draft, wanted, heavy=e.heavy or bool(wanted)
            )
        except gd.InputError as error:
            above.error(explain(error))
            st.container(key="no_picture", border=True, height=1)
        else:
            component.mount(message, f"player {e.path}", self.widgets.callback(self._hear))
            if remark:
                with above:
                    paragraphs(remark)
        if visit.greeted:
            sleep(TIME_TO_LEAVE if connection.draft or self.drawn else HEAD_START)
        visit.publish(e.shortened(self.choices.link))

    def _hear(self, message: Mapping[str, object]) -> None:
        connection = self.visit.connection
        changes = connection.receive(message)
        if self.choices.experiment.is_challenge:
            changes = {name: text for name, text in changes.items() if name.startswith(("rate", "hide"))}
        draft = connection.draft
        if changes:
            self._change(changes, resets="data" not in changes)  # a row that is moved on a chart resets nothing
        connection.draft = draft
        if not draft and (self.choices.problems or self.drawn != self._outside_player()):
            st.rerun("page")

    def _outside_player(self) -> Link:
        return {name: text for name, text in self.choices.link.items() if not self.lesson.settings[name].in_player}

    def _change(self, changes: Link, *, by_user: bool = True, resets: bool = True) -> None:
        self.visit.forget_arrival()
        try:
            self.choices.change(changes, by_user=by_user, resets=resets)
        except gd.InputError as error:  # the survey was too much for a worker
            self.choices.problems |= {name: Problem(text, error) for name, text in changes.items()}

    # Above it

    def _heading(self, e: Lesson) -> None:
        if self.visit.on_show:
            return
        paths = [*LESSONS, "practice"]
        following = paths[paths.index(e.path) + 1]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.title(_(e.question), anchor=False)
            MethodControl(self.widgets, self.choices, self._change).draw()
            name = _(LESSONS[following].title) if following in LESSONS else _("Practice")
            st.page_link(
                f"pages/{following}.py",
                label=_("Next: {name} →", name=name),
                query_params=self.visit.link_to(following),
            )
        if not e.is_challenge:
            paragraphs(e.task())

    def _toolbar(self, e: Lesson, calm: bool) -> None:
        if "f" in e.settings and "f" not in e.unused:
            if not calm:
                self._landscapes(e)
                self._box(e, Box("f"), placeholder=_("Type any formula"), width=195, label_visibility="collapsed")
            st.markdown(_typeset(cast(gd.Formula, e.loss)))
        if isinstance(e, TableLesson) and e.made_up and not e.is_challenge and not self.visit.embedded:
            data_menu(Editor(self.widgets, self.choices))
        for control in () if e.is_challenge else e.toolbar():
            self._control(e, control, 170)
        if self.visit.presenting:  # there is no heading to hold it
            MethodControl(self.widgets, self.choices, self._change).draw()
        for name, notice in e.notices().items():
            reset = partial(self._change, {name: ""})
            self.widgets.button(f"{notice} ✕", reset, key=f"notice_{name}", disabled=e.is_challenge)
        if e.is_challenge:
            self.widgets.button(_("Leave the challenge"), partial(self._change, {"challenge": ""}))

    def _landscapes(self, e: Lesson) -> None:
        presets = {
            name: link for name, link in LANDSCAPES.items() if len(survey.parse(link["f"]).variables) in e.formula_sizes
        }
        chosen = next((name for name, link in presets.items() if link["f"] == e.link["f"]), "")

        def pick(name: str) -> None:
            if name:
                self._change(presets[name], by_user=False)
                self.visit.connection.showing += 1

        names = {name: _(name) for name in presets} | {"": _("Your formula")}
        self.widgets.select("landscape", _("Landscape"), names, chosen, pick, width=160, label_visibility="collapsed")

    # Below it

    def _below(self, e: Lesson) -> bool:
        """Returns whether any fold is open."""
        self._controls(e, e.controls(), "controls")
        self._examples(e)
        with st.container(key="explanation"):
            paragraphs(e.explanation())
        usual = [Box(name) for name in ("start", "steps", "window") if name in e.settings and name not in e.unused]
        more = [*usual, *e.more_controls()]
        folds = {
            **({"data": (_("Your own data"), self._data_editor)} if isinstance(e, TableLesson) else {}),
            **({"settings": (_("More settings"), partial(self._controls, e, more, "more"))} if more else {}),
            **{
                f"reference {i}": (title, partial(paragraphs, text))
                for i, (title, text) in enumerate(e.references().items())
            },
            "table": (_("Table of steps"), partial(take_aways.table, self.widgets, e)),
            "take": (_("Take it with you"), partial(take_aways.downloads, self.widgets, e)),
        }
        unfolded = False
        for name, (label, draw) in folds.items():
            if box := self.widgets.fold(name, label):
                unfolded = True
                with box:
                    try:
                        draw()
                    except gd.InputError as error:  # too much for a worker
                        st.error(explain(error))
        return unfolded

    def _data_editor(self) -> None:
        data_editor(Editor(self.widgets, self.choices))

    def _examples(self, e: Lesson) -> None:
        """The one that was loaded stays chosen, with its note, until the loss or the view changes."""
        examples = {example.name: example for example in e.examples}

        def subject() -> list[str | None]:
            return [self.choices.link.get(name) for name in (*LOSS, "view", "race")]

        def load(name: str) -> None:
            self.visit.forget_arrival()
            self.visit.connection.showing += 1
            self.choices.load({"hide": self.choices.link["hide"]} | examples[name].link)
            st.session_state.example = name, subject()

        name, loaded = st.session_state.get("example", ("", None))
        chosen = name if name in examples and loaded == subject() else None
        self.widgets.choice("examples", _("Try these"), {name: _(name) for name in examples}, chosen, load, st.pills)
        with st.container(key="example_note"):
            if chosen:
                paragraphs(_(examples[chosen].note))

    def _controls(self, e: Lesson, controls: Sequence[Control], key: str) -> None:
        with st.container(horizontal=True, vertical_alignment="bottom", key=key):
            for control in controls:
                self._control(e, control, 290 if key == "more" else 170)

    def _control(self, e: Lesson, control: Control, box_width: int) -> None:
        match control:
            case Box():
                self._box(e, control, width=box_width)
            case Choice():
                self._choice(e, control)
            case Button():
                self.widgets.button(control.label, partial(self._press, control))
            case Picks():
                self._picks(control)
            case Note():
                with st.container(key=f"note_{hash(control.text)}"):
                    paragraphs(control.text)

    def _picks(self, picks: Picks) -> None:
        def pick(picked: list[str]) -> None:
            kept = [each for each in picks.picked if each in picked or each not in picks.options]
            self._change({picks.setting: ";".join(dict.fromkeys(kept + picked)) or "none"})

        picked = [each for each in picks.options if each in picks.picked]
        self.widgets.picks(f"{picks.setting} {next(iter(picks.options))}", picks.label, picks.options, picked, pick)

    def _press(self, button: Button) -> None:
        e = self.choices.experiment
        changes = workers.run(button.changes, e, heavy=e.heavy) if callable(button.changes) else button.changes
        self._change(changes, by_user=False)

    def _box(self, e: Lesson, box: Box, **options: object) -> None:
        """Text that was refused stays in it, to be mended."""
        name, problems = box.setting, self.choices.problems
        text = problems[name].text if name in problems else e.link.get(name, "")
        label = box.label or _(e.settings[name].label)
        self.widgets.text(name, label, text, lambda new: self._change({name: new}), **options)

    def _choice(self, e: Lesson, choice: Choice) -> None:
        name, setting = choice.setting, e.settings[choice.setting]
        names = choice.options or {value: _(label) for value, label in setting.options.items()}

        def pick(value: str) -> None:
            kept = {other: self.choices.link[other] for other in choice.keeps}
            self._change(kept | {name: value}, by_user=not kept)

        chosen = e.link[name].partition(":")[0].lower()
        label = choice.label or _(setting.label)
        key = f"{name} choice {choice.label}".strip()  # a setting may have two controls
        if isinstance(choice, Menu):
            names = {**names} | ({} if chosen in names else {chosen: f"{label}: {chosen}"})
            self.widgets.select(key, label, names, chosen, pick, width=choice.width, label_visibility="collapsed")
        else:
            self.widgets.choice(key, label, names, chosen, pick)


def _typeset(f: gd.Formula) -> str:
    names = ", ".join(f"{name[0]}_{{{name[1:]}}}" if name[1:] else name for name in f.variables)
    match f.gradient_latex:
        case (slope,):
            return _("Loss {loss} &emsp; Its slope {slope}", loss=f"$J({names}) = {f.latex}$", slope=f"$J' = {slope}$")
        case (first, second):
            gradient = rf"$\nabla J = \left({first},\ {second}\right)$"
            return _("Loss {loss} &emsp; Its gradient {slope}", loss=f"$J({names}) = {f.latex}$", slope=gradient)
    return f"$J({names}) = {f.latex}$"
