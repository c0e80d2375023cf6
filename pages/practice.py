"""The page /practice. Its questions are in gd_ui/practice/."""

from gd_ui.app.practice_page import show

show()
