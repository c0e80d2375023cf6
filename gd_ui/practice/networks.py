"""Questions on a neural network: its size, one weight's step, and why it fails to learn."""

import gd_core as gd
from gd_ui.charts.chain import telling_row
from gd_ui.practice.by_hand import Computed
from gd_ui.practice.dice import Dice
from gd_ui.practice.question import Blank, Question, Setup, choice, unbroken
from gd_ui.settings.values import Link
from gd_ui.text.i18n import _
from gd_ui.text.numerals import number


def _setup(link: Link) -> Setup:
    link = {"data": "xor", "hidden": "4", "rate": "1", "steps": "300"} | link
    return Setup.of("network", "&".join(f"{name}={text}" for name, text in link.items()))


def _network(setup: Setup) -> gd.Network:
    assert isinstance(setup.trial.f, gd.Network)
    return setup.trial.f


def count_the_weights(dice: Dice) -> Question:
    first, second = dice.pick((3, 4, 5, 6)), dice.pick((2, 3, 4))
    setup = _setup({"data": "rings", "hidden": f"{first},{second}"})
    net = _network(setup)
    prompt = _(
        "This network has 2 inputs, hidden layers of {first} and {second} units, and 1 output unit. Each unit has a"
        " weight for everything in the layer before it, and one bias.",
        first=first,
        second=second,
    )
    layers = " + ".join(f"{units} × ({inputs} + 1)" for inputs, units in zip(net.sizes, net.sizes[1:], strict=False))
    working = _("Count layer by layer: {sum}. The gradient has as many slopes.", sum=f"{layers} = {len(net.variables)}")
    blank = Blank(_("How many numbers does each step change?"), len(net.variables))
    return Question(_("Count the weights"), prompt, setup, (blank,), (working,), "model")


def one_weight(dice: Dice) -> Question:
    rate, seed = dice.pick((2, 3)), dice.pick(range(1, 13))
    link = {"data": "moons", "rate": str(rate), "seed": str(seed), "chain": "1"}
    net = _network(_setup(link))
    start = net.initial(seed)
    index = int(abs(net.gradient(start)[:8]).argmax())  # of the first layer's weights, the one that moves most
    setup = _setup(link | {"weight": str(index + 1)})
    chain, row = net.chain(start, index), telling_row(net, start, index)
    # On paper, one works with the numbers as they are printed.
    error, onward, slope, signal = (round(float(factor[row]), 2) for factor in chain)
    weight, mean = round(float(start[index]), 2), round(float(chain.products.mean()), 3)
    product, moved = round(error * onward * slope * signal, 10), round(weight - rate * mean, 10)
    prompt = _(
        "Take one weight of a hidden unit, and the row at ★. At the start, prediction − label is {error}, the unit's"
        " effect on the score is {onward}, its activation's slope is {slope}, and the weight multiplies {signal}."
        " Over all rows, the mean slope is {mean}. The weight is {weight} and the learning rate {rate}."
        " Give two decimals or more.",
        **{"error": number(error), "onward": number(onward), "slope": number(slope), "signal": number(signal)},
        **{"mean": number(mean), "weight": number(weight), "rate": number(rate)},
    )
    factors = " × ".join(f"({number(each)})" if each < 0 else number(each) for each in (error, onward, slope, signal))
    working = (
        _("By the chain rule, the four numbers multiply: {sum}.", sum=unbroken(f"{factors} = {number(product, 8)}")),
        _(
            "The step follows the mean slope, and not one row's: {sum}.",
            sum=unbroken(f"{number(weight)} − {number(rate)} × ({number(mean)}) = {number(moved, 8)}"),
        ),
    )
    blanks = Blank(_("This row's slope"), product), Blank(_("The weight after one step"), moved)
    return Computed(_("One weight by the chain rule"), prompt, setup, blanks, working, "model")


def mend_it(dice: Dice) -> Question:
    """Each change is tried, and the one that ends with the lowest loss is right."""
    sound = {"data": dice.pick(("xor", "rings")), "hidden": "4", "rate": "1", "zeros": "0"}
    link = sound | dice.pick(({"hidden": "0"}, {"zeros": "1"}, {"rate": "0.01"}))
    setup, more = _setup(link), {"0": "4", "4": "8"}[link["hidden"]]
    changes = {
        _("Give it {count} hidden units.", count=more): {"hidden": more},
        _("Multiply the rate by 100."): {"rate": f"{100 * float(link['rate']):g}"},
        _("Start from new random weights."): {"zeros": "0", "seed": "2"},
    }
    losses = {label: float(_setup(link | change).run.losses[-1]) for label, change in changes.items()}
    prompt = _(
        "This network has {units} hidden units, and starts from {start}. After 300 steps at rate {rate}, its loss is"
        " still {loss}.",
        units=link["hidden"],
        start=_("all zeros") if link["zeros"] == "1" else _("random weights"),
        rate=link["rate"],
        loss=number(setup.run.losses[-1], 2),
    )
    working = [
        _("{change} The loss then ends at {loss}.", change=label, loss=number(loss, 2))
        for label, loss in losses.items()
    ]
    blank = choice(
        _("Which one change helps most?"),
        {label: label for label in changes},
        min(losses, key=losses.__getitem__),
        dice,
    )
    return Question(_("Why does it not learn?"), prompt, setup, (blank,), tuple(working), "model")


def read_the_training(dice: Dice) -> Question:
    setup = _setup({"data": "rings", "rate": dice.pick(("0.05", "0.1", "1", "2", "20"))})
    options = {
        gd.Outcome.SLOW: _("It is still learning: raise the rate, or take more steps."),
        gd.Outcome.CONVERGED: _("It has learnt: the rate suits it."),
        gd.Outcome.OSCILLATING: _("It overshoots: lower the rate."),
    }
    prompt = _(
        "This is a network's loss while it trains. Its landscape cannot be drawn, so this curve is all you have."
    )
    right, rows = _network(setup).correct(setup.run.points[-1]) or (0, 0)
    working = _(
        "The rate was {rate}, and it ends with {right} of {rows} rows right. Read its curve like a ball's.",
        rate=number(setup.run.rate),
        right=right,
        rows=rows,
    )
    blank = choice(_("What does the curve say?"), options, setup.run.outcome)
    return Question(_("Read the training"), prompt, setup, (blank,), (working,), "losses")
