"""Optimizers turn the gradient g into the direction of a step, θ ← θ − α·direction, with PyTorch's conventions.

Each remembers what it needs in a state of its own. In those states m is about gradients, v is about their squares,
and t counts the steps.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from gd_core.errors import InputError
from gd_core.objective import Array, Objective, dot

type State = Any


class Optimizer(Protocol):
    """Any object with these two methods is an optimizer."""

    def init(self, θ: Array, /) -> State:
        """The state at the start θ; None if there is nothing to remember."""

    def update(self, g: Array, state: State, θ: Array, f: Objective, /) -> tuple[Array, State]:
        """The direction of the step from θ, where the loss f has the gradient g, and the next state."""


class Parts(NamedTuple):
    """What shaped a direction."""

    carried: Array | None = None  # the part of it that came from earlier gradients
    scale: Array | None = None  # what each axis was multiplied by


class Method(Optimizer):
    """An optimizer that steps a row of points at once, and can tell about itself."""

    rule: ClassVar[str] = ""  # the update, in LaTeX
    calls: ClassVar[int] = 0  # NumPy calls in one update
    hessians: ClassVar[int] = 0  # Hessians in one update

    def init(self, θ: Array) -> State:
        return None

    @property
    def stateless(self) -> bool:
        return self.init(np.ones((1, 1))) is None

    def parts(self, g: Array, state: State) -> Parts:
        """Of the direction that `update` made from g, given the state that it returned."""
        return Parts()

    def limit(self, curvature: float) -> float | None:
        """The rate above which it diverges on a parabola of this curvature, if there is such a rate."""
        return None

    def factor(self, rate: float, curvature: float) -> float | None:
        """What a step multiplies the error by on that parabola in the long run, if theory says."""
        return None

    def seconds(self, f: Objective, runs: int) -> float:
        """Roughly what one update costs."""
        return self.calls * (0.7e-6 + runs * len(f.variables) * 1e-9)


@dataclass(frozen=True)
class Plain(Method):
    rule = r"\theta \leftarrow \theta - \alpha g"

    def update(self, g: Array, state: State, θ: Array, f: Objective) -> tuple[Array, State]:
        return g, None

    def limit(self, curvature: float) -> float:
        return 2 / curvature

    def factor(self, rate: float, curvature: float) -> float:
        return abs(1 - rate * curvature)


# Momentum: earlier gradients carry on.


@dataclass(frozen=True)
class Momentum(Method):
    rule = r"m \leftarrow \beta m + g,\quad \theta \leftarrow \theta - \alpha m"
    calls = 2
    beta: float = 0.9

    def init(self, θ: Array) -> State:
        return np.zeros_like(θ)

    def update(self, g: Array, m: Array, θ: Array, f: Objective) -> tuple[Array, State]:
        m = self.beta * m + g
        return m, m

    def parts(self, g: Array, m: Array) -> Parts:
        return Parts(carried=m - g)

    def limit(self, curvature: float) -> float:
        return 2 * (1 + self.beta) / curvature

    def factor(self, rate: float, curvature: float) -> float:
        return float(np.abs(np.roots([1, rate * curvature - 1 - self.beta, self.beta])).max())


@dataclass(frozen=True)
class Nesterov(Method):
    rule = r"m \leftarrow \beta m + g,\quad \theta \leftarrow \theta - \alpha (g + \beta m)"
    calls = 4
    beta: float = 0.9

    def init(self, θ: Array) -> State:
        return np.zeros_like(θ)

    def update(self, g: Array, m: Array, θ: Array, f: Objective) -> tuple[Array, State]:
        m = self.beta * m + g
        return g + self.beta * m, m

    def parts(self, g: Array, m: Array) -> Parts:
        return Parts(carried=self.beta * (m - g))

    def limit(self, curvature: float) -> float:
        return 2 * (1 + self.beta) / ((1 + 2 * self.beta) * curvature)

    def factor(self, rate: float, curvature: float) -> float:
        plain = 1 - rate * curvature
        return float(np.abs(np.roots([1, -(1 + self.beta) * plain, self.beta * plain])).max())


# Adaptive rates: each axis is scaled by the size of its own gradients.


@dataclass(frozen=True)
class AdaGrad(Method):
    rule = r"v \leftarrow v + g^2,\quad \theta \leftarrow \theta - \alpha g / (\sqrt v + \epsilon)"
    calls = 5
    epsilon: float = 1e-10

    def init(self, θ: Array) -> State:
        return np.zeros_like(θ)

    def update(self, g: Array, v: Array, θ: Array, f: Objective) -> tuple[Array, State]:
        v = v + g * g
        return g / (np.sqrt(v) + self.epsilon), v

    def parts(self, g: Array, v: Array) -> Parts:
        return Parts(scale=1 / (np.sqrt(v) + self.epsilon))


@dataclass(frozen=True)
class RMSProp(Method):
    rule = r"v \leftarrow \rho v + (1 - \rho) g^2,\quad \theta \leftarrow \theta - \alpha g / (\sqrt v + \epsilon)"
    calls = 7
    rho: float = 0.99
    epsilon: float = 1e-8

    def init(self, θ: Array) -> State:
        return np.zeros_like(θ)

    def update(self, g: Array, v: Array, θ: Array, f: Objective) -> tuple[Array, State]:
        v = self.rho * v + (1 - self.rho) * g * g
        return g / (np.sqrt(v) + self.epsilon), v

    def parts(self, g: Array, v: Array) -> Parts:
        return Parts(scale=1 / (np.sqrt(v) + self.epsilon))


@dataclass(frozen=True)
class AdaDelta(Method):
    """RMSProp, times the size of the recent directions."""

    rule = (
        r"v \leftarrow \rho v + (1 - \rho) g^2,\quad d = g \sqrt{\tfrac{u + \epsilon}{v + \epsilon}},\quad"
        r" u \leftarrow \rho u + (1 - \rho) d^2,\quad \theta \leftarrow \theta - \alpha d"
    )
    calls = 13
    rho: float = 0.9
    epsilon: float = 1e-6

    def init(self, θ: Array) -> State:
        return np.zeros_like(θ), np.zeros_like(θ), np.ones_like(θ)

    def update(self, g: Array, state: State, θ: Array, f: Objective) -> tuple[Array, State]:
        u, v, _ = state
        v = self.rho * v + (1 - self.rho) * g * g
        scale = np.sqrt((u + self.epsilon) / (v + self.epsilon))
        d = scale * g
        u = self.rho * u + (1 - self.rho) * d * d
        return d, (u, v, scale)

    def parts(self, g: Array, state: State) -> Parts:
        return Parts(scale=state[2])


# Both at once.


@dataclass(frozen=True)
class Adam(Method):
    rule = (
        r"m \leftarrow \beta_1 m + (1 - \beta_1) g,\quad v \leftarrow \beta_2 v + (1 - \beta_2) g^2,\quad"
        r" \theta \leftarrow \theta - \alpha \tfrac{m}{1 - \beta_1^t} \Big/"
        r" \Big(\sqrt{\tfrac{v}{1 - \beta_2^t}} + \epsilon\Big)"
    )
    calls = 12
    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8

    def __post_init__(self) -> None:
        if not (0 <= self.beta1 < 1 and 0 <= self.beta2 < 1):
            raise InputError("β₁ and β₂ must be at least 0, and below 1.")

    def init(self, θ: Array) -> State:
        return np.zeros_like(θ), np.zeros_like(θ), 0

    def update(self, g: Array, state: State, θ: Array, f: Objective) -> tuple[Array, State]:
        m, v, t = state
        m = self.beta1 * m + (1 - self.beta1) * g
        v = self.beta2 * v + (1 - self.beta2) * g * g
        t = t + 1
        return m / (1 - self.beta1**t) / self.size(v, t), (m, v, t)

    def size(self, v: Array, t: int) -> Array:
        """How large the recent gradients were along each axis."""
        return np.sqrt(v / (1 - self.beta2**t)) + self.epsilon

    def parts(self, g: Array, state: State) -> Parts:
        m, v, t = state
        scale = 1 / self.size(v, t)
        return Parts(carried=scale * (m - (1 - self.beta1) * g) / (1 - self.beta1**t), scale=scale)


@dataclass(frozen=True)
class AdamW(Adam):
    """Adam, with a pull towards 0 that is not scaled."""

    rule = (
        r"m \leftarrow \beta_1 m + (1 - \beta_1) g,\quad v \leftarrow \beta_2 v + (1 - \beta_2) g^2,\quad"
        r" \theta \leftarrow \theta - \alpha \Big(\tfrac{\hat m}{\sqrt{\hat v} + \epsilon} + \lambda \theta\Big)"
    )
    calls = 14
    weight_decay: float = 0.01

    def update(self, g: Array, state: State, θ: Array, f: Objective) -> tuple[Array, State]:
        direction, state = super().update(g, state, θ, f)
        return direction + self.weight_decay * θ, state


@dataclass(frozen=True)
class RAdam(Adam):
    """Adam, but v is trusted only as far as the number of gradients in it allows."""

    rule = (
        r"m \leftarrow \beta_1 m + (1 - \beta_1) g,\quad v \leftarrow \beta_2 v + (1 - \beta_2) g^2,\quad"
        r" \theta \leftarrow \theta - \alpha \hat m \cdot"
        r" \begin{cases} 1 & \rho_t \le 5 \\ r_t / \sqrt{\hat v} & \rho_t > 5 \end{cases}"
    )

    def size(self, v: Array, t: int) -> Array:
        ρ_max = 2 / (1 - self.beta2) - 1
        ρ = ρ_max - 2 * t * self.beta2**t / (1 - self.beta2**t)  # in effect, how many gradients v averages
        if ρ <= 5:
            return np.ones_like(v)
        r = ((ρ - 4) * (ρ - 2) * ρ_max / ((ρ_max - 4) * (ρ_max - 2) * ρ)) ** 0.5
        return (np.sqrt(v) + self.epsilon) / float(r * (1 - self.beta2**t) ** 0.5)


@dataclass(frozen=True)
class NAdam(Adam):
    """Adam with Nesterov's look ahead, and a momentum μ that grows towards β₁."""

    rule = (
        r"m \leftarrow \beta_1 m + (1 - \beta_1) g,\quad v \leftarrow \beta_2 v + (1 - \beta_2) g^2,\quad"
        r" \theta \leftarrow \theta - \alpha \tfrac{\mu_{t+1} \hat m + (1 - \mu_t) \hat g}{\sqrt{\hat v} + \epsilon}"
    )
    calls = 16
    momentum_decay: float = 0.004

    def init(self, θ: Array) -> State:
        return np.zeros_like(θ), np.zeros_like(θ), 0, 1.0

    def update(self, g: Array, state: State, θ: Array, f: Objective) -> tuple[Array, State]:
        m, v, t, product = state
        m = self.beta1 * m + (1 - self.beta1) * g
        v = self.beta2 * v + (1 - self.beta2) * g * g
        t = t + 1
        μ, μ_next = self.momentum(t), self.momentum(t + 1)
        product = product * μ
        ahead = μ_next / (1 - product * μ_next) * m + (1 - μ) / (1 - product) * g
        return ahead / self.size(v, t), (m, v, t, product)

    def momentum(self, t: int) -> float:
        return float(self.beta1 * (1 - 0.5 * 0.96 ** (t * self.momentum_decay)))

    def parts(self, g: Array, state: State) -> Parts:
        m, v, t, product = state
        scale, μ_next = 1 / self.size(v, t), self.momentum(t + 1)
        return Parts(carried=scale * μ_next / (1 - product * μ_next) * (m - (1 - self.beta1) * g), scale=scale)


