"""No decision rests on an answer that the model cannot vouch for."""

from dataclasses import replace
from datetime import date
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.binning.bins import Bin, Cross
from scoring.card.dictionary import DictionaryEntry
from scoring.card.model import Input, ScoringModel
from scoring.card.policy import Cutoff, Decision, KnockOut, Policy
from scoring.card.scale import Scale
from scoring.card.scores import score
from scoring.card.valid_range import training_range, widened
from scoring.card.warnings import row_warnings, warning_column
from scoring.core.localiser import ENGLISH
from scoring.data.dataset import EPOCH, Column, Kind
from scoring.data.derived import Derived, Operation
from scoring.data.filters import Condition, Filter
from scoring.models.fit import SumHead
from tests.scoring.card.small import CARD, applicants, categories, intervals, variable
from tests.support import dataset

BLANK = Bin(missing=True)


def judged(change, cutoff, **parts):
    """The decision and the warning of the best applicant, who has 677 points, with changes."""
    policy = replace(parts.pop("policy", CARD.policy), cutoff=Cutoff(cutoff, cutoff))
    model = replace(CARD, policy=policy, **parts)
    scores = score(model, applicants(change))
    warning = warning_column(row_warnings(model, scores), 1, ENGLISH).cell(0)
    return Decision(scores.decision[0]).word, warning


@pytest.mark.parametrize(
    ("change", "cutoff", "wanted"),
    [
        # A blank age has -5 points, which makes 627. Its worst are -30, which make 602.
        ({"age": None}, 602, ("approve", None)),
        ({"age": None}, 603, ("review", "age: not stated")),
        ({"age": None}, 627, ("review", "age: not stated")),
        ({"age": None}, 628, ("decline", None)),
        # The pool has -6 points, which make 641. The worst are -24.
        ({"home": "boat"}, 641, ("approve", None)),
        ({"home": "tent"}, 623, ("approve", None)),
        ({"home": "tent"}, 624, ("review", "home: not on the list")),
        # No pool takes a zone: it has the lowest points, and could have had 677.
        ({"zone": "03"}, 0, ("review", "zone: new value")),
        ({"zone": "03"}, 677, ("review", "zone: new value")),
        ({"zone": "03"}, 678, ("decline", "zone: new value")),
        ({"age": 999}, 0, ("review", "age: out of range")),
        ({"age": 2}, 677, ("review", "age: out of range")),
        ({"age": 2}, 678, ("decline", "age: out of range")),
        ({"age": -9}, 622, ("approve", None)),
        # A slip in an operand puts the ratio in doubt.
        ({"income": 1e6}, 0, ("review", "income: out of range")),
        ({"income": 5.4}, 677, ("review", "income: out of range")),
    ],
)
def test_a_worked_example_of_each_kind_of_answer(change, cutoff, wanted):
    assert judged(change, cutoff) == wanted


def test_the_dictionary_says_what_a_blank_is_and_what_is_valid():
    def age(value, cutoff, **entry):
        return judged({"age": value}, cutoff, dictionary={"age": DictionaryEntry(**entry)})

    assert age(None, 627, blank_means="a company") == ("approve", None)
    assert age(None, 0, required=True) == ("review", "age: blank")
    assert age(65, 0, highest=65) == age(18, 0, lowest=18) == ("approve", None)
    assert age(65.01, 0, highest=65) == age(17.9, 0, lowest=18) == ("review", "age: out of range")


def test_out_of_scope_is_reviewed_whatever_the_score_but_a_rule_still_declines():
    scope = (Filter(Condition.BETWEEN, "age", numbers=(21, 60)),)
    assert judged({"age": 60}, 0, scope=scope) == ("approve", None)
    for cutoff in (0, 9999):
        assert judged({"age": 61}, cutoff, scope=scope) == ("review", "age: out of scope")
    assert judged({"age": None}, 0, scope=scope) == ("review", "age: blank")
    minors = Policy(knock_outs=(KnockOut("age", below=21),))
    assert judged({"age": 20}, 0, scope=scope, policy=minors)[0] == "decline"


def test_a_misspelling_slips_past_no_rule_and_into_no_scope():
    renters = Policy(knock_outs=(KnockOut("home", categories=("rent",)),))
    scope = (Filter(Condition.NONE_OF, "home", Kind.CATEGORY, labels=("rent",)),)
    for parts in ({"policy": renters}, {"scope": scope}):
        assert judged({"home": "rnet"}, 0, **parts) == ("review", "home: new value")


SIZES = {"a": (1.0, 5.0, 9.0), "b": (1.0, 5.0, 9.0), "c": ("x", "y", "z")}
SPOILT = {"a": (None, 999.0), "b": (None, -5.0), "c": (None, "?")}


