"""All that we use of Streamlit beyond its documented API."""

from streamlit.runtime.scriptrunner import get_script_run_ctx


def raw_query() -> str:
    """The address's query as the browser sent it. `st.query_params` cannot tell a + from a space."""
    context = get_script_run_ctx()
    return context.query_string if context else ""
