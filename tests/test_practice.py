"""The practice questions, held against exact arithmetic."""

import json
import re
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as some

import gd_core as gd
from gd_ui.compute import sweeps, tuning
from gd_ui.lessons import LESSONS
from gd_ui.practice import basics, by_hand, choosing, misconceptions, paper, picture, reading
from gd_ui.practice.dice import Dice
from gd_ui.practice.progress import Attempt, Progress
from gd_ui.practice.sets import MISCONCEPTIONS, SEEDS, TOPICS, Set
from gd_ui.text import i18n

seeds = some.integers(0, SEEDS - 1)
hand = some.sampled_from([1, 5])
NUMBERS = range(1, 9)


def question(seed, number):
    return Set(seed).question(number)


@pytest.fixture(autouse=True)
def english():
    i18n.language.set("en")
    yield
    i18n.language.set("en")


class Exact:
    """A question's quadratic loss in fractions, read from its link without the engine."""

    def __init__(self, q):
        link = q.setup.link
        self.terms = re.findall(r"([+-]?)(?=[\dxy])([\d.]*)(x\^2|y\^2|x\*y|x|)", link["f"])
        self.start, self.rate = [Fraction(x) for x in link["start"].split(",")], Fraction(link["rate"])

    def loss(self, x, y=0):
        powers = {"x^2": x * x, "y^2": y * y, "x*y": x * y, "x": x, "": 1}
        return sum(Fraction(sign + (factor or "1")) * powers[term] for sign, factor, term in self.terms)

    def slope(self, p, i):
        """A central difference is exact for a quadratic."""
        ahead, behind = ([x + way * (k == i) for k, x in enumerate(p)] for way in (1, -1))
        return (self.loss(*ahead) - self.loss(*behind)) / 2

    def step(self, p, rate=None):
        return [x - (rate or self.rate) * self.slope(p, i) for i, x in enumerate(p)]

    def slips(self, p):
        yield "added the gradient", self.step(p, -self.rate)
        yield "forgot the learning rate", self.step(p, 1)
        yield "used the loss J", [x - self.rate * self.loss(*p) for x in p]
        if len(p) == 2:
            x, y = self.step(p)
            yield "one coordinate before", [x, self.step([x, p[1]])[1]]
            yield "one coordinate before", [self.step([p[0], y])[0], y]


def marked(q, texts):
    return Attempt(dict(enumerate(map(str, texts)))).mark(q)


def every(kind):
    """The question for every way that the dice can fall."""
    waiting = [()]

    class Loaded(Dice):
        def __init__(self, throws):
            self.throws, self.used = throws, 0

        def pick(self, options):
            if self.used == len(self.throws):
                waiting.extend((*self.throws, other) for other in range(1, len(options)))
                self.throws = (*self.throws, 0)
            self.used += 1
            return options[self.throws[self.used - 1]]

        def shuffled(self, items):
            return tuple(items)

    while waiting:
        yield kind(Loaded(waiting.pop()))


@given(seeds, hand)
def test_steps_are_right_as_fractions_or_rounded(seed, number):
    q = question(seed, number)
    exact = Exact(q)
    first = exact.step(exact.start)
    both = first + exact.step(first)
    assert [Fraction(blank.key.replace("−", "-")) for blank in q.blanks] == both
    assert marked(q, both).right
    assert marked(q, [f"{float(x):.2f}" for x in both]).right
    assert not marked(q, [*both[:-1], both[-1] + Fraction(7, 100)]).right


@given(seeds, hand)
def test_each_mistake_is_named_in_either_step(seed, number):
    q = question(seed, number)
    exact = Exact(q)
    first = exact.step(exact.start)
    tries = [(1, words, end + exact.step(end)) for words, end in exact.slips(exact.start)]
    tries += [(2, words, first + end) for words, end in exact.slips(first)]
    for step, words, answers in tries:
        for texts in (answers, [f"{float(x):.2f}" for x in answers]):
            marking = marked(q, texts)
            assert not marking.right
            assert words in marking.text
            assert f"step {step}" in marking.text


