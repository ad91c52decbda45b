"""Each limit of docs/validation.md and docs/cut-off.md, tried from just either side.

The numbers are the manual's, written out: a test that imported them would move with them.
"""

from dataclasses import replace

import numpy as np
import pytest

from scoring.card.decision import ScoreBounds
from scoring.card.policy import Cutoff
from scoring.core.errors import UserError
from scoring.core.localiser import ENGLISH
from scoring.core.stability import Psi
from scoring.data.dataset import Role
from scoring.data.plan import DataPlan
from scoring.data.source import Source
from scoring.evaluation.calibration import Calibration
from scoring.evaluation.checklist import CheckStatus, CheckTopic, checks
from scoring.evaluation.comparison import benchmark_score, preferred
from scoring.evaluation.diagnostics import VariableDiagnostics
from scoring.evaluation.discrimination import Estimate
from scoring.evaluation.fairness import group_figures
from scoring.evaluation.grades import MOST_GRADES, proposed_grades
from scoring.evaluation.performance import ScoredLoans, judging_sample, measure
from scoring.evaluation.plan import Pricing, ValidationLimits
from scoring.evaluation.score_counts import count_by_score
from scoring.evaluation.segments import by_column, by_month
from scoring.models.plan import Candidate, LogitOptions
from scoring.population.plan import FlagTarget, Sampling
from scoring.population.sample import Sample, SampleKind
from scoring.project.example import example_recipe
from scoring.project.recipe import Recipe
from scoring.project.stages import Incomplete, Run
from scoring.project.validation.folds import fold_fits
from scoring.project.validation.judgement import Judgement
from scoring.project.validation.model_validation import (
    ModelComparison,
    ModelValidation,
    validate_model,
)
from scoring.reports.validation.bands import bands_of
from scoring.reports.validation.comparison import verdict
from scoring.reports.validation.overview import headline
from scoring.reports.validation.segments import segment_blocks
from tests.support import column, dataset

TRAINING, HOLDOUT, OUT_OF_TIME, CROSS_VALIDATION = SampleKind


def figures(bads=2000, rows=20_000, *, auc=0.75, error=1e-4, low=0.5):
    """Loans of two scores, a share `low` with the lower, all predicted to be 10% bad."""
    good = np.ones(rows, bool)
    good[np.linspace(0, rows - 1, bads).round().astype(int)] = False
    score = (np.arange(rows) >= low * rows).astype(float)
    found = measure(ScoredLoans(score, good, predicted=np.full(rows, 0.1)))
    return replace(found, auc_estimate=Estimate(auc, error))


def variable(psi=0.0, wrong_sign=False):
    moved = Psi(psi, 0, np.zeros(2))
    return VariableDiagnostics("x", {HOLDOUT: moved, OUT_OF_TIME: moved}, wrong_sign)


def status(topic, samples=None, variables=None):
    every = {TRAINING: figures(), HOLDOUT: figures()} | (samples or {})
    found = checks(every, variables or [variable()], ValidationLimits())
    return next(each.status for each in found if each.topic is topic)


@pytest.fixture(scope="module")
def example():
    return validate_model(example_recipe(loans=1500), Run())


def recipe_of(rows, roles=None, **columns):
    """Every loan is in training, and `x` tells goods from bads."""
    x = np.random.default_rng(0).normal(size=rows)
    y = np.where(np.random.default_rng(1).logistic(size=rows) < 2 * x, "good", "bad").tolist()
    data = DataPlan(Source("loans", dataset(x=x.round(3), y=y, **columns)), roles=roles or {})
    return Recipe(data=data, target=FlagTarget("y", ("bad",), ("good",)), sampling=Sampling(0))


