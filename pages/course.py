"""The guided course. Its chapters are the Markdown files in gd_ui/course/chapters."""

from gd_ui.app.course_page import SETTINGS, course_page
from gd_ui.app.frame import frame
from gd_ui.text.i18n import N_

frame("course", N_("Course"), course_page, SETTINGS)