@pytest.mark.parametrize(
    ("exact", "good", "bad"),
    [
        (2.565, [2.565, 2.56, 2.57, 2.6], [2.5, 3, 2.55, 2.564, -2.565]),
        (0.128, [0.13, 0.128], [0.1, 0.12, 0]),
        (0.032, [0.03, 0.032], [0, 0.04]),
        (0, [0], [0.01]),
    ],
)
def test_sensible_rounding(exact, good, bad):
    assert all(by_hand.rounds_to(exact, typed) for typed in good)
    assert not any(by_hand.rounds_to(exact, typed) for typed in bad)


@pytest.mark.parametrize("number", [1, 7])
@pytest.mark.parametrize("text", ["", " ", "x", "1,5", "1/0", "1e999", "<b>", "9" * 5000])
def test_an_unreadable_answer_is_explained_and_not_marked(number, text):
    assert isinstance(marked(question(1, number), [text, "1"]), str)


def test_extreme_answers():
    assert not marked(question(1, 5), ["1e308"] * 4).right
    assert [isinstance(marked(question(1, 7), [rate]), str) for rate in ("0", "-1", "1e300")] == [True] * 3
    assert "smaller" in marked(question(1, 7), ["1e90"]).text
    assert "larger" in marked(question(1, 7), ["1e-90"]).text


@given(seeds, some.integers(1, 250))
def test_a_challenge_is_solvable_unsolved_and_marked_as_it_says(seed, percent):
    q = question(seed, 7)
    exact, best = Exact(q), Fraction(q.blanks[0].key)

    def share_left(rate):
        p = exact.start
        for _step in range(int(q.setup.link["steps"])):
            p = exact.step(p, rate)
        return (sum(x * x for x in p) / sum(x * x for x in exact.start)) ** 0.5

    assert share_left(best) < 0.005
    assert marked(q, [best]).right
    assert share_left(exact.rate) > 0.2
    assert not marked(q, [exact.rate]).right
    rate = best * percent / 100
    assert marked(q, [rate]).right == (share_left(rate) <= 0.02)
    assert any(
        run.outcome is gd.Outcome.CONVERGED for run in sweeps.run(tuning.rate_sweep(q.setup.trial, q.setup.window))
    )


def test_every_loss_curve_has_the_shape_of_its_answer():
    seen = set()
    for q in every(reading.loss_curve):
        losses = q.setup.run.losses / q.setup.run.losses[0]
        shapes = {
            ("It is too small.", "Raise it and start again."): 0.4 < losses[50] < losses[25] - 0.05 < 0.9,
            ("It is good.", "Keep it."): losses[25] < 1e-3,
            ("It is too large for the late steps.", "Lower it and redo only the late steps."): (
                0.04 < losses[10:].min() <= losses[10:].max() < 0.6 and abs(losses[50] - losses[24]) < 0.01
            ),
            ("It is far too large.", "Lower it and start again."): 1 < losses[1] < losses[25] < losses[50],
        }
        seen.add(answer := tuple(blank.key for blank in q.blanks))
        assert [each for each, holds in shapes.items() if holds] == [answer], q.setup.link
    assert len(seen) == 4


def test_every_valley_is_decided_by_the_first_step_and_clear_of_the_ridge():
    crossings = set()
    for q in every(reading.valley):
        start, *later = q.setup.run.points[:, 0]
        side = 1 if "right" in q.blanks[0].key else -1
        assert min(side * x for x in later) > 0.3, q.setup.link
        assert q.setup.run.outcome is gd.Outcome.CONVERGED
        crossings.add(side * start < 0)
    assert crossings == {True, False}


@pytest.mark.parametrize(
    ("kind", "answer"),
    [
        (misconceptions.rate_below_one, "It settles"),
        (misconceptions.cannot_blow_up, "It flies off"),
        (misconceptions.nan_is_a_bug, "The rate is too large"),
        (misconceptions.stopped_means_found, "On a flat ledge"),
        (misconceptions.scaling_cannot_matter, "Less than a tenth"),
        (misconceptions.weights_should_settle, "They grow for ever"),
    ],
)
def test_every_run_refutes_its_misconception(kind, answer):
    assert all(q.blanks[0].key.startswith(answer) for q in every(kind))


