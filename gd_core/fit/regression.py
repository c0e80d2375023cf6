"""Linear and logistic regression: a convex loss in one weight for each term, after the intercept."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from inspect import getsource
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from gd_core.dataset import Dataset
from gd_core.errors import DataError
from gd_core.fit.losses import curvature, logistic, penalised, squared, times
from gd_core.fit.model import Loss, Model, as_rows, fingerprint
from gd_core.fit.optimum import Design, Separation
from gd_core.fit.terms import Scaling, check_degree, expand, term_names
from gd_core.objective import Array

_source = cache(getsource)
_DEFINITIONS = """loss = {}
J, dJ = loss(x, y)
ddJ = lambda θ: {} * curvature(x, logistic={})(θ)
"""
_WITH_PENALTY = """penalties = np.array([0] + [{!r}] * {})
bare_loss, bare_ddJ = loss, ddJ
loss = lambda x, y: penalised(*bare_loss(x, y), penalties)
J, dJ = loss(x, y)
ddJ = lambda θ: bare_ddJ(θ) + np.diag(penalties)
"""


@dataclass(frozen=True, kw_only=True)
class Fit(Model):
    """A regression's loss. `x` has a column for each term, or is flat if there is only one."""

    model: Loss = field(compare=False, repr=False)  # `logistic` or `squared`, before any penalty
    design: Design = field(compare=False, repr=False)
    scaling: Scaling | None = field(compare=False, repr=False)  # None if the terms are used as they are
    degree: int
    summed: bool
    ridge: float = 0.0
    bare: "Fit | None" = field(compare=False, repr=False, default=None)  # the same without its penalty

    @property
    def terms(self) -> tuple[str, ...]:
        """What each weight after the intercept multiplies."""
        return term_names(self.data.x_names, self.degree)

    def scores(self, points: ArrayLike, x: ArrayLike) -> Array:
        weights, terms = np.asarray(points, dtype=float), expand(as_rows(x, self.data), self.degree)
        with np.errstate(all="ignore"):
            terms = self.scaling.apply(terms) if self.scaling else terms
            return np.asarray(weights[..., :1] + weights[..., 1:] @ terms.T)

    def in_data_units(self, points: ArrayLike) -> Array:
        """Points as weights of the table's own columns, intercept first."""
        weights = np.array(points, dtype=float)
        return self.scaling.to_raw(weights) if self.scaling else weights

    def from_data_units(self, weights: ArrayLike) -> Array:
        points = np.array(weights, dtype=float)
        return self.scaling.from_raw(points) if self.scaling else points

    @property
    def penalties(self) -> Array:
        """What the ridge adds to the curvature along each weight."""
        return _penalties(self.ridge if self.summed else self.ridge / len(self.y), len(self.variables))

    # The same regression, with one thing changed.

    @cached_property
    def standardised(self) -> "Fit | None":
        """The loss on standardised terms, in the same batches. None if they already are."""
        if self.scaling:
            return None
        fit = _fit(self.data, self.design, self.design.scaling, self.degree, self.summed)
        return fit.with_ridge(self.ridge).sampled_like(self)

    def with_ridge(self, ridge: float) -> "Fit":
        if not (isinstance(ridge, Real) and 0 <= ridge < np.inf):
            raise DataError("The ridge penalty must be a finite number, 0 or more.")
        if ridge == self.ridge:
            return self
        bare = self.bare or self
        return (_with_penalty(bare, float(ridge)) if ridge else bare).sampled_like(self)

    def on(self, data: Dataset) -> "Fit":
        """The mean loss of the same weights on other rows: scaled as the training rows were, and with no penalty."""
        design = _design(data, self.degree, self.classifies)
        return _fit(data, design, self.scaling, self.degree, summed=False)

    # What is known without descending.

    @property
    def minimum(self) -> Array | None:
        """None if the loss falls for ever. Of many equally good points, the one that plain descent from 0 reaches."""
        return self._minimum

    @cached_property
    def _minimum(self) -> Array | None:
        own = self.design.scaling
        deviations = self.scaling.deviation if self.scaling else 1
        penalties = _penalties(self.ridge / len(self.y), len(self.variables))
        best = self.design.minimum(penalties * np.r_[1, deviations / own.deviation] ** 2)
        if best is None:
            return None
        best = self._from_design(best, own)
        return np.asarray(best - best @ self.flat_directions.T @ self.flat_directions)

    @cached_property
    def flat_directions(self) -> Array:
        """Orthonormal rows: the directions in which the loss never changes. With none, a minimum is the only one."""
        flat = self.design.flat_directions[: 0 if self.ridge else None]
        return np.asarray(np.linalg.qr(self._from_design(flat, self.design.scaling).T)[0].T)

    def nearest_minimum(self, points: ArrayLike) -> Array | None:
        """The minimum closest to each point."""
        if self.minimum is None:
            return None
        flat = self.flat_directions
        return np.asarray(self.minimum + np.asarray(points, dtype=float) @ flat.T @ flat)

    def _from_design(self, weights: Array, own: Scaling) -> Array:
        return weights if self.scaling is own else self.from_data_units(own.to_raw(weights))

    @property
    def separation(self) -> Separation | None:
        """How the classes lie, whatever the penalty. None for linear regression."""
        return self.design.separation if self.classifies else None

    @property
    def constant_terms(self) -> tuple[str, ...]:
        """Those that are the same in every row, and so do only what the intercept does."""
        return tuple(name for name, same in zip(self.terms, self.design.scaling.constant, strict=True) if same)

    @property
    def duplicated_terms(self) -> tuple[tuple[str, str], ...]:
        """Pairs of a term and a later one that repeats it, perhaps in other units."""
        columns, names, pairs = self.design.factor.T[1:], self.terms, []
        for later in np.flatnonzero(~self.design.scaling.constant):
            gaps = np.minimum(*(np.linalg.norm(columns[:later] + sign * columns[later], axis=1) for sign in (1, -1)))
            pairs += [(names[first], names[later]) for first in np.flatnonzero(gaps <= 2 * self.design.rounding)[:1]]
        return tuple(pairs)

    @property
    def dependent_terms(self) -> tuple[str, ...]:
        """All that can be made from the others and the intercept, as a total can from its parts."""
        involved = np.abs(self.design.flat_directions[:, 1:]).max(axis=0, initial=0) > 1e-6
        return tuple(name for name, dependent in zip(self.terms, involved, strict=True) if dependent)

    @property
    def underdetermined(self) -> bool:
        """Whether there are more weights than rows."""
        return len(self.variables) > len(self.y)


