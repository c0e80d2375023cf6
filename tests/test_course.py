import re
import shutil
from functools import cache

import numpy as np
import pytest
from samples import ROOT

import gd_core as gd
from gd_ui.course import pages
from gd_ui.course.chapters import FOLDER, ChapterError, Question, course, read
from gd_ui.course.glossary import glossary
from gd_ui.course.prose import MARKDOWN, to_html
from gd_ui.course.views import experiment_of, views_of
from gd_ui.text.i18n import LANGUAGES

SCREENS = {language: pages.places(course(language)) for language in LANGUAGES}


def questions(screen):
    return [block for block in screen.blocks if isinstance(block, Question)]


def texts(screen):
    """All that the student can read on it, in order."""
    for block in screen.blocks:
        if isinstance(block, str):
            yield block
        else:
            yield block.text
            yield from (answer.text for answer in block.answers if block.kind == "predict")
            yield from (answer.reply for answer in block.answers)


def numbers(text):
    return set(re.findall(r"(?<![\d.^_])\d+(?:\.\d+)?", text))


@cache
def described(key):
    return pages.describe(*SCREENS["en"][key])


@pytest.mark.parametrize("key", SCREENS["en"])
def test_every_screen_can_be_shown_and_every_reply_can_be_had(key):
    assert not course("en").mistakes
    for block in described(key)["blocks"]:
        for answer in block["answers"]:
            assert block["kind"] == "predict" or any(stops.any() for stops in answer["stops"]), answer["reply"]


@pytest.mark.parametrize("key", [key for key, (_, screen) in SCREENS["en"].items() if screen.tasks])
def test_no_task_is_met_before_the_student_moves(key):
    scene = described(key)["views"][0]["scene"]
    facts = views_of(SCREENS["en"][key][1].figure)[0].facts
    opening = {slider["setting"]: float(slider["value"]) for slider in scene["sliders"]}
    stop = next(i for i, each in enumerate(facts) if opening.items() <= each.items())
    task = next(block for block in described(key)["blocks"] if block["kind"] == "task")
    assert not any(each["right"] and each["stops"][0][stop] and not each["step"] for each in task["answers"])


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_translation_has_the_same_figures_answers_and_numbers(language):
    def substance(screen):
        figure = screen.figure
        return (
            figure and (figure.link, figure.show, figure.sliders, list(figure.names), list(figure.buttons.values())),
            [
                [(each.right, asked.kind == "task" and each.text) for each in asked.answers]
                for asked in questions(screen)
            ],
            numbers(" ".join(texts(screen))),
        )

    assert not course(language).mistakes
    assert SCREENS[language].keys() == SCREENS["en"].keys()
    for key, (_, screen) in SCREENS[language].items():
        assert substance(screen) == substance(SCREENS["en"][key][1]), key
    assert [term.symbols for term in glossary(language).terms] == [term.symbols for term in glossary("en").terms]


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_term_or_symbol_is_used_before_the_paragraph_that_introduces_it(language):
    terms, known = glossary(language), set()
    for key, (chapter, screen) in SCREENS[language].items():
        for paragraph in (part for text in texts(screen) for part in text.split("\n\n")):
            if chapter.language != language:
                continue
            known |= {term for bold in re.findall(r"\*\*(.+?)\*\*", paragraph) for _, term in terms.in_words(bold)}
            assert "**" not in to_html(paragraph, language), "bold that Markdown does not take for bold"
            for token in (each for block in MARKDOWN.parse(paragraph) for each in block.children or [block]):
                words = [term for _, term in terms.in_words(token.content)] if token.type == "text" else []
                used = terms.in_formula(token.content) if token.type.startswith("math") else words
                assert not [term.words[0] for term in used if term not in known], key


# The numbers in the prose.

