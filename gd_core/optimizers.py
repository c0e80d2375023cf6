"""Optimizers turn the gradient g into the direction of step t = 1, 2, …, with PyTorch's conventions.

Each may remember two things between steps: m, about gradients, and v, about their squares. Both start at 0.
"""

from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from gd_core.objective import Array


class Optimizer(Protocol):
    rule: ClassVar[str]  # the update, in LaTeX

    def direction(self, g: Array, m: Array, v: Array, t: int) -> tuple[Array, Array, Array]: ...


@dataclass(frozen=True)
class Plain:
    rule: ClassVar[str] = r"\theta \leftarrow \theta - \alpha g"

    def direction(self, g: Array, m: Array, v: Array, t: int) -> tuple[Array, Array, Array]:
        return g, m, v


@dataclass(frozen=True)
class Momentum:
    rule: ClassVar[str] = r"m \leftarrow \beta m + g,\quad \theta \leftarrow \theta - \alpha m"
    beta: float = 0.9

    def direction(self, g: Array, m: Array, v: Array, t: int) -> tuple[Array, Array, Array]:
        m = self.beta * m + g
        return m, m, v


@dataclass(frozen=True)
class Nesterov:
    rule: ClassVar[str] = r"m \leftarrow \beta m + g,\quad \theta \leftarrow \theta - \alpha (g + \beta m)"
    beta: float = 0.9

    def direction(self, g: Array, m: Array, v: Array, t: int) -> tuple[Array, Array, Array]:
        m = self.beta * m + g
        return g + self.beta * m, m, v


@dataclass(frozen=True)
class AdaGrad:
    rule: ClassVar[str] = r"v \leftarrow v + g^2,\quad \theta \leftarrow \theta - \alpha g / (\sqrt v + \epsilon)"
    epsilon: float = 1e-10

    def direction(self, g: Array, m: Array, v: Array, t: int) -> tuple[Array, Array, Array]:
        v = v + g * g
        return g / (np.sqrt(v) + self.epsilon), m, v


@dataclass(frozen=True)
class RMSProp:
    rule: ClassVar[str] = (
        r"v \leftarrow \rho v + (1 - \rho) g^2,\quad \theta \leftarrow \theta - \alpha g / (\sqrt v + \epsilon)"
    )
    rho: float = 0.99
    epsilon: float = 1e-8

    def direction(self, g: Array, m: Array, v: Array, t: int) -> tuple[Array, Array, Array]:
        v = self.rho * v + (1 - self.rho) * g * g
        return g / (np.sqrt(v) + self.epsilon), m, v


@dataclass(frozen=True)
class Adam:
    rule: ClassVar[str] = (
        r"m \leftarrow \beta_1 m + (1 - \beta_1) g,\quad v \leftarrow \beta_2 v + (1 - \beta_2) g^2,\quad"
        r" \theta \leftarrow \theta - \alpha \tfrac{m}{1 - \beta_1^t} \Big/"
        r" \Big(\sqrt{\tfrac{v}{1 - \beta_2^t}} + \epsilon\Big)"
    )
    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8

    def direction(self, g: Array, m: Array, v: Array, t: int) -> tuple[Array, Array, Array]:
        m = self.beta1 * m + (1 - self.beta1) * g
        v = self.beta2 * v + (1 - self.beta2) * g * g
        m_hat, v_hat = m / (1 - self.beta1**t), v / (1 - self.beta2**t)
        return m_hat / (np.sqrt(v_hat) + self.epsilon), m, v


OPTIMIZERS: tuple[type[Optimizer], ...] = (Plain, Momentum, Nesterov, AdaGrad, RMSProp, Adam)
