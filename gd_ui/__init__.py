"""What the pages share: settings and links, scenes, the player, translations."""

import ctypes
import gc
import os
import platform
import sys

from gd_ui import backstage

# Before NumPy loads: on a large table its helper threads gain little, and spin on cores that the class needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# A change makes thousands of short-lived objects. By default, Python then stops everyone every few seconds to
# search the whole class's memory for garbage.
gc.set_threshold(10_000, 10, 10)

# Each change has a thread of its own. By default, glibc gives threads their own heaps and keeps large freed blocks
# in them, which wastes 80 MB in a class.
if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
    M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
    for option, value in {M_ARENA_MAX: 1, M_MMAP_THRESHOLD: 2**20, M_TRIM_THRESHOLD: 2**23}.items():
        ctypes.CDLL(None).mallopt(option, value)

# On a server, and first of all, so that all processes load the engine at the same time.
if (runtime := sys.modules.get("streamlit.runtime")) and runtime.exists():
    backstage.start()
