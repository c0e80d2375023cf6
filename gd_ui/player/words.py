"""The labels of the player's own controls."""

from gd_ui.charts.packing import Part
from gd_ui.compute.cache import cached_per_language
from gd_ui.text.i18n import N_, _

WORDS = {
    "play": N_("Play"),
    "pause": N_("Pause"),
    "back": N_("Step back"),
    "forward": N_("Step forward"),
    "speed": N_("Speed"),
    "scrub": N_("Step"),
    "counter": N_("Step {step} of {steps}"),
    "exact": N_("{name}: exact value"),
    "pin": N_("Pin this run"),
    "unpin": N_("Unpin"),
    "hide": N_("Hide the outcome"),
    "reveal": N_("Reveal"),
    "picture": N_("Save PNG"),
    "drawing": N_("Save SVG"),
    "video": N_("Save video (MP4)"),
    "noVideo": N_("To save a video, use Chrome, Edge or Safari"),
    "videoFailed": N_("The browser could not make the video."),
    "cancel": N_("Cancel"),
    "close": N_("Close"),
    "more": N_("More tools"),
    # The parts of a step's arithmetic.
    "firstStep": N_("The first step"),
    "nextStep": N_("Next: step {step}"),
    "position": N_("position"),
    "rate": N_("rate"),
    "slope": N_("slope"),
    "direction": N_("direction"),
    "result": N_("new position"),
    # The key to a slider's colours.
    "slow": N_("Slow"),
    "converged": N_("Converged"),
    "oscillating": N_("Oscillating"),
    "diverged": N_("Diverged"),
    "grey": N_("Finds no minimum"),
    "predict": N_("Predict what happens, then press Reveal."),
    "undone": N_("undone"),
    "flat": N_("This browser cannot draw in 3-D, so here are the contours."),
    "reset": N_("Reset the view"),
    "pan": N_("Pan"),
    # Plotly's buttons, under the names that Plotly looks up.
    **{name: name for name in (N_("Zoom in"), N_("Zoom out"))},
}


@cached_per_language
def words() -> Part:
    return Part.of({name: _(message) for name, message in WORDS.items()})