@pytest.mark.parametrize(
    ("topic", "kind", "within", "beyond"),
    [
        (CheckTopic.TRAINING_BADS, TRAINING, {"bads": 100}, {"bads": 99}),
        (CheckTopic.TEST_BADS, HOLDOUT, {"bads": 100}, {"bads": 99}),
        (CheckTopic.SEPARATION, HOLDOUT, {"auc": 0.65}, {"auc": 0.6499}),
        (CheckTopic.OVERFITTING, HOLDOUT, {"auc": 0.7201}, {"auc": 0.7199}),
        (CheckTopic.DECAY, OUT_OF_TIME, {"auc": 0.7201}, {"auc": 0.7199}),
        # From halves to (q, 1 - q), the PSI is (q - ½)·ln(q / (1 - q)): 0.0994 and 0.1007.
        (CheckTopic.SCORE_PSI, HOLDOUT, {"low": 0.655}, {"low": 0.656}),
        (CheckTopic.LEVEL, HOLDOUT, {"bads": 2390}, {"bads": 2410}),
        (CheckTopic.LEVEL, HOLDOUT, {"bads": 1610}, {"bads": 1590}),
        (CheckTopic.BANDS, HOLDOUT, {"bads": 2390}, {"bads": 2410}),
    ],
)
def test_the_checklist_s_limits_on_samples(topic, kind, within, beyond):
    assert status(topic, {kind: figures(**within)}) is CheckStatus.PASSED
    assert status(topic, {kind: figures(**beyond)}) is CheckStatus.FLAGGED


@pytest.mark.parametrize(
    ("topic", "within", "beyond"),
    [
        (CheckTopic.BADS_PER_VARIABLE, [variable()] * 200, [variable()] * 201),
        (CheckTopic.SIGNS, [variable()], [variable(wrong_sign=True)]),
        (CheckTopic.VARIABLE_PSI, [variable(0.1)], [variable(0.1001)]),
    ],
)
def test_the_checklist_s_limits_on_variables(topic, within, beyond):
    assert status(topic, variables=within) is CheckStatus.PASSED
    assert status(topic, variables=beyond) is CheckStatus.FLAGGED


@pytest.mark.parametrize(
    ("bads", "judge"),
    [
        ((100, 500, 900), HOLDOUT),
        ((99, 100, 900), OUT_OF_TIME),
        ((99, 99, 100), CROSS_VALIDATION),
        ((40, 60, 50), OUT_OF_TIME),
        ((0, 0, 0), TRAINING),
    ],
)
def test_the_first_sample_with_100_bads_judges_or_else_that_with_most(bads, judge):
    every = {kind: figures(n, 1000) for kind, n in zip(SampleKind, (900, *bads), strict=True)}
    assert judging_sample(every, ValidationLimits().test_bads) is judge


@pytest.mark.parametrize(
    ("auc", "limits", "words"),
    [
        (0.649, ValidationLimits(), "weakly"),
        (0.65, ValidationLimits(), "moderately"),
        (0.79, ValidationLimits(lowest_auc=0.8), "weakly"),
        (0.61, ValidationLimits(lowest_auc=0.6), "moderately"),
        (0.54, ValidationLimits(lowest_auc=0.5), "barely"),
    ],
)
def test_the_headline_praises_no_model_that_fails_the_analyst_s_limit(auc, limits, words):
    assert words in ENGLISH.text(headline(Judgement(HOLDOUT, {HOLDOUT: figures(auc=auc)}), limits))


def test_a_band_is_marked_below_5_percent_shared_among_the_bands():
    p_values = np.array([0.0124, 0.0126, 0.5, 0.5, np.nan])
    assert Calibration(*[p_values] * 5).beyond_chance.tolist() == [True] + [False] * 4


@pytest.mark.parametrize(("errors", "choice"), [(1.95, 0), (1.97, 1)])
def test_the_simpler_model_is_preferred_unless_beaten_at_5_percent(errors, choice):
    assert preferred([0.7, 0.8], lambda *_: Estimate(0.1, 0.1 / errors)) == choice


@pytest.mark.parametrize(("gain", "slight"), [(0.0049, True), (0.005, False)])
def test_a_gain_under_five_thousandths_is_slight(example, monkeypatch, gain, slight):
    monkeypatch.setattr(ModelValidation, "gain_over", lambda *_: Estimate(gain, 1e-6))
    both = (replace(example, figures={HOLDOUT: figures(auc=auc)}) for auc in (0.7, 0.7 + gain))
    assert ("only slightly" in ENGLISH.text(verdict(ModelComparison(tuple(both), ())))) is slight


