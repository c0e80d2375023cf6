"""The player on a lesson's page. An edit in it reruns nothing else, unless the page shows what has changed."""

from collections.abc import Mapping
from time import sleep

import streamlit as st

import gd_core as gd
from gd_ui.app import component, jobs, workers
from gd_ui.app.frame import no_picture, paragraphs
from gd_ui.app.lesson_controls import Controls
from gd_ui.settings.values import Link
from gd_ui.text.i18n import explain, language

# A browser shows nothing until it has dealt with all that came with the picture, even a new address.
# So the picture is sent ahead, which shows it about a quarter sooner.
HEAD_START = 0.045  # seconds
TIME_TO_LEAVE = 0.004  # Streamlit drops a picture that it has not yet sent when the next rerun begins


class LessonPlayer:
    def __init__(self, controls: Controls) -> None:
        self.controls, self.visit, self.choices = controls, controls.visit, controls.choices
        self.alone = False  # the page is drawn, so this is a rerun of the player only
        self.around: Link | None = None  # the settings that the page shows; None if it depends on them all

    def draw(self) -> None:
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
                jobs.picture, e, status, connection.parts, connection.draft, wanted, heavy=e.heavy
            )
        except gd.InputError as error:
            above.error(explain(error))
            no_picture()
        else:
            component.mount(message, f"player {e.path}", self.controls.widgets.callback(self._hear))
            if remark:
                with above:
                    paragraphs(remark)
        if visit.greeted:
            sleep(TIME_TO_LEAVE if connection.draft or self.alone else HEAD_START)
        visit.publish(e.shortened(self.choices.link))

    def page_drawn(self, *, follows_every_edit: bool) -> None:
        self.alone, self.around = True, None if follows_every_edit else self._outside_player()

    def _hear(self, message: Mapping[str, object]) -> None:
        connection = self.visit.connection
        changes = connection.receive(message)
        if self.choices.experiment.is_challenge:
            changes = {name: text for name, text in changes.items() if name.startswith(("rate", "hide"))}
        draft = connection.draft
        if changes:
            self.controls.change(changes, resets="data" not in changes)  # a row that is moved on a chart resets nothing
        connection.draft = draft
        if not draft and (self.choices.problems or self.around != self._outside_player()):
            st.rerun("page")

    def _outside_player(self) -> Link:
        return {
            name: text for name, text in self.choices.link.items() if not self.choices.kind.settings[name].in_player
        }
