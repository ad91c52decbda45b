"""The public credit data sets, and designs made of them, for the benchmarks of the models."""

import os
from collections.abc import Callable, Iterator

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import PUBLIC_DATA, seconds
from scoring.core.arrays import Flags, Floats, logistic
from scoring.data.dataset import Dataset
from scoring.data.plan import DataPlan
from scoring.data.reading import read_source
from scoring.data.source import Source
from scoring.population.flag import flag_target
from scoring.population.plan import Sampling
from scoring.project.population import training
from scoring.project.recipe import Recipe
from scoring.project.stages import Run
from scoring.project.variables import binned
from scoring.selection.plan import SelectionPlan

TARGETS = {
    "german_credit_statlog.csv": ("creditability", "bad"),
    "modeldata_credit_data.csv": ("Status", "bad"),
    "hmeq.csv": ("BAD", "1"),
    "fico_heloc.csv": ("RiskPerformance", "Bad"),
    "taiwan_default.csv": ("default payment next month", "1"),
    "give_me_some_credit.csv.gz": ("SeriousDlqin2yrs", "1"),
}
TIMED = ("german_credit_statlog.csv", "taiwan_default.csv", "give_me_some_credit.csv.gz")
SIMULATED = ((1000, 20), (30_000, 20), (1_000_000, 20), (20_000, 2500))


def table_of(file: str) -> Dataset:
    return read_source(PUBLIC_DATA / "credit" / file).table


def recipe_of(file: str, table: Dataset) -> Recipe:
    """The defaults on every row, with protected columns admitted, as the peers have them."""
    target, bad = TARGETS[file]
    return Recipe(
        data=DataPlan(Source(file, table)),
        target=flag_target(table, target, [bad]),
        sampling=Sampling(holdout=0),
        selection=SelectionPlan(allowed=frozenset(table.names)),
    )


def woe_designs() -> Iterator[tuple[str, Floats, Flags]]:
    """One row per variable: the WoE of real loans, and then simulated numbers."""
    for file in TIMED:
        if (PUBLIC_DATA / "credit" / file).exists():
            recipe, run = recipe_of(file, table_of(file)), Run()
            sample = run(training(recipe))
            useful = (each for each in run(binned(recipe)).variables if each.counts.iv)
            design = np.array([each.counts.woe[each.bins.assign(sample.data)] for each in useful])
            yield f"{file.partition('.')[0]}, {sample.rows:,} x {len(design)}", design, sample.good
    for rows, terms in SIMULATED:
        random = np.random.default_rng(1)
        design = 0.5 * random.normal(size=(terms, rows)) + 0.15 * random.normal(size=rows)
        good = random.random(rows) < logistic(2 + np.linspace(0.8, 0.1, 20) @ design[:20])
        yield f"simulated, {rows:,} x {terms}", design, good


def best_seconds(work: Callable[[], object]) -> float:
    """A peer's time on one thread or on all, whichever is faster."""
    times = []
    for threads in {1, os.cpu_count() or 1}:
        with threadpool_limits(threads):
            times.append(seconds(work, budget=1))
    return min(times)
