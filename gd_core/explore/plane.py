"""A loss of many variables cannot be drawn, but its slice along a plane can."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gd_core.explore.survey import Point
from gd_core.objective import Array, Objective, norm


@dataclass(frozen=True)
class Plane:
    origin: Point
    axes: tuple[Point, Point]  # of length 1, and at a right angle

    @classmethod
    def through(cls, path: Array) -> Self:
        """It holds the path's two ends, and its point that is furthest from the line between them."""
        moves = path - path[0]
        along = np.linalg.qr(moves[-1][:, None])[0][:, 0]
        bend = moves[norm(moves - np.outer(moves @ along, along)).argmax()]
        # QR gives two axes even where the path is straight, or has no length.
        axes, sizes = np.linalg.qr(np.c_[moves[-1], bend])
        first, second = (axes * np.where(np.diag(sizes) < 0, -1, 1)).T.tolist()
        return cls(tuple(path[0].tolist()), (tuple(first), tuple(second)))

    def shadow(self, points: ArrayLike) -> Array:
        """The two coordinates of the plane's nearest point."""
        return np.asarray((np.asarray(points) - self.origin) @ np.transpose(self.axes))

    def point(self, coordinates: ArrayLike) -> Array:
        return np.asarray(self.origin + np.asarray(coordinates) @ np.array(self.axes))

    def slice(self, f: Objective, names: tuple[str, str]) -> Objective:
        """The loss on this plane alone. Its lowest point need not be f's minimum, so it names none."""
        return Objective(
            variables=names,
            key=f"{self} {names} {f.ground}",
            J=lambda at: f.J(self.point(at)),
            dJ=lambda at: f.dJ(self.point(at)) @ np.transpose(self.axes),
            source="",
            calls=f.calls + 4,
            work=f.work,
            convex=f.convex,
        )


FLAT = Plane((0, 0), ((1, 0), (0, 1)))  # of a loss that has only two variables
