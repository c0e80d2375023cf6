"""Questions on better steps: noise, momentum and Adam, line search and Newton's method."""

import numpy as np

from gd_core.explore.ranking import standing
from gd_ui.practice.by_hand import Computed
from gd_ui.practice.dice import Dice
from gd_ui.practice.question import Blank, Question, Setup, choice, polynomial, typeset, unbroken
from gd_ui.text.i18n import _
from gd_ui.text.numerals import number, point


def _bracketed(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


# Noise


def batch_slope(dice: Dice) -> Question:
    rows = [(x, 2 * x + dice.pick((-1, 0, 1, 2))) for x in (1, 2, 3, 4)]
    data = ";".join(f"{x},{y}" for x, y in rows)
    setup = Setup.of("logistic_valley", f"model=linear&data={data}&start=0,1&rate=0.05&steps=100&batch=2")
    first, second = dice.pick(((0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)))

    def slope(*batch: int) -> float:
        x, y = np.array(rows, dtype=float)[list(batch)].T
        return float(np.mean((x - y) * x))  # the line is y = x

    prompt = _(
        "A line is fitted to four rows. Each row by itself gives a slope of the loss along w₁: {slopes}. The next"
        " mini-batch holds only rows {first} and {second}.",
        slopes=", ".join(number(slope(i)) for i in range(4)),
        first=first + 1,
        second=second + 1,
    )
    working = _(
        "A batch takes the mean of its rows: {sum}. All four rows would give {whole}, and the difference is the noise.",
        sum=unbroken(f"({number(slope(first))} + {_bracketed(slope(second))}) / 2 = {number(slope(first, second))}"),
        whole=number(setup.trial.f.gradient([0, 1])[1]),
    )
    blank = Blank(_("The slope that this step uses"), slope(first, second))
    return Computed(_("A slope from a mini-batch"), prompt, setup, (blank,), (working,), "line")


def same_work(dice: Dice) -> Question:
    setup = Setup.of("logistic_valley", "standardise=1&start=0,0&rate=2&steps=200&batch=2")
    rows, batch = dice.pick((6000, 60_000, 120_000)), dice.pick((20, 50, 100, 200))
    prompt = _(
        "A table has {rows} rows, and each mini-batch has {batch}. The work of a step goes by the rows that it sees.",
        rows=f"{rows:,}",
        batch=batch,
    )
    working = _(
        "One pass through the data, an epoch, is {sum} small steps. Each is noisy, but together they get much further.",
        sum=unbroken(f"{rows} / {batch} = {rows // batch}"),
    )
    blank = Blank(_("Mini-batch steps for the work of one step on all rows"), rows // batch)
    return Computed(_("Many cheap steps"), prompt, setup, (blank,), (working,), "path")


def shrink_the_cloud(dice: Dice) -> Question:
    query = f"f=x^2+y^2&start=-4,{dice.pick((-2, 2))}&window=-5,3,-3,3&rate=0.2&noise={dice.pick((2, 3))}"
    setup = Setup.of("descent", f"{query}&steps=200&seed={dice.pick(range(1, 50))}")
    changes = {
        "steps=400": _("Take twice as many steps"),
        "steps=200&rate=0.4": _("Double the rate"),
        "steps=200&schedule=fractional:0.2": _("Let the rate decay"),
    }
    runs = {change: Setup.of("descent", f"{query}&seed={setup.link['seed']}&{change}").run for change in changes}
    late = {change: float(run.losses[-50:].mean()) for change, run in runs.items()}
    prompt = _("The slope is noisy, so at a constant rate the ball ends up wandering in a cloud around the minimum.")
    working = _(
        "The noise does not fade at the minimum, so only shorter steps can calm the ball. The mean loss of the last"
        " 50 steps goes from {now} to: {results}.",
        now=number(setup.run.losses[-50:].mean(), 2),
        results="; ".join(f"{changes[change]} → {number(loss, 2)}" for change, loss in late.items()),
    )
    blank = choice(_("What shrinks the cloud?"), changes, min(late, key=late.__getitem__), dice)
    return Question(_("The cloud"), prompt, setup, (blank,), (working,), "path")


# Momentum


def momentum_by_hand(dice: Dice) -> Question:
    start, rate, beta = dice.sign() * dice.pick((5, 10)), dice.pick((0.1, 0.2)), dice.pick((0.5, 0.9))
    setup = Setup.of(
        "descent", f"f=x^2&start={start}&rate={rate}&steps=2&window=-12,12&optimizer=momentum&momentum={beta}"
    )
    x, slopes = setup.run.points[:, 0].round(9).tolist(), setup.run.gradients[:, 0].tolist()
    prompt = _(
        "{given} With momentum, each step is the plain step plus {beta} times the last step. The first"
        " has no last step.",
        given=setup.given,
        beta=beta,
    )
    first = f"{number(x[0])} − {rate} × {_bracketed(slopes[0])} = {number(x[1])}"
    second = f"{number(x[1])} − {rate} × {_bracketed(slopes[1])} + {beta} × {_bracketed(x[1] - x[0])} = {number(x[2])}"
    working = (
        _("The first step is plain: {sum}.", sum=unbroken(first)),
        _("The second also carries a share of the first: {sum}.", sum=unbroken(second)),
    )
    blanks = tuple(Blank(_("x after step {step}", step=step), x[step]) for step in (1, 2))
    return Computed(_("Momentum by hand"), prompt, setup, blanks, working)


def top_speed(dice: Dice) -> Question:
    slope, rate, beta = dice.pick((1, 2, 3)), dice.pick((0.1, 0.2)), dice.pick((0.5, 0.8, 0.9))
    query = (
        f"f={polynomial({'x': slope})}&start=0&rate={rate}&steps=300&window=-50,5&optimizer=momentum&momentum={beta}"
    )
    setup = Setup.of("descent", query)
    length = round(float(setup.run.points[-2, 0] - setup.run.points[-1, 0]), 6)
    prompt = _(
        "On a long hillside the slope is always {slope}. The rate is {rate}, and momentum keeps {beta} of each step.",
        slope=slope,
        rate=rate,
        beta=beta,
    )
    working = _(
        "The steps stop growing when the share that is lost equals the new push: {sum}.",
        sum=unbroken(f"{rate} × {slope} / (1 − {beta}) = {number(length)}"),
    )
    return Computed(_("Top speed"), prompt, setup, (Blank(_("The length that the steps tend to"), length),), (working,))


def choose_beta(dice: Dice) -> Question:
    kappa, rate, good = dice.pick(((20, 0.04, 0.5), (50, 0.018, 0.65), (100, 0.009, 0.75)))
    query = f"f=x1^2+{kappa}x2^2&start=-5,{dice.sign()}&window=-6,4,-2.5,2.5&rate={rate}&steps=300"
    runs = {beta: Setup.of("descent", f"{query}&optimizer=momentum&momentum={beta}").run for beta in (0, good, 0.99)}
    best = min(runs, key=lambda beta: standing(runs[beta]))
    setup = Setup.of("descent", f"{query}&optimizer=momentum&momentum={best}")
    prompt = _("{given} Momentum keeps a share β of each step.", given=setup.given)
    working = _(
        "With β = {best} it arrives at step {soon}. With none it creeps until step {late}, and with 0.99 it swings"
        " past the minimum again and again.",
        best=best,
        soon=runs[best].verdict.arrival,
        late=runs[0].verdict.arrival,
    )
    blank = choice(_("Which β settles first?"), {beta: number(beta) for beta in runs}, best)
    return Question(_("How much momentum?"), prompt, setup, (blank,), (working,))


def adams_first_step(dice: Dice) -> Question:
    start, rate = f"{dice.sign() * dice.pick((3, 4))},{dice.sign() * dice.pick((1, 2))}", dice.pick((0.1, 0.3, 0.5))
    setup = Setup.of(
        "descent", f"f=x^2+{dice.pick((10, 50))}y^2&start={start}&window=-5,5,-3,3&rate={rate}&steps=1&optimizer=adam"
    )
    prompt = _(
        "{given} Adam divides the slope along each axis by the size of that axis's recent slopes. So far it has seen"
        " only {gradient}.",
        given=setup.given,
        gradient=unbroken(point(setup.run.gradients[0])),
    )
    end = setup.run.points[1].round(6).tolist()
    working = _(
        "Each slope divided by its own size is 1 or −1. So each variable moves downhill by just the rate, to {end}.",
        end=unbroken(point(end)),
    )
    blanks = tuple(Blank(_("{name} after one step", name=name), value) for name, value in zip("xy", end, strict=True))
    return Computed(_("Adam's first step"), prompt, setup, blanks, (working,))


# Line search and Newton's method


def backtracking(dice: Dice) -> Question:
    a, rate = dice.pick(((1, 3), (1, 5), (2, 2), (2, 3), (3, 1), (5, 1)))
    setup = Setup.of(
        "descent",
        f"f={polynomial({'x^2': a})}&start={dice.sign()}&window=-4,4&rate={rate}&steps=1&schedule=backtracking",
    )
    run, slope = setup.run, float(setup.run.gradients[0, 0])
    prompt = _(
        "{given} Backtracking halves the rate until the loss falls by at least a tenth of what the slope promises."
        " The promise is rate × slope².",
        given=setup.given,
    )
    working = tuple(
        _(
            "At rate {rate} the loss would be {loss}, and it must be at most {needed}.",
            rate=number(tried),
            loss=number(float(run.f.value(run.points[0] - tried * slope))),
            needed=number(run.losses[0] - tried * slope**2 / 10),
        )
        for tried in run.trials[0].tolist()
    )
    return Computed(
        _("Backtracking"), prompt, setup, (Blank(_("The rate that it takes"), float(run.rates[0])),), working
    )


def newton_by_hand(dice: Dice) -> Question:
    b, start = dice.pick(((1, 2), (4, 1), (7, 3), (8, 2), (9, 2), (12, 4)))
    formula = polynomial({"x^3": 1, "x": -3 * b})
    setup = Setup.of("descent", f"f={formula}&start={start}&window=0,5&rate=1&steps=1&optimizer=newton")
    run = setup.run
    slope, bend, end = run.gradients[0, 0], run.f.hessian([start])[0, 0], round(float(run.points[1, 0]), 9)
    prompt = _(
        "On {loss}, the slope at x = {start} is {slope} and the curvature is {bend}. Newton's method goes to the bottom"
        " of the parabola that has both.",
        loss=unbroken(typeset(formula)),
        start=start,
        slope=number(slope),
        bend=number(bend),
    )
    working = _(
        "It steps against the slope, by the slope divided by the curvature: {sum}.",
        sum=unbroken(f"{start} − {_bracketed(slope)} / {number(bend)} = {number(end)}"),
    )
    return Computed(_("Newton by hand"), prompt, setup, (Blank(_("x after step {step}", step=1), end),), (working,))


def where_newton_ends(dice: Dice) -> Question:
    start = dice.sign() * dice.pick((0.3, 0.4, 1.2, 2))
    setup = Setup.of("descent", f"f=x^4-4x^2&start={start}&window=-2.4,2.4&rate=1&steps=12&optimizer=newton")
    run = setup.run
    options = {-1: _("In the left valley"), 0: _("On the hill between them"), 1: _("In the right valley")}
    prompt = _("Newton's method sets out from x = {start}, on a loss with two valleys.", start=number(start))
    working = _(
        "Newton's method seeks a level point, whether high or low. The curvature at the start is {bend}: where it is"
        " below 0, the parabola is upside down and the step leads uphill. This run ends at {end}.",
        bend=number(run.f.hessian([start])[0, 0]),
        end=number(round(run.points[-1, 0], 6)),
    )
    blank = choice(_("Where does it end?"), options, int(np.sign(round(run.points[-1, 0]))))
    return Question(_("Any level point"), prompt, setup, (blank,), (working,))


def exact_turn(dice: Dice) -> Question:
    stretch = dice.pick((3, 5, 10))
    query = f"f=x^2+{stretch}y^2&start={dice.sign() * 4},{dice.sign()}&window=-5,5,-2.5,2.5&rate=1&steps=12"
    setup = Setup.of("descent", f"{query}&schedule=exact")
    first, second = np.diff(setup.run.points[:3], axis=0) @ [1, 1j]
    angle = round(abs(float(np.angle(second / first, deg=True))))
    prompt = _("In this valley, each step follows −∇J to the lowest point along that line.")
    working = _(
        "At the lowest point of the line, the ground is level along it. So the next gradient has no part along the"
        " last step, and the path turns by {angle}°.",
        angle=angle,
    )
    blank = choice(
        _("By what angle does the second step turn?"), {each: f"{each}°" for each in (0, 45, 90, 180)}, angle
    )
    return Question(_("Exact line search"), prompt, setup, (blank,), (working,))