@dataclass(frozen=True)
class Lion(Method):
    """Only the sign counts, so each axis moves by exactly the rate."""

    rule = (
        r"\theta \leftarrow \theta - \alpha \operatorname{sign}\big(\beta_1 m + (1 - \beta_1) g\big),\quad"
        r" m \leftarrow \beta_2 m + (1 - \beta_2) g"
    )
    calls = 7
    beta1: float = 0.9
    beta2: float = 0.99

    def init(self, θ: Array) -> State:
        return np.zeros_like(θ)

    def update(self, g: Array, m: Array, θ: Array, f: Objective) -> tuple[Array, State]:
        return np.sign(self.beta1 * m + (1 - self.beta1) * g), self.beta2 * m + (1 - self.beta2) * g


# Curvature: measured, or learned from how the gradient changes.


@dataclass(frozen=True)
class Newton(Method):
    """Go to the level point of the local parabola, be it a minimum or not. Where that has none, the step is NaN."""

    rule = r"\theta \leftarrow \theta - \alpha H^{-1} g"
    hessians = 1

    def update(self, g: Array, state: State, θ: Array, f: Objective) -> tuple[Array, State]:
        H = f.hessian(θ)
        try:
            direction = np.asarray(np.linalg.solve(H, g[..., None])[..., 0], dtype=float)
        except np.linalg.LinAlgError:  # some run's H is singular
            solvable, direction = np.linalg.slogdet(H).sign != 0, np.where(g == 0, 0, np.nan)
            direction[solvable] = np.linalg.solve(H[solvable], g[solvable, :, None])[..., 0]
        return direction, None

    def limit(self, curvature: float) -> float:
        return 2

    def factor(self, rate: float, curvature: float) -> float:
        return abs(1 - rate)

    def seconds(self, f: Objective, runs: int) -> float:
        n = len(f.variables)
        return f.seconds(2 * n * runs, 1) + 40e-6 + runs * (200 + 20 * n**2 + n**3 / 10) * 1e-9


