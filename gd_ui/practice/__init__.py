"""Practice questions: made from a seed, marked by the engine. `sets.py` says what a set holds."""
