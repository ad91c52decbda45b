import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import fisher_exact

from scoring.card.policy import Decision, KnockOut
from scoring.card.scores import score
from scoring.core.errors import UserError
from scoring.core.localiser import ENGLISH
from scoring.data.dataset import Column, Dataset, Kind
from scoring.evaluation.monitor.baseline import baseline
from scoring.evaluation.monitor.breakdowns import is_worse
from scoring.evaluation.monitor.like_with_like import Holding
from scoring.evaluation.monitor.verdict import VerdictReason
from scoring.export.rows import write_rows
from scoring.population.sample import Sample, Samples
from scoring.project.file import save_published
from scoring.reports.blocks import Table
from scoring.reports.monitor import monitor_report
from tests.scoring.card.small import CARD, published, simulated
from tests.scoring.evaluation.monitor.test_monitor import (
    PUBLISHED,
    TRAINING,
    check,
    psi_by_hand,
    said,
    without_outcomes,
)
from tests.support import column, dataset

NO_VIEWS = {"date_column": None, "branch": None}
KEEP = VerdictReason.NOTHING_FOUND


def granted(data, floor=560, blur=0, overrides=0.0):
    """Those that a policy grants, which sees the score through so much noise."""
    random = np.random.default_rng(data.rows)
    seen = score(CARD, data).total + random.normal(0, blur, data.rows)
    return data.take(np.flatnonzero((seen >= floor) | (random.random(data.rows) < overrides)))


def built_on(data):
    sample = Sample(data, data["outcome"].values == 0)
    summary = baseline(CARD, Samples(sample, sample), PUBLISHED.baseline.separation)
    return replace(PUBLISHED, baseline=summary)


def with_baseline(model, **changes):
    return replace(model, baseline=replace(model.baseline, **changes))


ON_GRANTED = built_on(granted(simulated(12_000, 100), 540, blur=30))
CASES = {
    "granted by the model": (PUBLISHED, lambda data: granted(data, overrides=0.05), None),
    "the same, format 1": (with_baseline(PUBLISHED, tenths=()), granted, None),
    "granted by another policy": (
        with_baseline(PUBLISHED, all_applicants=True),
        lambda data: granted(data, 540, blur=30),
        Holding.GRANTED,
    ),
    "all applicants": (ON_GRANTED, lambda data: data, Holding.APPLICANTS),
    "all, format 1": (with_baseline(ON_GRANTED, tenths=()), lambda data: data, Holding.APPLICANTS),
}


@pytest.mark.parametrize("case", CASES)
def test_a_sound_model_is_seldom_alarmed_by_either_kind_of_file(case):
    model, select, holds = CASES[case]
    files = (select(simulated((150, 500, 2000)[seed % 3], seed)) for seed in range(60))
    found = [check(without_outcomes(each), model, holds=holds, **NO_VIEWS) for each in files]
    assert sum(each.reason is not KEEP for each in found) <= 3


@pytest.mark.parametrize("case", CASES)
def test_a_real_shift_still_shows(case):
    model, select, holds = CASES[case]
    found = check(without_outcomes(select(simulated(4000, 1, young=0.95))), model, holds=holds)
    assert found.reason.verdict == "rebuild"


def test_the_part_that_is_compared_is_the_same_part_of_development():
    new = granted(simulated(3000, 1, young=0.4))
    found = check(new)
    floor = PUBLISHED.baseline.edges[found.drift.part.first - 1]
    sides = [granted(each, floor) for each in (TRAINING, new)]
    assert found.holds is Holding.GRANTED
    assert found.drift.variables[2].psi.value == pytest.approx(
        psi_by_hand(*(each["home"].values for each in sides))
    )
    then, now = (score(CARD, each).total.mean() for each in sides)
    assert found.drift.points == pytest.approx(now - then)
    assert sum(each.points for each in found.drift.variables) == pytest.approx(now - then)
    assert f"judged on scores from {floor:.0f} up" in said(found)


def test_those_that_a_rule_declines_are_not_missed_among_granted_loans():
    rule = KnockOut("zone", categories=("02",))
    model = published(replace(CARD, policy=replace(CARD.policy, knock_outs=(rule,))))
    new = simulated(4000, 2)
    approved = np.flatnonzero(score(model.model, new).decision == Decision.APPROVE)
    assert check(new.take(approved), model).drift.variables[3].psi.value < 0.02


def test_where_the_verdict_hangs_on_whom_the_file_holds_it_asks(baremo, tmp_path):
    save_published(model := tmp_path / "model.baremo", ON_GRANTED)
    write_rows(path := tmp_path / "all.csv", without_outcomes(simulated(2000, 3)))
    _, printed, errors = baremo("monitor", model, path, "--json")
    assert (json.loads(printed)["holds"], json.loads(printed)["verdict"]) == (None, None)
    assert "Among all applicants (--applicants), the declined explain its shift" in errors
    assert "rebuild" not in baremo("monitor", model, path)[1].lower()
    for kind, verdict in (("applicants", "keep"), ("granted", "rebuild")):
        found = json.loads(baremo("monitor", model, path, "--json", f"--{kind}")[1])
        assert (found["holds"], found["verdict"]) == (kind, verdict)


