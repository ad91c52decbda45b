"""The logit with its standard errors, beside scikit-learn's and statsmodels'."""

from collections.abc import Iterator

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression

from benchmarks.credit import best_seconds, woe_designs
from benchmarks.harness import Result, goal_at, seconds, speed_up
from scoring.core.arrays import Flags, Floats
from scoring.core.threads import keep_blas_to_one_thread
from scoring.models.logit import fit_logit


def run() -> Iterator[Result]:
    keep_blas_to_one_thread()
    for name, design, good in woe_designs():
        yield _beside_peers(name, design, good)


def _beside_peers(name: str, design: Floats, good: Flags) -> Result:
    """scikit-learn gives no standard errors, and is timed without them."""
    by_rows = np.ascontiguousarray(design.T)
    with_ones = sm.add_constant(by_rows)
    learner = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8)
    ours, theirs = fit_logit(design, good), sm.Logit(good, with_ones).fit(disp=0)
    np.testing.assert_allclose(ours.coefficients, theirs.params, rtol=1e-6)
    np.testing.assert_allclose(ours.standard_errors, theirs.bse, rtol=1e-6)
    np.testing.assert_allclose(
        ours.coefficients[1:], learner.fit(by_rows, good).coef_[0], atol=1e-4
    )
    time, peer = min(
        (best_seconds(lambda: learner.fit(by_rows, good)), "scikit-learn"),
        (best_seconds(lambda: sm.Logit(good, with_ones).fit(disp=0).bse), "statsmodels"),
    )
    own = seconds(lambda: fit_logit(design, good).standard_errors)
    goal = goal_at(len(good), 2.5)
    return speed_up("logit with standard errors", name, own, peer, time, goal)
