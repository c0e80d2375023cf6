"""Descent Lab's home page. Start the app with `streamlit run app.py`."""

from gd_ui.app.home_page import show

show()
