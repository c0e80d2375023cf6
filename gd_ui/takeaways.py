"""What a student can take home: the steps, the animation, and a script. Each is built on the click."""

import csv
import io
import json
import re
from base64 import b64encode
from collections.abc import Mapping
from inspect import getsource
from string import Template
from textwrap import fill

import numpy as np
import streamlit as st

import gd_core as gd
from gd_core.fit import minibatches
from gd_core.loop import walk
from gd_core.objective import Array, norm
from gd_ui.i18n import _, language
from gd_ui.numerals import symbol
from gd_ui.player import wire
from gd_ui.player.component import PLOTLY, WEB

SHOWN_ROWS = 500


def columns(run: gd.Run) -> dict[str, Array]:
    points, names = run.points, [symbol(variable) for variable in run.f.variables]
    gradients = run.f.gradient(points)
    return {
        _("Step"): np.arange(len(points), dtype=float),
        **{f"θ ({name})" if name == "J" else name: points[:, i] for i, name in enumerate(names)},
        "J": run.f.value(points),
        **{f"∂J/∂{name}": gradients[:, i] for i, name in enumerate(names)},
        "‖∇J‖": norm(gradients),
        _("Step length"): np.r_[np.nan, norm(np.diff(points, axis=0))],
        _("Learning rate"): np.r_[np.nan, run.rates],
        **({_("Undone"): np.r_[0.0, run.undone]} if run.undone.any() else {}),
    }


def table(run: gd.Run) -> None:
    shown = columns(run)
    if run.steps >= SHOWN_ROWS:
        shown = {name: np.r_[values[: SHOWN_ROWS - 50], values[-50:]] for name, values in shown.items()}
        st.caption(_("The first and last steps. The CSV file has them all."))
    digits = {name: st.column_config.NumberColumn(format="%.7g") for name in shown}
    st.dataframe(shown, column_config=digits, hide_index=True, placeholder="")


def steps_csv(tables: Mapping[str, Mapping[str, Array]]) -> bytes:
    """Every step at full precision. With several runs, the first column says whose it is."""
    text, named = io.StringIO(), len(tables) > 1
    header = list(dict.fromkeys(name for each in tables.values() for name in each))
    writer = csv.DictWriter(text, [""] * named + header)
    writer.writeheader()
    for name, each in tables.items():
        for row in zip(*(values.tolist() for values in each.values()), strict=True):
            cells = ("" if np.isnan(value) else repr(value).removesuffix(".0") for value in row)
            writer.writerow(({"": name} if named else {}) | dict(zip(each, cells, strict=True)))
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read ∇ and Chinese


def script(run: gd.Run) -> str:
    """A NumPy program that repeats the run, made of the engine's own source."""
    f, plan = run.f, run.plan
    pieces: list[object] = [type(plan.optimizer), *type(plan.schedule).__mro__[-2::-1], walk]
    data, gradients = "", "repeat(dJ)"
    if isinstance(f, gd.Fit):
        data = (
            "".join(
                fill(f"{name} = np.array({values.tolist()})", 110, subsequent_indent="    ") + "\n"
                for name, values in (("x", f.x), ("y", f.y))
            )
            + "\n\n"
        )
        if f.noisy:
            pieces.append(minibatches)
            gradients = f"minibatches({f.model.__name__}, x, y, size={f.batch_size}, seed={f.seed})"
    code = "\n\n".join(getsource(piece) for piece in pieces)  # type: ignore[arg-type]
    code = re.sub(r"    rule: ClassVar\[str\] = (\(\n.*?\n    \)|[^\n]*)\n", "", code, flags=re.DOTALL)
    return f'''"""Gradient descent, as run in Descent Lab. It needs only NumPy."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice, repeat

import numpy as np

np.seterr(over="ignore")  # a sigmoid far from 0 overflows on its way to the right answer

{data}{f.source.strip()}


{code}

θ, rate = np.array({run.points[0].tolist()}), np.array([{run.rate!r}])
steps = walk(J, {gradients}, θ, rate, {plan.optimizer!r}, {plan.schedule!r})
for θ, α, direction in islice(steps, {run.steps}):
    pass  # print(θ) here to see every step
print("θ =", θ.tolist())
print("J =", float(J(θ)))
'''


def animation(scene: object, lang: str) -> str:
    """The player, Plotly and the scene in one file that needs no network."""

    def inline(code: str) -> str:
        code = re.sub(r'from "\./', 'from "', code)
        return "data:text/javascript;base64," + b64encode(code.encode()).decode()

    modules = {path.name: inline(path.read_text(encoding="utf-8")) for path in WEB.glob("*.js")}
    colours = ("text", "background", "primary", "red", "yellow", "green", "blue", "gray")
    themes = {
        theme: "".join(f"--st-{name}-color:{st.get_option(f'theme.{theme}.{name}Color')};" for name in colours)
        for theme in ("light", "dark")
    }
    return Template((WEB / "offline.html").read_text(encoding="utf-8")).substitute(
        themes,
        lang=lang,
        style=(WEB / "player.css").read_text(encoding="utf-8"),
        plotly=(PLOTLY / "plotly.min.js").read_text(encoding="utf-8"),
        modules=json.dumps({"imports": modules}),
        scene=b64encode(wire.message(scene)[0]).decode(),
    )


def buttons(name: str, run: gd.Run, runs: Mapping[str, gd.Run], scene: object) -> None:
    lang = language.get()

    def worded_csv() -> bytes:
        language.set(lang)  # a download is built in a thread of its own
        return steps_csv({name: columns(each) for name, each in runs.items()})

    with st.container(horizontal=True):
        st.download_button(_("Steps (CSV)"), worded_csv, f"{name}.csv", "text/csv", on_click="ignore")
        st.download_button(
            _("Animation (HTML)"), lambda: animation(scene, lang), f"{name}.html", "text/html", on_click="ignore"
        )
        st.download_button(_("NumPy script"), lambda: script(run), f"{name}.py", "text/x-python", on_click="ignore")
