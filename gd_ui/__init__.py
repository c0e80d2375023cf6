"""What the pages share: settings and links, scenes, the player, translations."""

import os

# Before NumPy loads: on a large table its helper threads gain little, and spin on cores that the class needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
