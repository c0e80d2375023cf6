"""On a landscape with several valleys, the start decides the end."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import gd_core as gd
from gd_core.explore.basins import spread
from gd_core.explore.survey import Point
from gd_ui.charts import figures
from gd_ui.charts.crowd import COLOURS, LISTED, RUNAWAY, Crowd
from gd_ui.charts.packing import Part
from gd_ui.charts.panels import ground, vertical
from gd_ui.charts.scene import Mark, Panel, Pointer, Runner, Scene, Slider
from gd_ui.compute import survey
from gd_ui.compute.cache import cached_per_language
from gd_ui.compute.sweeps import Trial
from gd_ui.lessons.lesson import Box, Button, Choice, Control, Example, Lesson
from gd_ui.settings import common
from gd_ui.settings.landscapes import MANY_VALLEYS, TWO_VALLEYS
from gd_ui.settings.setting import Setting
from gd_ui.settings.values import rows, whole
from gd_ui.text.i18n import N_, _
from gd_ui.text.numerals import exact_list

MOST_STARTS = 200  # placed by hand, and as many again spread over the window


def _starts(text: str, e: Any) -> tuple[Point, ...]:
    starts = rows(text, e.size, MOST_STARTS)
    if not starts and not e.count:
        raise gd.InputError("At least one start is needed.")
    return starts


def _two_starts(e: Any) -> str:
    if e.count:
        return ""
    low, high = np.array(e.window).T
    return ";".join(exact_list(float(f"{x:.10g}") for x in low + share * (high - low)) for share in (0.1, 0.9))


class LocalMinima(Lesson):
    path = "local_minima"
    title = N_("Local minima")
    question = N_("Is the bottom that you found the lowest?")
    opening = f"f={TWO_VALLEYS}&starts=-0.2;2.2&rate=0.02&steps=60&window=-2.4,2.4"

    f = common.formula(TWO_VALLEYS)
    starts = Setting(
        _starts,
        _two_starts,
        depends_on=common.LOSS,
        kept_per="size",
        label=N_("Starts, with ; between them"),
        in_player=True,
    )
    count = Setting(
        lambda text, _e: whole(text, 0, MOST_STARTS), "0", optional=True, label=N_("More starts (up to 200)")
    )
    spread = common.choice(N_("Placed"), {"even": N_("Evenly"), "random": N_("At random")})
    rate = common.rate()
    steps = common.steps(60)
    window = common.window()

    @property
    def trial(self) -> Trial:
        added = spread(self.window, self.count, self.seed if self.spread == "random" else None)
        starts = (*self.starts, *map(tuple, added.tolist()))
        return Trial(partial(gd.descend_many, self.loss, steps=self.steps, **self.method), starts, self.rate)

    def scene(self) -> Scene:
        return many_starts(self)

    @property
    def start(self) -> Point:
        """A typical one, from which to find a rate."""
        return survey.start_for(self.f, self.window)

    @property
    def balls(self) -> int:
        return self.count + len(self.starts) if "starts" in self.given else self.count or 2

    @property
    def heavy(self) -> bool:
        """A map of basins in two variables or for another method is, and so are many paths."""
        return (
            self.size == 2 or bool(self.method_in_words()) or max(self.balls, 10) * self.steps > 10_000 or super().heavy
        )

    def controls(self) -> list[Control]:
        seed = [Box("seed")] if self.spread == "random" else []
        return [Box("count"), Choice("spread"), *seed, Button(_("Back to two starts"), {"starts": "", "count": ""})]

    def more_controls(self) -> list[Control]:
        return [Box("starts")]

    def task(self) -> str:
        return _("Click on the landscape to let go of another ball, and see in which valley it ends.")

    def explanation(self) -> str:
        return _(
            "Descent feels only the ground beneath it, so it ends in whichever valley it happens to be"
            " in. The bottom of"
            " that valley is a local minimum, and there may be a lower one elsewhere. The starts that lead to one"
            " minimum make up its basin, and share a colour here.\n\n"
            "The cure is to start many times and keep the lowest end. The chart on the right shows how likely so many"
            " random starts are to find the lowest minimum in view. Even then you have only the best one found, and no"
            " proof that there is none lower."
        )

    examples = (
        Example(
            N_("Two balls, two valleys"),
            opening,
            N_("Both balls settle, but one ends higher. It cannot know that there is a deeper valley over the ridge."),
        ),
        Example(
            N_("Either side of the ridge"),
            f"f={TWO_VALLEYS}&starts=0.12;0.13&rate=0.02&steps=100&window=-2.4,2.4",
            N_("The two starts almost touch, but the top of the ridge lies between them, so the balls roll apart."),
        ),
        Example(
            N_("A large rate scrambles the basins"),
            f"f={TWO_VALLEYS}&count=20&rate=0.11&steps=100&window=-2.4,2.4",
            N_("Look at the stripes near the edges. From the steep walls, one long step can jump over a whole valley."),
        ),
        Example(
            N_("Ten random starts"),
            "f=x^2/10+sin(2x)&count=10&spread=random&rate=0.1&steps=60&window=-8,8",
            N_("Change the seed to draw ten other starts. Most draws find the lowest valley, but not every draw does."),
        ),
        Example(
            N_("A basin map in 2-D"),
            f"f={MANY_VALLEYS}&count=30&rate=0.1&steps=60&window=-5,5,-5,5",
            N_("This landscape is seen from above. Each patch of colour holds the starts that end in one valley."),
        ),
    )


def many_starts(e: LocalMinima) -> Scene:
    crowd = Runner("crowd", e.trial, columns=Crowd)
    y, few = vertical(e.f), e.balls <= 12
    box = [*e.window[0], *(e.window[1] if e.size == 2 else figures.padded(*figures.height_range(e.f, e.window), 0.08))]
    marks = [Mark("crowd", "cells", "basins", "basins", palette=["none", *COLOURS], box=box, spoiler=True)]
    marks.append(Mark("crowd", "now", "start_x", f"start_{y}", colour="ink", size=7 if few else 4, opacity=0.7))
    groups = dict(enumerate(["grey", *COLOURS[: len(survey.minima(e.f, e.window)) + 1]])) | {RUNAWAY: "diverged"}
    for group, colour in groups.items():
        symbol = "square" if group in (0, RUNAWAY) else None
        marks.append(Mark("crowd", "trail", "x", y, colour=colour, group=group, width=2.5 if few else 1))
        marks.append(Mark("crowd", "ball", "x", y, colour=colour, group=group, size=15 if few else 9, symbol=symbol))
    for rank in range(1, LISTED + 1):
        star = Mark(
            "crowd",
            "now",
            f"rank{rank}_x",
            f"rank{rank}_{y}",
            colour="ink",
            size=15,
            symbol="star",
            label=_("best found"),
            spoiler=True,
        )
        marks.append(replace(star, size=3, symbol=None, label=str(rank)) if rank > 1 else star)
    pointer = Pointer("starts", e.size, adds=True, value=e.link.get("starts", ""))
    title, hint = _("Colours show where descent ends"), _("Click to add a start.")
    chance = [Mark("crowd", "now", "tries", "chance", colour="own0", width=3, size=6)]
    panels = [
        replace(ground(e.f, e.window, marks, bare=True), title=title, hint=hint, pointer=pointer, weight=1.6),
        e.loss_panel(e.window, [crowd])
        if e.log
        else Panel("chance", _("Chance of finding the lowest minimum in view"), _chance_figure(), chance, spoiler=True),
    ]
    switches = (e.loss_switches if e.log else {}) | {"log": _("Loss curves, on a log axis")}
    return Scene(e.window, panels, [crowd], [Slider("rate", _("Learning rate"))], switches, without=["arithmetic"])


@cached_per_language
def _chance_figure() -> Part:
    starts = figures.axis(_("Number of random starts"), 0.9, 220, log=True, tickvals=[1, 2, 5, 10, 20, 50, 100, 200])
    return figures.figure(starts, figures.axis("", -4, 106, ticksuffix="%"))
