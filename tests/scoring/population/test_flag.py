import numpy as np
import pytest

from scoring.core.errors import UserError
from scoring.data.dataset import Column, Dataset, Kind, Unreadable
from scoring.data.reading import read_source
from scoring.data.source import ReadOptions
from scoring.population.flag import flag_outcomes, flag_target, flag_values
from scoring.population.guess import likely_target
from scoring.population.outcome import Outcome
from scoring.population.plan import FlagTarget
from scoring.population.simulated.portfolio import simulate
from tests.support import column, dataset


@pytest.mark.parametrize("cells", [[1, 0, None], ["1", "0", None], ["01", "0.0", None]])
@pytest.mark.parametrize("typed", ["1", "1.0", " 1"])
def test_of_two_values_the_other_is_good_however_they_are_written(cells, typed):
    data = dataset(Default=cells)
    outcomes = flag_outcomes(data, flag_target(data, "default", [typed]))
    assert outcomes.tolist() == [Outcome.BAD, Outcome.GOOD, Outcome.BLANK]


def test_values_in_neither_list_are_left_out():
    data = dataset(estado=["Al día", "Castigado", "Vigente", "Judicial"])
    target = flag_target(data, "estado", ["CASTIGADO", "judicial"], ["al día"])
    assert target == FlagTarget("estado", ("Castigado", "Judicial"), ("Al día",))
    expected = [Outcome.GOOD, Outcome.BAD, Outcome.INDETERMINATE, Outcome.BAD]
    assert flag_outcomes(data, target).tolist() == expected


def test_a_word_among_numbers_is_a_value():
    odd = Unreadable(np.array([2]), ("castigo",))
    data = Dataset((Column("y", Kind.NUMBER, np.array([0, 1, np.nan]), unreadable=odd),))
    outcomes = flag_outcomes(data, flag_target(data, "y", ["1", "castigo"], ["0"]))
    assert outcomes.tolist() == [Outcome.GOOD, Outcome.BAD, Outcome.BAD]


@pytest.mark.parametrize(
    ("cells", "bad", "good", "words"),
    [
        (["a", "b"], ["c"], [], "No row has “c” in “y”. It holds “a” and “b”"),
        (["a", "b", "c"], ["a"], [], "more than two values.*--good"),
        (["a", "b"], ["a"], ["A"], "both good and bad"),
        (["a", "a"], ["a"], [], "no loan is good"),
        ([None, None], ["1"], [], "blank in every row"),
        (["a", "b"], [], [], "which value"),
    ],
)
def test_a_wrong_choice_names_its_cause(cells, bad, good, words):
    with pytest.raises(UserError, match=words):
        flag_target(dataset(y=cells), "y", bad, good)


@pytest.mark.parametrize(("cells", "words"), [([1, 1], "fewer than two"), (range(99), "99 diff")])
def test_a_column_that_cannot_be_a_target_is_explained(cells, words):
    with pytest.raises(UserError, match=words):
        flag_values(column("y", list(cells)))


def test_the_example_s_outcome_is_proposed():
    assert likely_target(simulate(200).applications) == "resultado"


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("german_credit_statlog.csv", "creditability"),
        ("south_german_credit_coded.csv", "kredit"),
        ("modeldata_credit_data.csv", "Status"),
        ("hmeq.csv", "BAD"),
        ("fico_heloc.csv", "RiskPerformance"),
        ("taiwan_default.csv", "default payment next month"),
        ("lending_club_openintro.csv.gz", "loan_status"),
        ("lending_club_2018_creditmodel.csv.gz", "loan_status"),
    ],
)
def test_the_target_of_a_public_file_is_proposed(public_data, name, target):
    source = read_source(public_data / "credit" / name, ReadOptions(needed=()))
    assert likely_target(source.table) == target


def test_a_yes_or_no_column_is_not_proposed_for_that_alone():
    assert likely_target(dataset(income=[1, 2, 3], FLAG_OWN_CAR=[0, 1, 0], age=[4, 5, 6])) is None