@pytest.mark.parametrize(
    ("kind", "times"),
    [
        (misconceptions.points_at_the_minimum, -1),
        (misconceptions.arrow_along_the_surface, 1),
        (misconceptions.only_the_sign, Fraction(1, 10)),
    ],
)
def test_answers_about_the_gradient(kind, times):
    for q in every(kind):
        exact, (blank,) = Exact(q), q.blanks
        answer = [Fraction(x) for x in blank.key.strip("()").replace("−", "-").split(",")]
        assert answer == [times * exact.slope(exact.start, i) for i in range(len(exact.start))]
        assert len(set(blank.options)) == 3


def test_the_sets_and_the_manual_hold_every_misconception():
    kinds = {kind.__name__ for row in MISCONCEPTIONS for kind in row}
    assert kinds == set(re.findall(r"def ([a-z]\w+)", Path(misconceptions.__file__).read_text("utf-8")))
    manual = (Path(__file__).parents[1] / "docs" / "practice.md").read_text("utf-8")
    for row in MISCONCEPTIONS:
        for kind, number in zip(row, (3, 6, 8), strict=True):
            assert re.search(rf"seed={MISCONCEPTIONS.index(row)}&q={number}`.*`{kind.__name__}`", manual)


@given(seeds, some.sampled_from(NUMBERS))
def test_the_key_is_right_and_the_lesson_accepts_the_link(seed, number):
    q = question(seed, number)
    assert marked(q, [blank.answer for blank in q.blanks]).right
    lesson = LESSONS[q.setup.lesson]
    assert q.setup.link.keys() <= set(lesson.settings)
    assert not lesson(q.setup.link).check()
    if q.blanks[0].options:
        assert not marked(q, [(blank.answer + 1) % len(blank.options) for blank in q.blanks]).right


@pytest.mark.parametrize("language", i18n.LANGUAGES)
@pytest.mark.parametrize(
    ("first", "digest"),
    [(0, "cfb566ccbbdd"), (2026, "e427f59da311"), (SEEDS - 12, "3f51a857d5df")],
)
def test_links_to_sets_never_change(language, first, digest):
    i18n.language.set(language)
    questions = [question(seed, number) for seed in range(first, first + 12) for number in NUMBERS]
    facts = [(q.setup.lesson, q.setup.link, [float(blank.answer) + 0.0 for blank in q.blanks]) for q in questions]
    assert sha256(repr(facts).encode()).hexdigest()[:12] == digest


def test_set_1():
    assert [question(1, number).setup.link["f"] for number in (1, 4, 5)] == [
        "2x^2+8x+1",
        "x^4-5x^2+x",
        "2x^2-2x*y+2y^2",
    ]
    assert [line.replace("\u00a0", " ") for line in question(1, 1).working] == [
        "J′(x) = 4x + 8",
        "Step 1: the gradient at 3 is 20, so the next point is 3 − 0.3 × 20 = −3.",
        "Step 2: the gradient at −3 is −4, so the next point is −3 − 0.3 × (−4) = −1.8.",
    ]


def test_a_picture_gives_nothing_away():
    for number in NUMBERS:
        q = question(1, number)
        scene = picture.scene(q.setup, q.picture, answered=False)
        assert scene.runners[0].colour == "ink"
        assert q.picture != "start" or [mark.x for mark in scene.panels[0].marks] == ["start_x"]


