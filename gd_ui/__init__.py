"""The interface of Descent Lab. Each folder uses only those below it; see docs/architecture.md.

app        Streamlit's pages and widgets, a visitor's state, the worker processes
export     files to take away
course     the guided chapters
practice   questions and their marking
lessons    one file for each lesson
player     a scene as bytes, and the JavaScript that draws them
charts     scenes, panels and marks
settings   what a link holds
compute    sweeps, limits on work, caches
text       translations, numbers, verdicts in words
"""
