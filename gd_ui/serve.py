"""The `descent-lab` command. Its arguments go to `streamlit run`."""

import sys
from pathlib import Path

from streamlit.web import cli

from gd_ui import backstage


def main() -> None:
    package = Path(__file__).parent
    site = package / "site" if (package / "site").is_dir() else package.parent  # a wheel, or a checkout
    backstage.start()  # `gd_ui` was imported before there was a server, so it has not done this itself
    cli.main(["run", str(site / "app.py"), *sys.argv[1:]], prog_name="descent-lab")
