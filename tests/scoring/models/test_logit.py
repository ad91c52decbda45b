import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.core.arrays import logistic
from scoring.core.progress import Cancelled, Progress
from scoring.models.logit import fit_logit


def problem(rows, terms, seed):
    random = np.random.default_rng(seed)
    design = random.normal(size=(terms, rows))
    design[::3] = design[::3] > 0.4
    good = random.random(rows) < logistic(0.8 + random.normal(0, 0.4, terms) @ design)
    return design * 10.0 ** random.integers(-2, 4, (terms, 1)), good


@settings(max_examples=25)
@given(st.sampled_from([300, 2500, 20_000]), st.integers(1, 8), st.integers(0, 999))
def test_it_matches_statsmodels_on_random_designs(rows, terms, seed):
    design, good = problem(rows, terms, seed)
    theirs = sm.Logit(good, sm.add_constant(design.T)).fit(disp=0, tol=1e-12)
    ours = fit_logit(design, good)
    assert ours.converged
    assert ours.largest_eigenvalue < 0
    assert ours.coefficients == pytest.approx(theirs.params, rel=1e-7, abs=1e-12)
    assert ours.standard_errors == pytest.approx(theirs.bse, rel=1e-6)
    assert ours.log_likelihood == pytest.approx(theirs.llf, rel=1e-12)
    assert ours.information @ ours.covariance == pytest.approx(np.eye(terms + 1), abs=1e-5)


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
def test_sampling_weights_give_sandwich_errors_whatever_their_unit():
    design, good = problem(3000, 4, 1)
    weights = np.where(good, 7.0, 1.0)
    model = sm.GLM(good, sm.add_constant(design.T), sm.families.Binomial(), var_weights=weights)
    theirs = model.fit(cov_type="HC0", tol=1e-13)
    for unit in (1, 1000):
        ours = fit_logit(design, good, unit * weights)
        assert ours.coefficients == pytest.approx(theirs.params, rel=1e-7)
        assert ours.standard_errors == pytest.approx(theirs.bse, rel=1e-6)


def test_a_step_that_overshoots_is_halved():
    # From the intercept alone, a full Newton step on the rare dummy is far too long.
    design = (np.arange(5000) < 50)[None].astype(float)
    good = np.ones(5000, bool)
    good[:45] = good[-10:] = False
    fitted = fit_logit(design, good)
    assert fitted.converged
    assert fitted.coefficients == pytest.approx([np.log(494), np.log(5 / 45 / 494)])


def test_numbers_far_from_zero_lose_no_digits():
    design, good = problem(2000, 2, 3)
    design[1] = np.round(design[1] / design[1].std() * 5)
    near, far = fit_logit(design, good), fit_logit(design + np.array([[0], [20240131]]), good)
    assert far.coefficients[1:] == pytest.approx(near.coefficients[1:], rel=1e-9)
    assert far.standard_errors[1:] == pytest.approx(near.standard_errors[1:], rel=1e-9)


@pytest.mark.parametrize("rows", [500, 20_000])
def test_a_repeated_or_constant_term_is_left_out(rows):
    design, good = problem(rows, 2, 4)
    fitted = fit_logit(np.vstack([design, 3 * design[0] - design[1], np.full(rows, 9.0)]), good)
    assert fitted.aliased.tolist() == [False, False, False, True, True]
    assert fitted.coefficients == pytest.approx([*fit_logit(design, good).coefficients, 0, 0])
    assert np.isfinite(fitted.standard_errors).all()


def test_only_the_separating_term_is_blamed():
    design, good = problem(1000, 2, 5)
    pure = ~good & (np.cumsum(~good) <= 12)
    fitted = fit_logit(np.vstack([design, pure]), good)
    assert fitted.separated.tolist() == [False, False, False, True]
    assert not fitted.converged


def test_complete_separation_ends_with_finite_numbers():
    design = np.linspace(-1, 1, 200)[None]
    fitted = fit_logit(design, design[0] > 0.3)
    assert fitted.separated[1]
    assert np.isfinite(fitted.coefficients).all()


def test_it_can_be_cancelled():
    progress = Progress()
    progress.cancelled.set()
    with pytest.raises(Cancelled):
        fit_logit(*problem(300, 2, 0), progress=progress)


def test_threads_change_no_digit(monkeypatch):
    random = np.random.default_rng(1)
    terms = random.normal(3, 1, (4, 3000))
    good = random.random(3000) < 1 / (1 + np.exp(2 - terms[0]))
    monkeypatch.setattr("scoring.models.design.block_rows", lambda _: 70)
    monkeypatch.setattr("os.cpu_count", lambda: 3)
    alone = fit_logit(terms, good)
    monkeypatch.setattr("scoring.models.logit.THREADED_CELLS", 0)
    shared = fit_logit(terms, good)
    assert np.array_equal(shared.coefficients, alone.coefficients)
    assert np.array_equal(shared.covariance, alone.covariance)
    np.testing.assert_allclose(shared.information @ shared.covariance, np.eye(5), atol=1e-9)
