"""Start Descent Lab, or test it, in a virtual environment of its own. Needs only Python 3.13 or later.

python run.py [options for `streamlit run`]
python run.py export FOLDER
python run.py test [options for pytest]
python run.py bench [names of benchmarks]
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST = (3, 13)  # this file itself keeps to what Python 3.6 can read, so that it can say so


def python(*arguments: str, folder: Path = ROOT) -> None:
    code = subprocess.call([PYTHON, *arguments], cwd=folder)
    if code:
        sys.exit(code)


def usable() -> bool:
    """False if the environment is missing, half made, or made by a Python that is too old or has gone."""
    check = f"import sys, pip; sys.exit(sys.version_info < {OLDEST})"
    return PYTHON.exists() and subprocess.call([PYTHON, "-c", check], stderr=subprocess.DEVNULL) == 0


def install(requirements: str) -> None:
    """Skipped while the lists of requirements are as they were, so that later starts are quick and offline."""
    if not usable():
        if sys.version_info < OLDEST:
            sys.exit(
                f"Descent Lab needs Python 3.13 or later, and this is Python {sys.version.split()[0]}.\n"
                "Install a newer one from https://www.python.org/downloads/ and start run.py with that."
            )
        venv.create(VENV, clear=True, with_pip=True)
    wanted, stamp = b"".join(path.read_bytes() for path in sorted(ROOT.glob("requirements*.txt"))), VENV / requirements
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print("Installing what Descent Lab needs. This takes a minute or two, once.", flush=True)
        python("-m", "pip", "install", "--quiet", "-r", requirements)
        stamp.write_bytes(wanted)


def main(command: str = "", *options: str) -> None:
    if command not in ("test", "bench"):
        install("requirements.txt")
        os.environ["PYTHONPATH"] = str(ROOT)  # the folder stays the user's, so that their relative paths hold
        return python("-P", "-m", "gd_ui.app.serve", *sys.argv[1:], folder=Path.cwd())
    install("requirements-dev.txt")
    if not shutil.which("chromium"):
        python("-m", "playwright", "install", "chromium")
    return python(*(("-m", "pytest") if command == "test" else ("benchmarks/bench.py",)), *options)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