TAXI = gd.squared_loss(gd.Dataset(np.arange(1.0, 6), np.array([6.0, 6, 8, 12, 13])))
EXAM = gd.logistic_loss(gd.Dataset(np.array([2, 7, 4, 1, 5, 4.5]), np.array([0.0, 1, 1, 0, 1, 0])))


def loss(key):
    return experiment_of(SCREENS["en"][key][1].figure.link).loss


def run(key, changes=""):
    """The run in focus on that screen's figure."""
    scene = experiment_of(SCREENS["en"][key][1].figure.link, changes).scene()
    trial = scene.runners[scene.focus].trial
    return trial.descend(trial.starts, trial.rate)[0]


def slope(key, *point):
    return loss(key).gradient(np.array(point, dtype=float))


def curvatures(f, *point):
    return np.linalg.eigvalsh(f.hessian(np.array([point], dtype=float))[0])


def condition(f):
    return np.divide(*curvatures(f, *f.minimum)[::-1])


def limit_for(rows):
    x = np.linspace(0, 1, rows)
    return 2 / curvatures(gd.squared_loss(gd.Dataset(x, 1 + 2 * x), summed=True), 0, 0)[-1]


def best(key, name):
    return min(views_of(SCREENS["en"][key][1].figure)[0].facts, key=lambda facts: facts["loss"])[name]


def ends(key, *starts):
    return [each.points[-1, 0] for each in gd.descend_many(loss(key), np.c_[list(starts)], 0.02, 500)]


def held_out(key, changes):
    return experiment_of(SCREENS["en"][key][1].figure.link, changes).both_fits[1].value(run(key, changes).points[-1])


def about(value, stated):
    assert value == pytest.approx(stated, rel=0.15)
    return stated


# What the engine says of each number that is not a setting of the screen's figure or a bound of its task.
CLAIMS = {
    "1/2": lambda: [*(residuals := TAXI.predict([9, 0], TAXI.x) - TAXI.y), residuals.sum()],
    "1/3": lambda: [best("1/3", "w1"), best("1/3", "loss")],
    "1/5": lambda: [*TAXI.minimum, TAXI.value(TAXI.minimum)],
    "2/1": lambda: [loss("2/1").value([4]), 3 * (loss("2/1").value([3]) == 9)],
    "2/2": lambda: [2 * (slope("2/2", -2) == -4)],
    "2/3": lambda: [slope("2/3", 1)],
    "2/4": lambda: ends("2/4", 1.5),
    "3/1": lambda: [g := slope("3/1", 10), 0.2 * g, run("3/1").points[1], 10 - 0.2, 10 + 0.2 * g],
    "3/2": lambda: [*(path := run("3/2").points[:4, 0]), *np.diff(path), slope("3/2", 6)],
    "3/3": lambda: [run("3/3").points[-1]],
    "3/4": lambda: [run("3/4").steps],
    "4/2": lambda: [run("4/2").points[1], 2 / curvatures(loss("4/2"), 0)],
    "4/4": lambda: run("4/4").losses[[0, -1]],
    "4/5": lambda: [slope("4/5", 10), 10 - run("4/5").points[1], bend := curvatures(loss("4/5"), 0), 2 / bend],
    "5/2": lambda: [10, 100, 1000, limit_for(10), limit_for(1000)],
    "5/5": lambda: [12, run("5/5").rates[1], run("5/5").points[2], 100 * (np.divide(*run("5/5").rates[[2, 1]]) - 1)],
    "6/1": lambda: loss("6/1").value(np.c_[ends("6/1", -0.2, 2.2)]),
    "6/2": lambda: [gd.descend(gd.parse("-(w^4-4w^2+w)"), 0, 0.1, 50).points[-1]],
    "6/4": lambda: ends("6/4", 3),
    "7/2": lambda: slope("7/2", -4.5, -2.5),
    "7/3": lambda: [*(g := slope("7/3", -4.5, -2.5)), np.hypot(*g)],
    "7/5": lambda: run("7/5").points[-1],
    "8/1": lambda: [*curvatures(loss("8/1"), 0, 0), 2 / curvatures(loss("8/1"), 0, 0)[-1]],
    "8/2": lambda: [run("8/2").losses[-1], np.divide(*run("8/2").points[-1]), *EXAM.x],
    "8/3": lambda: [10, 100, 1000, about(run("8/3").verdict.arrival, 800), condition(EXAM)],
    "8/4": lambda: [
        condition(EXAM.standardised),
        10 * (about(run("8/4", "standardise=1&rate=10").verdict.arrival, 12) > 0),
    ],
    "8/5": lambda: [about(run("8/5", "standardise=1").losses[-1], run("8/5").losses[-1])],
    "9/3": lambda: [run("9/3").losses[-1], run("9/3", "degree=2").losses[-1]],
    "9/4": lambda: [held_out("9/4", f"degree={degree}") for degree in (1, 2, 6)],
    "9/5": lambda: [0.3 * all((held_out("9/5", f"ridge={r}") < 0.3) == (0.5 <= r <= 5) for r in (0, 0.2, 0.5, 5, 10))],
    "11/1": lambda: [run("11/1").verdict.arrival, run("11/1", "momentum=0").verdict.arrival],
    "11/4": lambda: [np.divide(*slope("11/4", -5, -1.5)[::-1])],
    "11/5": lambda: [run("11/5", "f=x1^2+50x2^2&start=-5,-1.5").verdict.arrival],
    "12/1": lambda: [*(tried := run("12/1").trials[0]), *loss("12/1").value(np.c_[1 - 2 * tried])],
    "12/2": lambda: [run("12/2").verdict.arrival],
    "12/3": lambda: run("12/3").points[:, 0] - np.log(2),
    "13/1": lambda: run("13/1").losses[-1:],
    "13/2": lambda: [loss("13/2").correct(run("13/2").points[-1])[0], len(loss("13/2").variables)],
    "13/4": lambda: [
        *(factors := max(np.transpose(loss("13/4").chain(run("13/4").points[0], 0)), key=np.prod)),
        factors.prod(),
        slope("13/4", *run("13/4").points[0])[0],
    ],
    "13/5": lambda: [run("13/5").losses.min()],
}


