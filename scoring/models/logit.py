"""Maximum likelihood for P(good | x) = 1 / (1 + exp(-x'b)), by Newton's method."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from scoring.core.arrays import Flags, Floats, logistic
from scoring.core.progress import SILENT, Progress
from scoring.core.threads import Mapper, side_by_side
from scoring.models.design import Design

__all__ = ["Design", "Logit", "fit_logit", "level_log_likelihood"]

MAX_ITERATIONS = 60
THREADED_CELLS = 1_000_000
BLOCKS_AT_ONCE = 16
"""Each has a Hessian of its own until they are added."""
PILOT_SHARE = 12
"""A large fit starts from the fit to one row in so many."""
SETTLED = 1e-15
"""The fit ends when the Newton decrement g'H⁻¹g is below this, per row."""
NEAR = 30.0
"""The decrement from which the Hessian hardly changes any more."""
COLLINEAR = 1e-10
"""A term is aliased when earlier terms leave less than this share of its variance."""


@dataclass(frozen=True, eq=False)
class Logit:
    """Every array has the intercept first, and then one entry per term."""

    coefficients: Floats
    covariance: Floats
    """The inverse of the information or, with sampling weights, the sandwich around it."""
    information: Floats
    """Minus the Hessian at the maximum: X'WX, with W = weight·p·(1 - p)."""
    log_likelihood: float
    """With the weights scaled to a mean of one."""
    iterations: int
    converged: bool
    aliased: Flags
    """Terms that repeat earlier ones. Their coefficient and covariance are zero."""
    separated: Flags
    """Terms whose coefficient has no finite maximum, because they part goods from bads."""
    largest_eigenvalue: float
    """Of the Hessian, with the terms centred and scaled so that their units do not matter."""

    @property
    def standard_errors(self) -> Floats:
        return np.sqrt(np.diag(self.covariance))


def fit_logit(
    design: Floats | Design,
    good: Flags,
    weights: Floats | None = None,
    *,
    start: Floats | None = None,
    ridge: Floats | None = None,
    progress: Progress = SILENT,
) -> Logit:
    """Maximise Σ weight·(y·x'b - ln(1 + exp(x'b))), less ½ Σ ridge·b² if `ridge` is given.

    `design` has one row per term and one column per loan; the intercept is added here. `start`
    has the intercept first, and `ridge` has one entry per term. There must be goods and bads.
    """
    design = Design.of(design) if isinstance(design, np.ndarray) else design
    scaled = None if weights is None else weights / weights.mean()
    penalty = np.zeros(design.terms + 1) if ridge is None else np.append(0.0, ridge)
    with side_by_side(design.rows * design.terms >= THREADED_CELLS) as each_block:
        problem = _Problem(design, good, scaled, penalty, progress, each_block)
        top = problem.climb(
            problem.pilot() if start is None else _shifted(start, design.centre), problem.settled
        )
    covariance = top.covariance
    if weights is not None:
        covariance = covariance @ problem.score_products(top.coefficients) @ covariance
    information = top.information + np.outer(np.append(0, design.centre), top.information[0])
    information += np.outer(information[:, 0], np.append(0, design.centre))
    return replace(
        top,
        coefficients=_shifted(top.coefficients, -design.centre),
        covariance=_shifted(_shifted(covariance, -design.centre).T, -design.centre),
        information=information,
    )


def _shifted(coefficients: Floats, origin: Floats) -> Floats:
    """The same line, with the terms measured from this origin. A matrix has one in each column."""
    shifted = coefficients.copy()
    shifted[0] += origin @ coefficients[1:]
    return shifted


def level_log_likelihood(good: Flags, weights: Floats | None = None) -> float:
    """That of an intercept alone, with the weights scaled to a mean of one."""
    share = np.average(good, weights=weights)
    return float(len(good) * (share * np.log(share) + (1 - share) * np.log1p(-share)))


def _repeated_terms(products: Floats) -> Flags:
    """The terms that are linear combinations of earlier ones, from their cross-products."""
    scale = np.sqrt(np.abs(np.diag(products)))
    scale[scale == 0] = 1
    left = products / np.outer(scale, scale)
    repeated = np.zeros(len(left), bool)
    with suppress(np.linalg.LinAlgError):
        # It fails unless every eigenvalue is above the limit.
        np.linalg.cholesky(left - COLLINEAR * np.eye(len(left)))
        return repeated
    for term in range(len(left)):
        repeated[term] = left[term, term] <= COLLINEAR
        if not repeated[term]:
            left -= np.outer(left[term], left[term] / left[term, term])
    return repeated


