"""Reading and typing a file, against pandas that is told the format and types nothing."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import PUBLIC_DATA, Result, seconds, speed_up
from scoring.data.dataset import Kind
from scoring.data.reading import read_source

SPANISH = {"sep": ";", "decimal": ",", "encoding": "cp1252"}
# ru_maxrss would start from the peak of the process that forked it.
PEAK = """
import pathlib, re, pandas, scoring.data.reading.reader
from scoring.data.reading import read_source
def kilobytes(name):
    return int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
read_source(pathlib.Path({small!r})), pandas.read_csv({small!r})
path, before = pathlib.Path({path!r}), kilobytes("VmRSS")
{work}
print(kilobytes("VmHWM") - before)
"""


def run() -> Iterator[Result]:
    workbook = PUBLIC_DATA / "credit" / "taiwan_default_two_header_rows.xlsx"
    if workbook.exists():
        yield _workbook(workbook, "Taiwan, 30,000 x 25", header=1)
        yield from _text(PUBLIC_DATA / "credit" / "taiwan_default.csv", "Taiwan, 30,000 x 25")
        yield from _text(
            PUBLIC_DATA / "credit" / "give_me_some_credit.csv.gz", "150,000 x 12, gzip"
        )
        history = PUBLIC_DATA / "history" / "ccap_credit_record.csv.gz"
        yield from _text(history, "card history, 1,048,575 x 3, gzip")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "loans.xlsx"
        if not workbook.exists():
            _loans(30_000, 20).to_excel(path, index=False)
            yield _workbook(path, "simulated, 30,000 x 20")
        path = path.with_suffix(".csv")
        for rows, columns, form in (
            (200_000, 20, SPANISH),
            (1_000_000, 50, {}),
            (20_000, 2_500, {}),
        ):
            _write(path, map(str, range(1, rows + 1)), _loans(10**6 // columns, columns), form)
            name = f"simulated, {rows:,} x {columns:,}" + (", Spanish form" if form else "")
            yield from _text(path, name, parse_dates=["fecha"], date_format="ISO8601", **form)
        ids = 10**7 + np.random.default_rng(0).permutation(1_000_000)
        _write(path, map(str, ids.tolist()), _loans(100_000, 4).drop(columns="fecha"), {})
        yield from _text(path, "simulated, 1,000,000 x 3, all identifiers different")
        months = (f"P-{loan:07}" for _ in range(24) for loan in range(100_000))
        _write(path, months, _loans(100_000, 4), {})
        name = "simulated history, 100,000 loans x 24 months, by month"
        yield from _text(path, name, parse_dates=["fecha"], date_format="ISO8601")


def _write(path: Path, ids: Iterable[str], loans: pd.DataFrame, form: dict[str, Any]) -> None:
    """The loans over and over with new identifiers: pandas writes far slower than it reads."""
    header, *rows = loans.assign(id="").to_csv(index=False, **form).splitlines()
    with path.open("w", encoding=form.get("encoding", "utf-8")) as file:
        file.write(header + "\n")
        file.writelines(f"{name}{row}\n" for name, row in zip(ids, cycle(rows)))


def _loans(rows: int, columns: int) -> pd.DataFrame:
    """An identifier, a date, and amounts with blanks, counts and categories."""
    random = np.random.default_rng(0)
    days = np.datetime64("2022-01-01") + random.integers(0, 1000, rows)
    table: dict[str, Any] = {"id": np.arange(rows) + 1, "fecha": days}
    for place in range(columns - len(table)):
        if place % 5 == 4:
            values = random.choice(["Lima", "Junín", "La Libertad", "Cusco"], rows)
        elif place % 2:
            values = random.poisson(12, rows)
        else:
            amounts = random.lognormal(7, 1, rows).round(2)
            values = np.where(random.random(rows) < 0.05, np.nan, amounts)
        table[f"x{place}"] = values
    return pd.DataFrame(table)


def _workbook(path: Path, name: str, **told: Any) -> Result:
    ours, theirs = _race(path, lambda: pd.read_excel(path, engine="openpyxl", **told))
    return speed_up("read a workbook", name, ours, "pandas with openpyxl", theirs, 4)


def _text(path: Path, name: str, **told: Any) -> Iterator[Result]:
    ours, theirs = _race(path, lambda: pd.read_csv(path, **told))
    detail = f"{ours:.3g} s against {theirs:.3g} s for pandas.read_csv"
    yield Result("read a CSV", name, ours / theirs, "x the time", at_most=2, detail=detail)
    if sys.platform == "linux":
        ours, theirs = (
            _peak(path, "read_source(path)"),
            _peak(path, f"pandas.read_csv(path, **{told})"),
        )
        detail = f"{ours:.0f} MB against {theirs:.0f} MB, beyond the imports"
        yield Result("read a CSV", name, ours / theirs, "x the memory", at_most=2, detail=detail)


def _peak(path: Path, work: str) -> float:
    """In a new process, where a tiny file has first loaded whatever the libraries load late."""
    with tempfile.TemporaryDirectory() as folder:
        small = Path(folder) / "small.csv"
        _loans(50, 5).to_csv(small, index=False)
        script = PEAK.format(path=str(path), small=str(small), work=work)
        return int(subprocess.check_output([sys.executable, "-c", script])) / 1024


def _race(path: Path, peer: Callable[[], pd.DataFrame]) -> tuple[float, float]:
    """The seconds that each takes, once they are seen to read the same numbers."""
    read: dict[str, Any] = {}
    ours = seconds(lambda: read.update(ours=read_source(path)), budget=1)
    theirs = seconds(lambda: read.update(theirs=peer()), budget=1)
    for place, column in enumerate(read["ours"].table.columns):
        if column.kind is Kind.NUMBER:
            expected = read["theirs"].iloc[:, place].to_numpy(float)
            np.testing.assert_allclose(column.values, expected, rtol=1e-14)
    return ours, theirs
