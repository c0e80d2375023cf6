"""All that needs Streamlit: pages, widgets, a visitor's state, start-up and the worker processes."""