@pytest.mark.parametrize("key", [key for key, (chapter, _) in SCREENS["en"].items() if chapter.number < 20])
def test_each_number_in_the_prose_is_a_setting_or_comes_from_the_engine(key):
    screen = SCREENS["en"][key][1]
    figure = screen.figure
    conditions = [answer.text for task in screen.tasks for answer in task.answers]
    given = numbers(" ".join([figure.link, *figure.sliders.values(), *figure.buttons.values(), *conditions]))
    stated = numbers(" ".join(texts(screen))) - given - {"0", "1", "2"}
    computed = np.abs(np.hstack([np.nan, *CLAIMS.get(key, list)()]))
    for text in stated:
        assert float(text) in computed.round(len(text.partition(".")[2])), text


def test_the_outcomes_that_predictions_call_right():
    assert run("4/2").outcome is gd.Outcome.DIVERGED
    assert [run(key).outcome for key in ("10/1", "10/4", "11/5")] == ["oscillating", "converged", "slow"]
    assert run("12/4").verdict.arrival == 1
    assert run("4/5").outcome is gd.Outcome.CONVERGED
    assert run("6/4").outcome is gd.Outcome.STUCK
    assert np.sign(ends("6/1", -0.2, 2.2)).tolist() == [-1, 1]
    assert limit_for(1000) < 0.01 < limit_for(10)
    assert 0.8 < 2 / curvatures(EXAM, *EXAM.minimum)[-1] < 0.9
    assert not any(facts["converged"] for facts in views_of(SCREENS["en"]["8/1"][1].figure)[0].facts)
    assert not any(facts["converged"] for facts in views_of(SCREENS["en"]["8/4"][1].figure)[0].facts)