@pytest.mark.parametrize("seed", range(3))
def test_the_worksheet_asks_and_only_the_key_answers(seed):
    sheet, key = paper.worksheet(Set(seed), "en"), paper.answer_key(Set(seed), "en")
    for page in (sheet, key):
        assert not re.search(r"http(?!://www.w3.org/2000/svg)|src=|href=|url\(|<script|\bnan\b", page)
    asked, answered = (
        ["".join(section.itertext()) for section in ElementTree.fromstring(re.search("<main>.*</main>", page)[0])]
        for page in (sheet, key)
    )
    for number, left, right in zip(NUMBERS, asked[-8:], answered[-8:], strict=True):
        q = question(seed, number)
        assert q.prompt in left
        assert all(line in right and line not in left for line in q.working)
        assert all(blank.key in right for blank in q.blanks)


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_paper_is_in_the_readers_language(language):
    page = paper.worksheet(Set(1), language)
    assert f'lang="{language}"' in page
    assert i18n._("Steps by hand") in page


@pytest.mark.parametrize("topic", TOPICS)
def test_a_topic_is_answerable_printable_and_in_the_manual(topic):
    for chosen in (Set(1, topic), Set(2026, topic)):
        for q in map(chosen.question, chosen.numbers):
            assert marked(q, [blank.answer for blank in q.blanks]).right
            assert not LESSONS[q.setup.lesson](q.setup.link).check()
    assert paper.answer_key(Set(1, topic), "zh").count("<section>") == len(chosen.numbers)
    assert f"`{topic}`" in (Path(__file__).parents[1] / "docs" / "practice.md").read_text("utf-8")


def test_links_to_the_first_topics_never_change():
    sets = [Set(seed, topic) for seed in range(4) for topic in list(TOPICS)[:8]]
    questions = [each.question(number) for each in sets for number in each.numbers]
    facts = [(q.setup.link, [round(float(blank.answer), 6) + 0.0 for blank in q.blanks]) for q in questions]
    assert sha256(repr(facts).encode()).hexdigest()[:12] == "9ddbee9afd92"


@given(seeds)
def test_the_first_chapters_answers_by_hand(seed):
    q = basics.loss_of_a_line(Dice(seed))
    w0, w1 = map(int, q.setup.link["start"].split(","))
    misses = [w0 + w1 * x - int(row.split(",")[1]) for x, row in enumerate(q.setup.link["data"].split(";"), 1)]
    assert marked(q, [Fraction(sum(miss**2 for miss in misses), 6)]).right
    assert not marked(q, [Fraction(sum(miss**2 for miss in misses), 3)]).right
    q = basics.residual(Dice(seed))
    assert q.blanks[0].answer == misses[int(q.blanks[0].label[-1]) - 1]
    q = basics.measure_the_slope(Dice(seed))
    assert q.blanks[0].answer == Exact(q).slope(Exact(q).start, 0)


def test_the_answers_about_choosing():
    for q in every(choosing.ladder):
        ends = {rate: abs(1 - 2 * float(q.setup.link["f"][:-3]) * float(rate)) for rate in q.blanks[0].options}
        assert q.blanks[0].key == min(ends, key=ends.get) == q.blanks[0].options[2]
        assert ends[q.blanks[0].options[3]] > 1
    for q in every(choosing.bold_driver):
        rate = float(q.setup.link["rate"])
        assert q.blanks[0].answer == pytest.approx(rate * 1.05 if rate < 1 else rate / 2)
    for q in every(choosing.more_rows):
        assert q.blanks[0].answer == ("a mean" in q.prompt)


def test_an_answer_copied_from_the_solution_does_not_score():
    q, attempt = question(1, 1), Attempt({0: "9", 1: "9"})
    assert not attempt.mark(q).right
    attempt.entries = {index: blank.key for index, blank in enumerate(q.blanks)}
    assert "does not count" in attempt.mark(q).text
    assert attempt.right is False


def test_the_work_on_every_set_comes_back_from_the_tab():
    before, after = Progress(Set(5)), Progress()
    before.attempt(2).entries = {0: "1"}
    before.choose("loss")
    before.attempt(1).entries = {0: "1/2"}
    after.restore(json.loads(json.dumps(before.saved())), place=True)
    assert after == before
    after.restore({"work": [], "place": {"seed": 1, "topic": "none", "q": 1}}, place=True)
    assert after == before
