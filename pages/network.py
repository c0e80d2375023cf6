"""The page /network. All of its lesson is in gd_ui/lessons/network.py."""

from gd_ui.app.lesson_page import show
from gd_ui.lessons.network import Network

show(Network)
