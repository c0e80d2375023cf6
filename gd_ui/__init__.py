"""What the pages share: settings and links, scenes, the player, translations."""

import gc
import os
import sys

from gd_ui import backstage

# Before NumPy loads: on a large table its helper threads gain little, and spin on cores that the class needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# A change makes thousands of short-lived objects. By default, Python then stops everyone every few seconds to
# search the whole class's memory for garbage.
gc.set_threshold(20_000, 20, 20)

# On a server, and first of all, so that both processes load the engine at the same time.
if (runtime := sys.modules.get("streamlit.runtime")) and runtime.exists():
    backstage.start()