@dataclass(frozen=True)
class BFGS(Method):
    """B stands in for H⁻¹. After a step s that changed the gradient by y, it is mended so that By = s."""

    rule = (
        r"B \leftarrow \Big(I - \tfrac{s y^\top}{s^\top y}\Big) B \Big(I - \tfrac{y s^\top}{s^\top y}\Big)"
        r" + \tfrac{s s^\top}{s^\top y},\quad \theta \leftarrow \theta - \alpha B g"
    )

    def init(self, θ: Array) -> State:
        return np.eye(θ.shape[-1]), θ, np.zeros_like(θ)

    def update(self, g: Array, state: State, θ: Array, f: Objective) -> tuple[Array, State]:
        B, last_θ, last_g = state
        s, y = θ - last_θ, g - last_g
        sy, By = dot(s, y)[..., None], dot(B, y[..., None, :])
        sy = np.where(sy > 1e-300, sy, np.inf)  # B stays as it is unless the ground curved upwards
        # The rule, multiplied out.
        half = (s / sy)[..., :, None] * ((1 + dot(y, By)[..., None] / sy) / 2 * s - By)[..., None, :]
        B = B + half + half.mT
        return dot(B, g[..., None, :]), (B, θ, g)

    def seconds(self, f: Objective, runs: int) -> float:
        return 30e-6 + runs * (150 + 8 * len(f.variables) ** 2) * 1e-9


