"""Each limit that docs/models.md states: from either side of it, where that is cheap."""

from dataclasses import replace

import numpy as np
import pytest

from scoring.binning.bins import Bin, Bins
from scoring.core.errors import UserError
from scoring.core.localiser import ENGLISH
from scoring.core.progress import Cancelled
from scoring.data.dataset import Kind
from scoring.models import newton, rebinning
from scoring.models.classic import goodness
from scoring.models.classic.fitting import fit_classic
from scoring.models.classic.terms import code_variable
from scoring.models.fit import Activation, ActivationFamily
from scoring.models.network import fitting as network
from scoring.models.network import inputs
from scoring.models.plan import (
    Algorithm,
    BackpropOptions,
    Candidate,
    Coding,
    LogitOptions,
    Loss,
    ModelKind,
    ModelPlan,
    NetworkOptions,
    RpropOptions,
    StoppingOptions,
    TunedOptions,
)
from scoring.models.tuned import crossing, lines, teacher
from scoring.models.tuned import fitting as tuned
from scoring.project.models import fitted
from scoring.project.stages import Run
from scoring.reports.blocks import Note
from scoring.reports.models.diagram import weight_tables
from scoring.reports.models.logit import coefficient_blocks
from tests.scoring.binning.loans import binning, outcomes, recipe_of, sample_of
from tests.scoring.models.loans import binned, simulate

QUICK = NetworkOptions(neurons=9, runs=1, stopping=StoppingOptions(epochs=1))


def test_the_default_options():
    assert ModelPlan().chosen.kind is ModelKind.TUNED
    assert LogitOptions() == LogitOptions(Coding.WOE)
    assert TunedOptions() == TunedOptions(
        0, False, keep_trends=True, most_crosses=0, penalty=None, most_lines=50
    )
    assert [TunedOptions(most_lines=n).variables_allowed for n in (20, 50, 80)] == [12, 12, 20]
    assert NetworkOptions() == NetworkOptions(
        only_chosen=False,
        layers=1,
        neurons=None,
        activation=Activation(ActivationFamily.TANH),
        loss=Loss.SQUARED,
        algorithm=Algorithm.RPROP,
        rprop=RpropOptions(1.2, 0.5, first_step=0.01, min_step=1e-6, max_step=0.1),
        backprop=BackpropOptions(offline_rate=2, online_rate=0.02, online_rows=1),
        decay=3,
        runs=5,
        stopping=StoppingOptions(epochs=600, patience=40, stable_weights=1e-5, small_error=1e-4),
    )


def test_a_network_takes_thirty_variables_and_shows_seven_neurons():
    random = np.random.default_rng(0)
    flags = random.integers(0, 2, (33, 5000))
    good = outcomes(random, 0.8 * (flags.sum(axis=0) - 16))
    recipe = recipe_of(good, **{f"x{at}": each for at, each in enumerate(flags)})
    fit = Run()(fitted(recipe, Candidate("", QUICK))).fit
    assert len(fit.variables) == 30
    assert len(next(weight_tables(fit)).fields) == 2 + 7


@pytest.mark.parametrize(("sizes", "apart"), [([50, 10, 9], 2), ([11] * 30 + [10], 30)])
def test_a_raw_category_needs_ten_loans_and_a_place_among_the_thirty_commonest(sizes, apart):
    cells = [f"c{at}" for at, size in enumerate(sizes) for _ in range(size)]
    sample = sample_of(np.arange(len(cells)) % 2, x=cells)
    bins = code_variable(binning(sample).bins, sample, LogitOptions(Coding.RAW)).predictor.bins
    assert [each.other for each in bins.bins] == [False] * apart + [True]


def test_a_logit_has_at_most_a_thousand_terms(monkeypatch):
    def stop(*_, **__):
        raise Cancelled

    monkeypatch.setattr("scoring.models.classic.fitting.fit_logit", stop)
    sample = sample_of(np.arange(202) % 2, x=np.arange(202) // 2, y=np.arange(202) // 101)
    many = Bins("x", Kind.NUMBER, tuple(Bin(codes=(float(at),)) for at in range(101)))
    two = replace(many, name="y", bins=many.bins[:2])
    with pytest.raises(Cancelled):
        fit_classic(sample, [many] * 10, LogitOptions(Coding.DUMMIES))
    with pytest.raises(UserError, match="terms"):
        fit_classic(sample, [*[many] * 10, two], LogitOptions(Coding.DUMMIES))


@pytest.mark.parametrize(("vif", "warned"), [(10, False), (10.01, True)])
def test_a_vif_above_ten_is_warned_of(vif, warned):
    sample, _ = simulate(500)
    model = fit_classic(sample, [binned(sample)[0].bins], LogitOptions())
    (effect,) = model.results.effects
    effect = replace(effect, terms=(replace(effect.terms[0], vif=vif),))
    blocks = coefficient_blocks(model.fit, replace(model.results, effects=(effect,)))
    said = [ENGLISH.text(each.text) for each in blocks if isinstance(each, Note)]
    assert any("VIF above" in each for each in said) == warned


def test_a_separating_term_has_a_prior_with_a_deviation_of_two_and_a_half():
    row = np.arange(200)
    sample = sample_of((row >= 20) & (row % 4 > 0), x=row < 20)
    bins = Bins("x", Kind.NUMBER, (Bin(codes=(0.0,)), Bin(codes=(1.0,))))
    model = fit_classic(sample, [bins], LogitOptions(Coding.DUMMIES))
    expected_goods = 20 / (1 + np.exp(-model.fit.log_odds(sample.data)[0]))
    # At the maximum, the pull of the loans is that of the prior.
    assert model.results.effects[0].terms[0].coefficient / 2.5**2 == pytest.approx(-expected_goods)


@pytest.mark.parametrize(("blanks", "flags"), [(9, 0), (10, 1)])
def test_blanks_get_an_input_from_ten_loans_up(blanks, flags):
    sample = sample_of(np.arange(200) % 2, x=np.where(np.arange(200) < blanks, np.nan, 1))
    assert len(inputs.network_inputs(binning(sample), sample).encodings) == flags


def test_the_limits_of_the_logit_and_of_the_tuned_scorecards_search():
    assert (newton.MAX_ITERATIONS, goodness.GROUPS) == (60, 10)
    assert (rebinning.FINE_BINS, rebinning.FEWEST_ROWS, rebinning.FINE_CATEGORIES) == (16, 20, 12)
    assert (teacher.PENALTIES[0], teacher.PENALTIES[-1], crossing.FOLDS) == (64, 0.04, 5)
    assert (tuned.LINE_SHARE, tuned.LEAST_STEP, lines.CONTRARY) == (0.02, 0.07, 2)
    assert (crossing.AXIS_BINS, tuned.CROSS_COST, tuned.SEARCHED_ROWS) == (8, 2, 150_000)


def test_the_limits_of_the_networks_inputs_and_search():
    assert (len(inputs.KNOT_RANKS), inputs.CHANCE_SHARE) == (9, 0.003)
    assert inputs.RAMP_RANKS[1:-1] == (0.2, 0.4, 0.6, 0.8)
    assert (network.FEW_SIZES, network.MIN_SIZE_GAIN) == ((4, 12, 24), 0.001)
    assert (len(network.MANY_SIZES), network.MANY_SIZES[0], network.MANY_SIZES[-1]) == (11, 1, 48)
    assert (network.SEARCHED_ROWS, network.THREADED_ROWS) == (75_000, 10_000)
    assert network.FEWEST_FOLDS == 5