def logistic_loss(data: Dataset, standardise: bool = False, degree: int = 1, ridge: float = 0.0) -> Fit:
    """The mean log-loss of p = sigmoid(w0 + w1·x1 + …), plus ridge/(2n)·(w1² + …)."""
    return _trained(data, standardise, degree, ridge, classifies=True, summed=False)


def squared_loss(
    data: Dataset, standardise: bool = False, degree: int = 1, ridge: float = 0.0, *, summed: bool = False
) -> Fit:
    """Half the mean squared error of y = w0 + w1·x1 + …, plus ridge/(2n)·(w1² + …). `summed` makes it n times that."""
    return _trained(data, standardise, degree, ridge, classifies=False, summed=summed)


def check_slope(data: Dataset) -> None:
    """Refuse rows that no regression can be trained on."""
    data.check()
    if np.ptp(data.x, axis=0).max() < 1e-30:
        raise DataError("Every row has the same x, so no slope can be fitted. Add a row with another x.")


def _trained(data: Dataset, standardise: bool, degree: int, ridge: float, classifies: bool, summed: bool) -> Fit:
    check_slope(data)
    design = _design(data, degree, classifies)
    return _fit(data, design, design.scaling if standardise else None, degree, summed).with_ridge(ridge)


def _design(data: Dataset, degree: int, classifies: bool) -> Design:
    data.check()
    check_degree(len(data.y), len(data.x_names), degree)
    terms = expand(data.inputs, degree)
    if not np.abs(terms).max() < 1e140:  # their squares must stay finite too
        raise DataError("At degree {degree}, the terms are too large to compute. Use a lower degree.", degree=degree)
    return Design(terms, data.labels if classifies else data.y.copy(), classifies)


def _fit(data: Dataset, design: Design, scaling: Scaling | None, degree: int, summed: bool) -> Fit:
    rows, terms = design.terms.shape
    x = scaling.apply(design.terms) if scaling else design.terms
    x = x[:, 0] if terms == 1 else x

    model: Loss = logistic if design.classifies else squared
    loss, code, sources = model, model.__name__, [_source(model)]
    if summed:
        loss, code = times(loss, rows), f"times({code}, {rows})"
        sources.append(_source(times))
    J, dJ = loss(x, design.y)
    bends, factor = curvature(x, design.classifies), rows if summed else 1
    return Fit(
        variables=tuple(f"w{index}" for index in range(terms + 1)),
        key=f"{code} {fingerprint(data, x, design.y)}",
        J=J,
        dJ=dJ,
        ddJ=lambda θ: factor * bends(θ),
        convex=True,
        source="\n\n".join([*sources, _source(curvature), _DEFINITIONS.format(code, factor, design.classifies)]),
        calls=5,
        work=rows * (11.75 + terms / 4) if design.classifies else 30 + 9.75 * terms + terms**2 / 4,
        data=data,
        x=x,
        y=design.y,
        loss=loss,
        classifies=design.classifies,
        model=model,
        design=design,
        scaling=scaling,
        degree=degree,
        summed=summed,
    )


def _penalties(each: float, weights: int) -> Array:
    return np.array([0] + [each] * (weights - 1), dtype=float)  # the intercept goes free


def _with_penalty(bare: Fit, ridge: float) -> Fit:
    """It shares the bare loss's rows, so that many penalties take no more memory than one."""
    each, weights = ridge if bare.summed else ridge / len(bare.y), len(bare.variables)
    penalties = _penalties(each, weights)
    J, dJ = penalised(bare.J, bare.dJ, penalties)
    return replace(
        bare,
        key=f"ridge {ridge} {bare.key}",
        J=J,
        dJ=dJ,
        ddJ=lambda θ: bare.hessian(θ) + np.diag(penalties),
        loss=lambda x, y: penalised(*bare.loss(x, y), penalties),
        source="\n\n".join([bare.source, _source(penalised), _WITH_PENALTY.format(each, weights - 1)]),
        calls=bare.calls + 2,
        ridge=ridge,
        bare=bare,
    )