def log(rows=3000):
    """Officers grant all but the declined, and one in three of those."""
    data = simulated(rows, 4)
    declines = score(CARD, data).decision == Decision.DECLINE
    override = declines & (np.arange(rows) % 3 == 0)
    made = dataset(
        **{
            "N.º": list(range(rows)),
            "Solicitud": list(range(rows, 0, -1)),
            "Modelo": ["Small"] * rows,
            "Decisión": np.where(declines & ~override, "Rechazar", "Aprobar").tolist(),
            "Excepción": np.where(override, "Sí", "No").tolist(),
        }
    )
    return Dataset((*made.columns, *data.columns)), ~declines | override, override


def test_a_log_gives_the_approval_that_was_decided_and_how_overrides_did():
    data, approved, override = log()
    found, bad = check(data), data["outcome"].values == 1
    assert (found.holds, found.reason) == (Holding.APPLICANTS, KEEP)
    assert found.approved == pytest.approx(approved.mean())
    assert found.backtest.performance.rows == approved.sum()
    rates = bad[override].mean(), bad[approved & ~override].mean()
    assert f"Overrides do worse: {rates[0]:.0%} of " in said(found)
    assert found.overrides.others_bad_rate == pytest.approx(rates[1])
    tables = {
        ENGLISH.text(t.title): t for t in monitor_report(found).walk() if isinstance(t, Table)
    }
    lines = tables["Outcomes by override"].lines(ENGLISH)
    assert (lines[2][0], lines[2][-1]) == ("Sí", "Worse than the other loans")
    north = tables["Applicants by branch"].rows[0]
    assert north[3] == pytest.approx(approved[data["Sucursal"].values == 0].mean())


@pytest.mark.parametrize("bads", [0, 4, 5, 6, 7, 20])
def test_worse_is_fisher_s_exact_test(bads):
    table = [[bads, 20 - bads], [50 - bads, 430 + bads]]
    assert is_worse(bads, 20, 50, 500) == (fisher_exact(table, "greater")[1] < 0.025)


@pytest.mark.parametrize("named", [True, False])
def test_another_product_s_rows_are_left_out(named):
    data, other = log(900)[0], np.arange(900) >= 500
    blanked = ["age"] if named else [each.name for each in CARD.inputs]
    columns = [
        replace(c, values=np.where(other, -1 if c.kind.is_text else np.nan, c.values))
        for c in data.select(blanked).columns
    ]
    names = column("Modelo", np.where(other & named, "Motos", "Small").tolist())
    found, alone = check(data.with_columns(names, *columns)), check(data.take(np.arange(500)))
    assert (found.drift.rows, found.drift.psi.value) == (500, alone.drift.psi.value)
    assert "400 rows of “new.csv” are left out" in said(found)


def test_results_join_by_key_and_count_once():
    data, approved, _ = log(600)
    order = np.random.default_rng(0).permutation(np.flatnonzero(approved))
    results = data.select(["Solicitud", "outcome"]).take(order)
    twice = without_outcomes(data).take(np.append(np.arange(600), order[:9]))
    joined, direct = check(twice, loans=results).backtest, check(data).backtest
    assert joined.performance.rows == direct.performance.rows
    assert joined.performance.auc == pytest.approx(direct.performance.auc)
    clash = dataset(Solicitud=[5, 5], outcome=["good", "bad"])
    with pytest.raises(UserError, match="different results"):
        check(twice, loans=clash)


def test_a_model_built_with_no_history_takes_outcomes_from_one(baremo, tmp_path):
    data = simulated(300, 5, months=[0])
    data = data.with_columns(column("loan_id", [f"L{n}" for n in range(300)]))
    loans, months = np.divmod(np.arange(300 * 14), 14)
    late = np.where((data["outcome"].values[loans] == 1) & (months > 4), 45.0, 0.0)
    days = (
        (np.datetime64("2024-01") + months.astype("timedelta64[M]"))
        .astype("datetime64[D]")
        .astype(float)
    )
    history = Dataset(
        (
            data["loan_id"].take(loans),
            Column("month", Kind.DATE, days),
            Column("days_past_due", Kind.NUMBER, late),
        )
    )
    save_published(model := tmp_path / "model.baremo", PUBLISHED)
    write_rows(tmp_path / "log.csv", without_outcomes(data))
    write_rows(tmp_path / "history.csv", history)
    options = "--history", tmp_path / "history.csv", "--bad-from", 30, "--json"
    _, printed, errors = baremo("monitor", model, tmp_path / "log.csv", *options)
    found = json.loads(printed)["outcomes"]
    assert (found["rows"], found["bads"]) == (300, data["outcome"].values.sum())
    assert "bad from 30 days late within 12 months" in errors