@dataclass(frozen=True, eq=False)
class _Problem:
    """Its points are coefficients of the centred terms."""

    design: Design
    good: Flags
    weights: Floats | None
    penalty: Floats
    progress: Progress
    each_block: Mapper = map

    @property
    def settled(self) -> float:
        return SETTLED * len(self.good)

    def level(self) -> Floats:
        """The fit with an intercept alone."""
        share = np.average(self.good, weights=self.weights)
        return np.append(np.log(share / (1 - share)), np.zeros(self.design.terms))

    def pilot(self) -> Floats:
        good = self.good[::PILOT_SHARE]
        if min(good.sum(), (~good).sum()) < 8 * (self.design.terms + 1):
            return self.level()
        weights = None if self.weights is None else self.weights[::PILOT_SHARE]
        few = self.design.every(PILOT_SHARE)
        small = _Problem(few, good, weights, self.penalty / PILOT_SHARE, self.progress)
        top = small.climb(small.pilot(), NEAR)
        if not top.converged:
            return self.level()
        return self.coast(top.coefficients, top.covariance / PILOT_SHARE, np.inf)

    def climb(self, point: Floats, settled: float) -> Logit:
        height, gradient, information = self.measure(point)
        aliased = _repeated_terms(information - np.diag(self.penalty))
        useless = aliased.any() or height < level_log_likelihood(self.good, self.weights)
        if useless and point[1:].any():
            return self.climb(self.level(), settled)
        kept = np.ix_(~aliased, ~aliased)
        spread = np.sqrt(np.diag(information) / information[0, 0])
        inverse = np.zeros_like(information)
        for iteration in range(1, MAX_ITERATIONS + 1):
            root = np.sqrt(np.diag(information)[~aliased])
            unit = information[kept] / np.outer(root, root)
            inverse[kept] = np.linalg.inv(unit) / np.outer(root, root)
            step = inverse @ gradient
            decrement = float(step @ gradient)
            # Under separation the likelihood levels off while some coefficients still run away.
            runaway = (np.abs(step) * spread > 1e-3) & (decrement < 1e-8)
            runaway[0] = False
            if decrement < settled or runaway.any() or iteration == MAX_ITERATIONS:
                break
            if decrement < NEAR:
                step = self.coast(point + step, inverse, decrement) - point
            while True:
                reached, gradient, information = self.measure(point + step)
                if reached >= height - 1e-12 * abs(height):
                    break
                step /= 2
            point, height = point + step, reached
        converged = decrement < settled and not runaway.any()
        return Logit(
            point + step if converged else point,
            inverse,
            information,
            height + 0.5 * float(self.penalty @ point**2),
            iteration,
            converged,
            aliased,
            runaway,
            -float(np.linalg.eigvalsh(unit)[0]),
        )

    def coast(self, point: Floats, inverse: Floats, decrement: float) -> Floats:
        """Steps with an earlier Hessian, which cost a quarter as much, while they gain well."""
        before = point
        while True:
            gradient = self.gradient(point)
            step = inverse @ gradient
            last, decrement = decrement, float(step @ gradient)
            if not decrement < last:
                return before
            before, point = point, point + step
            gain = decrement / last
            if gain > (0.3 if decrement > 1 else 0.03) or 0 < decrement * gain < self.settled / 4:
                return point

    def gradient(self, point: Floats) -> Floats:
        slopes, centre = point[1:], self.design.centre
        level = point[0] - slopes @ centre

        def of_block(rows: slice) -> Floats:
            block = self.design.block(rows)
            residuals = self.good[rows] - logistic(slopes @ block + level)
            if self.weights is not None:
                residuals *= self.weights[rows]
            return np.append(residuals.sum(), block @ residuals)

        sums = np.sum([*self.each_block(of_block, self.design.slices(self.progress))], axis=0)
        gradient: Floats = sums - np.append(0, sums[0] * centre) - self.penalty * point
        return gradient

    def measure(self, point: Floats) -> tuple[float, Floats, Floats]:
        """The penalised log-likelihood, its gradient, and minus its Hessian."""
        height = -0.5 * float(self.penalty @ point**2)
        gradient, information = -self.penalty * point, np.diag(self.penalty)
        slices = self.design.slices(self.progress)
        while some := list(islice(slices, BLOCKS_AT_ONCE)):
            for loss, slope, curvature in self.each_block(
                partial(self._measure_block, point), some
            ):
                height -= loss
                gradient += slope
                information += curvature
        return height, gradient, information

    def _measure_block(self, point: Floats, rows: slice) -> tuple[float, Floats, Floats]:
        self.progress.check()
        block, signs = self.design.centred(rows), 2.0 * self.good[rows] - 1
        # One exponential gives all three. With p the chance of what happened and
        # h² = (1 - p)/p, the loss is ln(1 + h²), and √(p(1 - p)) is h·p.
        root = np.exp(np.minimum(((-0.5 * point) @ block) * signs, 300))
        against = root * root
        odds = 1 + against
        losses, chance = np.log(odds), 1 / odds
        residuals = against * chance * signs
        root *= chance
        if self.weights is not None:
            losses *= self.weights[rows]
            residuals *= self.weights[rows]
            root *= np.sqrt(self.weights[rows])
        gradient = block @ residuals
        block *= root
        return float(losses.sum()), gradient, block @ block.T

    def score_products(self, point: Floats) -> Floats:
        """The filling of the sandwich: Σ (weight·(y - p))²·xx' (White 1982)."""
        products = np.diag(self.penalty)
        for rows in self.design.slices(self.progress):
            block = self.design.centred(rows)
            residuals = self.good[rows] - logistic(point @ block)
            block *= residuals if self.weights is None else residuals * self.weights[rows]
            products += block @ block.T
        return products