def test_a_line_by_hand_is_scored_at_every_position():
    facts = views_of(SCREENS["en"]["1/5"][1].figure)[0].facts
    for each in facts:
        assert each["loss"] == pytest.approx(np.mean((each["w0"] + each["w1"] * TAXI.x - TAXI.y) ** 2) / 2)
    assert [(each["w0"], each["w1"]) for each in facts[:2]] == [(0, 1), (0, 1.1)]


# Chapters that an instructor adds.

EXAMPLE = re.search(r"````markdown\n(.*?)````", (ROOT / "docs" / "course.md").read_text("utf-8"), re.DOTALL)[1]


def test_the_documented_chapter_works_in_one_language_alone(tmp_path):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    (tmp_path / "zh" / "99-kinks.md").write_bytes(EXAMPLE.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "en" / "98-broken.md").write_text("no title")
    (tmp_path / "en" / "1-twin.md").write_text(EXAMPLE)
    found = course("en", tmp_path)
    assert list(found.chapters) == [*course("en").chapters, 99]
    assert [str(mistake).split(",")[0] for mistake in found.mistakes] == ["en/1-twin.md", "en/98-broken.md"]
    blocks = pages.describe(*pages.places(found)["99/1"])["blocks"]
    assert [block["kind"] for block in blocks] == ["prose", "predict", "task", "prose"]


@pytest.mark.parametrize(
    ("right", "wrong", "line", "cause"),
    [
        ("# What if", "What if", 1, "begins with"),
        ("$J(w) = |w|$", "$w^$", 7, "cannot be typeset"),
        ("```figure", "```figur", 9, "figure, predict or task"),
        ("/descent", "/decent", 9, "/descent"),
        ("rate=0.3", "rate=-1", 9, "rate = “-1”"),
        ("rate=0.3", "rat=0.3", 9, "no “rat”"),
        ("show: landscape", "show: landskape", 9, "It has: landscape"),
        ("show: landscape", "shw: landscape", 9, "Cannot read"),
        ("landscape, losses, verdict", "profile", 9, "slider for one of: w"),
        ("landscape, losses, verdict\nslider: rate", "residuals\nslider: w", 9, "model=linear"),
        ("slider: rate", "slider: speed", 9, "no “speed”"),
        ("from 0.01 to 1", "from 1 to 0.01", 9, "Give the stops"),
        ("from 0.01 to 1", "from 0.01 to 1 by 1e-12", 9, "to 125 stops"),
        ("[x] No", "[ ] No", 15, "with [x]"),
        ("[x] loss < 0.05", "[x] loss < -1", 23, "No position"),
        ("[ ] slow", "[ ] sluggish", 23, "Cannot check “sluggish”"),
        ("```predict", "```figure", 15, "only one figure"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(tmp_path, right, wrong, line, cause):
    path = tmp_path / "20-kinks.md"
    path.write_text(EXAMPLE.replace(right, wrong), "utf-8")
    with pytest.raises(ChapterError, match=f"20-kinks.md, line {line}: .*{re.escape(cause)}"):
        chapter = read(path)
        pages.describe(chapter, chapter.screens[0])


def test_text_stays_text():
    html = to_html(r"<script>a</script> ![b](http://c/d) [e](javascript:f) $\text{<img src=g>} \href{javascript:h}{i}$")
    assert not re.search(r'<script|<img|href="javascript', html)


def test_a_term_is_tappable_once_and_only_as_a_whole_word():
    html = to_html(r"Separate rates, a rate, gradient descent and $\alpha w$, but not $\sqrt{x}$.", "en")
    tapped = re.findall(r"<button[^>]*>(.*?)</button>", html)
    assert [re.sub("<.*?>", "", each) for each in tapped] == ["rates", "gradient descent", "αw"]
    assert re.findall('popovertarget="(.*?)"', html) == re.findall(' id="(.*?)"', html)
    assert "<button" in to_html("调低学习率", "zh")
