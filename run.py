"""Start Descent Lab, or test it, in a virtual environment of its own. Needs only Python 3.11 or later.

python run.py [options for `streamlit run`]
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


def python(*arguments: str) -> None:
    if code := subprocess.call([PYTHON, *arguments], cwd=ROOT):
        sys.exit(code)


def install(requirements: str) -> None:
    """Skipped while the lists of requirements are as they were, so that later starts are quick and offline."""
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    wanted, stamp = b"".join(path.read_bytes() for path in sorted(ROOT.glob("requirements*.txt"))), VENV / requirements
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print("Installing what Descent Lab needs. This takes a minute or two, once.", flush=True)
        python("-m", "pip", "install", "--quiet", "-r", requirements)
        stamp.write_bytes(wanted)


def main(command: str = "", *options: str) -> None:
    if command not in ("test", "bench"):
        install("requirements.txt")
        return python("-m", "streamlit", "run", "app.py", *sys.argv[1:])
    install("requirements-dev.txt")
    if not shutil.which("chromium"):
        python("-m", "playwright", "install", "chromium")
    return python(*(("-m", "pytest") if command == "test" else ("benchmarks/bench.py",)), *options)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