def test_there_are_five_folds_ten_bands_and_five_grades_of_at_most_26(example):
    assert len(example.run(fold_fits(example.recipe, example.candidate)).fits) == 5
    assert len(bands_of(example, TRAINING).names) == 10
    counts = example.figures[TRAINING].counts
    assert "".join(grade.name for grade in proposed_grades(counts)) == "ABCDE"
    distinct = count_by_score(np.arange(260.0), np.arange(260) % 2 == 0)
    assert proposed_grades(distinct, MOST_GRADES)[-1].name == "Z"


@pytest.mark.parametrize(("rows", "waits"), [(1500, False), (1501, True)])
def test_a_logit_on_150_000_cells_is_cross_validated_at_once(rows, waits):
    unused = {f"c{n}": np.zeros(rows) for n in range(98)}
    recipe = recipe_of(rows, dict.fromkeys(unused, Role.IGNORED), **unused)
    assert isinstance(validate_model(recipe, Run()).cross_validation_error, Incomplete) is waits


def test_an_existing_score_has_up_to_50_grades():
    def graded(grades):
        return Sample(dataset(g=[f"g{n % grades}" for n in range(200)]), np.arange(200) % 3 > 0)

    assert benchmark_score(graded(50), "g").ranks is not None
    with pytest.raises(UserError, match="at most 50 grades"):
        benchmark_score(graded(51), "g")


@pytest.mark.parametrize(("values", "rest"), [(36, 0), (37, 1)])
def test_a_category_gives_36_segments_and_a_rest(values, rest):
    found = by_column(column("branch", [f"b{n}" for n in range(values)]))
    assert sum(found.bins.bins[each].other for each in found.position) == rest


@pytest.mark.parametrize(("values", "segments"), [(12, 12), (13, 5)])
def test_a_number_of_over_12_values_gives_five_bands(values, segments):
    assert len(set(by_column(column("n", range(values))).position)) == segments


@pytest.mark.parametrize(("months", "span"), [(36, 1), (37, 3)])
def test_over_36_months_give_longer_periods(months, span):
    assert by_month(np.arange(float(months))).span == span


@pytest.mark.parametrize(
    ("bads", "goods", "errors", "weaker"),
    [
        # With two segments the level is 2.5%, which lies 2.241 standard errors away.
        (20, 20, 2.25, True),
        (20, 20, 2.23, False),
        (19, 500, 9, False),
        (500, 19, 9, False),
    ],
)
def test_when_a_segment_is_called_weaker(example, monkeypatch, bads, goods, errors, weaker):
    whole = example.figures[HOLDOUT].auc
    weak = figures(bads, bads + goods, auc=whole - 0.01 * errors, error=0.01)
    found = by_column(column("branch", ["a", "b"])), {0: weak, 1: figures(auc=whole)}
    monkeypatch.setattr(ModelValidation, "by_segment", lambda *_: found)
    said = ENGLISH.text(segment_blocks(example, HOLDOUT)[0].text)
    assert ("It is measurably below" in said) is weaker


@pytest.mark.parametrize(("loans", "compared"), [(29, False), (30, True)])
def test_a_protected_group_is_compared_from_30_loans(loans, compared):
    group = (np.arange(300) < loans).astype(int)
    scores = np.where(group, 500.0, 600.0)
    scored = ScoredLoans(
        scores,
        np.arange(300) % 5 > 0,
        bounds=ScoreBounds(scores, scores),
        predicted=np.full(300, 0.2),
    )
    _, smaller = group_figures(scored, group, Cutoff(550, 550))
    assert smaller.falls_short(0.8) is compared


def test_the_default_prices():
    assert Pricing() == Pricing(typical_amount=1000, margin=0.15, loss_given_default=0.60)


def test_a_simpler_model_that_beats_the_one_in_use_is_said_to(example, monkeypatch):
    def gain_over(one, other, kind):
        return Estimate(one.figures[kind].auc - other.figures[kind].auc, 1e-3)

    monkeypatch.setattr(ModelValidation, "gain_over", gain_over)
    logit = replace(
        example, candidate=Candidate("Plain", LogitOptions()), figures={HOLDOUT: figures(auc=0.8)}
    )
    used = replace(example, figures={HOLDOUT: figures(auc=0.75)})
    said = ENGLISH.text(verdict(ModelComparison((logit, used), ())))
    assert said.startswith("“Plain” is measurably better than")
    assert "+0.050" in said