@st.composite
def tables(draw):
    """A points table with any points at all, a ratio and a cross."""

    def points(bins):
        return variable(bins, [draw(st.integers(-40, 40)) for _ in range(len(bins))])

    def optional(*bins):
        return bins * draw(st.booleans())

    a, b = (intervals(name, [3, 7], *optional(BLANK)) for name in "ab")
    c = categories("c", ("x",), ("y",), other=("z",))
    c = replace(c, bins=(*c.bins, *optional(BLANK)))
    cells = tuple(tuple(draw(st.integers(0, 3)) for _ in range(len(c))) for _ in range(len(a)))
    binnings = (a, b, c, intervals("ratio", [0.5, 2], BLANK), Cross("a × c", a, c, cells))
    low = draw(st.integers(-100, 60))
    return ScoringModel(
        "",
        (Input("a", Kind.NUMBER, 1, 9), Input("b", Kind.NUMBER, 1, 9), Input("c", Kind.CATEGORY)),
        (Derived("ratio", Operation.RATIO, ("a", "b")),),
        tuple(map(points, binnings)),
        SumHead(0),
        Scale(),
        Policy(Cutoff(low, low + draw(st.integers(0, 20))), (), optional(KnockOut("b", below=3))),
    )


@given(tables())
def test_removing_or_garbling_answers_never_gains_an_approval(model):
    rows = list(product(*(SIZES[name] + SPOILT[name] for name in SIZES)))
    table = dataset(**dict(zip(SIZES, zip(*rows, strict=True), strict=True)))
    approved = dict(zip(rows, score(model, table).decision == Decision.APPROVE, strict=True))
    for honest in (row for row in rows if not approved[row]):
        options = (
            (cell, *SPOILT[name]) if cell in SIZES[name] else (cell,)
            for name, cell in zip(SIZES, honest, strict=True)
        )
        assert not any(approved[spoilt] for spoilt in product(*options)), honest


@pytest.mark.parametrize("rows", [200, 700, 20_000])
def test_the_default_range_flags_hardly_any_honest_applicant(rows):
    random = np.random.default_rng(rows)
    draws = [
        lambda n: random.lognormal(8, 0.8, n).round(),
        lambda n: random.lognormal(7, 0.6, n),
        lambda n: random.normal(650, 70, n).round(),
        lambda n: random.beta(1.5, 5, n),
        lambda n: random.poisson(1.5, n).astype(float),
        lambda n: random.normal(0, 1, n),
    ]
    flagged = np.zeros((20, 5000), bool)
    for outside, draw in product(flagged, draws):
        low, high = training_range(Column("x", Kind.NUMBER, draw(rows)), (), len(draws))
        unseen = draw(len(outside))
        outside |= (unseen < low) | (unseen > high)
    assert flagged.mean() < 0.005


def test_a_few_stragglers_do_not_make_zero_valid():
    ratios = np.append(np.linspace(20, 50, 1000), [0.83, 1.5])
    assert training_range(Column("x", Kind.NUMBER, ratios), (), 10)[0] == 0.83
    ratios = np.linspace(0.83, 80, 1000)
    assert training_range(Column("x", Kind.NUMBER, ratios), (), 10)[0] == 0


def test_the_default_range_catches_the_usual_slips():
    assert widened(Kind.NUMBER, 300, 850, 650) == (150, 1200)
    assert widened(Kind.NUMBER, 250, 18_000, 2300) == (82, 27_000)
    assert widened(Kind.NUMBER, 0.001, 0.9, 0.3) == (0, 1.4)
    days = [(date(year, 6, 1) - EPOCH).days for year in (2022, 2024)]
    first, last = (date.fromordinal(EPOCH.toordinal() + int(d)) for d in widened(Kind.DATE, *days))
    assert (first, last) == (date(2021, 1, 1), date(2039, 12, 31))


def test_an_age_is_not_widened_to_a_child_s_and_whole_numbers_get_whole_limits():
    ages = np.arange(19.0, 69)
    assert training_range(Column("Edad", Kind.NUMBER, ages), (), 10) == (18, 93)
    assert training_range(Column("Edad", Kind.NUMBER, ages - 4), (), 10)[0] == 15
    assert training_range(Column("plazo", Kind.NUMBER, ages), (), 10) == (10, 93)


def test_a_date_of_birth_is_widened_like_any_other_date():
    days = np.arange(1000.0, 11_000, 10)
    born, other = (Column(name, Kind.DATE, days) for name in ("fecha_nacimiento", "fecha"))
    assert training_range(born, (), 10) == training_range(other, (), 10)
