"""The best weights of a regression, found without gradient descent, so that descent can be judged against them."""

from enum import StrEnum
from functools import cached_property

import numpy as np

from gd_core.fit.terms import Scaling
from gd_core.objective import Array, Mask

SETTLED = 1e-10  # a change in a row's score that counts as none


class Separation(StrEnum):
    """How the two classes lie. Without a penalty, only overlapping classes give the log-loss a minimum."""

    OVERLAPPING = "overlapping"
    SEPARABLE = "separable"  # some boundary has every row strictly on its own side
    TIED = "tied"  # some boundary has no row on the wrong side, but rows of both classes lie on it
    ONE_CLASS = "one class"


class Design:
    """A table's terms and targets. The work is done on standardised terms, whose sizes cannot upset it."""

    def __init__(self, terms: Array, y: Array, classifies: bool) -> None:
        self.terms, self.y, self.classifies = terms, y, classifies
        self.scaling = Scaling.of(terms)
        sizes = np.abs(self.scaling.mean / self.scaling.deviation) * ~self.scaling.constant
        self.rounding = 4e-16 * np.sqrt(terms.shape[1] * 100 + sizes @ sizes)  # how much of a spread may be noise

    def rows(self) -> Array:
        return np.asarray(np.c_[np.ones(len(self.y)), self.scaling.apply(self.terms)])

    @cached_property
    def factor(self) -> Array:
        """A few rows with the same mean products of columns as all the rows."""
        return np.asarray(np.linalg.qr(self.rows(), mode="r") / np.sqrt(len(self.y)))

    @cached_property
    def flat_directions(self) -> Array:
        """Rows: the changes of the weights that change no prediction."""
        _, spreads, directions = np.linalg.svd(self.factor)
        flat = directions[(spreads > self.rounding).sum() :]
        return np.asarray(np.where(np.abs(flat) > 1e-12, flat, 0))

    def minimum(self, penalties: Array) -> Array | None:
        """The best weights of the standardised terms, where each weight's square costs half its penalty."""
        if not self.classifies:
            basis = self._basis(penalties)
            rows, centre = self.rows() @ basis, self.y.mean()
            weights = basis @ (rows.T @ (self.y - centre) / len(rows))
            return np.asarray(np.r_[weights[0] + centre, weights[1:]])
        if np.ptp(self.y) == 0:
            return None
        weights, undecided = self._newton(penalties) if penalties.any() else self._unpenalised
        return weights if undecided.all() else None

    @cached_property
    def separation(self) -> Separation:
        if np.ptp(self.y) == 0:
            return Separation.ONE_CLASS
        _, undecided = self._unpenalised
        if undecided.all():
            return Separation.OVERLAPPING
        if not undecided.any():
            return Separation.SEPARABLE
        # These rows lie on one boundary. If they can be parted, a slight tilt of it does so.
        rest = Design(self.terms[undecided], self.y[undecided], classifies=True).separation
        return Separation.SEPARABLE if rest in (Separation.SEPARABLE, Separation.ONE_CLASS) else Separation.TIED

    @cached_property
    def _unpenalised(self) -> tuple[Array, Mask]:
        return self._newton(np.zeros(self.terms.shape[1] + 1))

    def _basis(self, penalties: Array) -> Array:
        """Columns: directions in which the penalised squared loss is a perfectly round bowl. Flat ones are left out."""
        lengths = np.sqrt(1 + penalties)
        bowl = np.r_[self.factor, np.diag(np.sqrt(penalties))] / lengths
        _, spreads, directions = np.linalg.svd(bowl, full_matrices=False)
        kept = spreads > self.rounding
        return np.asarray(directions[kept].T / spreads[kept] / lengths[:, None])

    def _newton(self, penalties: Array) -> tuple[Array, Mask]:
        """Newton's method on the log-loss. Also says which rows cannot be made ever surer at no cost to others."""
        basis, count = self._basis(penalties), len(self.y)
        rows = self.rows() @ basis * (2 * self.y - 1)[:, None]  # a positive margin is a right answer
        stiffness = basis.T * penalties @ basis

        def loss(θ: Array) -> float:
            return float(np.logaddexp(0, -rows @ θ).mean() + θ @ stiffness @ θ / 2)

        θ = np.zeros(basis.shape[1])
        for _ in range(200):
            margins, before = rows @ θ, loss(θ)
            doubts = np.exp(-np.logaddexp(0, margins))
            hessian = rows.T * (doubts * (1 - doubts)) @ rows / count + stiffness
            step = np.linalg.lstsq(hessian, doubts @ rows / count - stiffness @ θ)[0]
            gains = rows @ step
            if (np.abs(gains) <= SETTLED * (1 + np.abs(margins))).all():
                return basis @ (θ + step), np.ones(count, dtype=bool)
            if not penalties.any():
                if margins.min() > 1e-6:
                    return basis @ θ, np.zeros(count, dtype=bool)
                if gains.min() >= -SETTLED * gains.max():  # this way, the loss falls for ever
                    return basis @ θ, gains < 1e-6 * gains.max()
            while loss(θ + step) > before * (1 + 1e-12):
                step /= 2
            θ = θ + step
        return basis @ θ, np.ones(count, dtype=bool)