@dataclass(frozen=True)
class ConjugateGradient(Method):
    """Momentum whose β is worked out afresh at each step, by Polak and Ribière's rule."""

    rule = (
        r"\beta = \max\Big(0, \tfrac{g^\top (g - g_\text{last})}{g_\text{last}^\top g_\text{last}}\Big),\quad"
        r" d \leftarrow g + \beta d,\quad \theta \leftarrow \theta - \alpha d"
    )
    calls = 16

    def init(self, θ: Array) -> State:
        return np.zeros_like(θ), np.zeros_like(θ)

    def update(self, g: Array, state: State, θ: Array, f: Objective) -> tuple[Array, State]:
        d, last_g = state
        β = dot(g, g - last_g) / dot(last_g, last_g)
        β = np.where((β > 0) & (β < np.inf), β, 0)  # the first step has no last gradient to divide by
        d = g + β[..., None] * d
        return d, (d, g)

    def parts(self, g: Array, state: State) -> Parts:
        return Parts(carried=state[0] - g)


OPTIMIZERS: tuple[type[Method], ...] = (
    Plain, Momentum, Nesterov, AdaGrad, RMSProp, AdaDelta, Adam, AdamW, RAdam, NAdam, Lion,
    Newton, BFGS, ConjugateGradient,
)  # fmt: skip
