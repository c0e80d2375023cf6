"""The course's page. It sends the reader in the browser the screen that the address names, and the one after."""

from threading import Condition

import streamlit as st
from cachetools import cached

from gd_ui.app import component, workers
from gd_ui.app.frame import no_picture
from gd_ui.app.visit import Visit
from gd_ui.charts import packing
from gd_ui.course import pages
from gd_ui.course.chapters import course
from gd_ui.text.i18n import language

SETTINGS = ("chapter", "screen")


def course_page(visit: Visit) -> None:
    place = {name: st.query_params[name] for name in SETTINGS if name in st.query_params}
    visit.publish(place)
    reading = language.get()  # not the visit's, which a click can change while this run waits for a worker
    keys = list(pages.places(course(reading)))
    asked = f"{place.get('chapter')}/{place.get('screen', 1)}"
    wanted = keys[keys.index(asked) :][:2] if asked in keys else keys[:1]
    screens = {key: _screen(reading, key) for key in wanted}
    message = packing.message({"outline": _outline(reading), "screens": screens})[0]
    component.mount(message, "course", lambda _message: None, entry="course/reader.js")
    if asked not in keys:  # the map
        no_picture()


# A course has a fixed number of screens, so each is made once for the whole class, and kept.
# Some take most of a second, which nobody in a lesson should wait for.


@cached({}, condition=Condition())
def _outline(reading: str) -> packing.Part:
    return pages.outline(course(reading), app=".")


@cached({}, condition=Condition())
def _screen(reading: str, key: str) -> bytes:
    return workers.run(pages.packed, *pages.places(course(reading))[key], heavy=True)
