import gc
from dataclasses import replace

import numpy as np
import pytest

from scoring.data.dataset import Kind
from scoring.data.reading import open_grids, read_source, read_with_cells
from scoring.data.source import ReadOptions

OPTIONS = ReadOptions(kinds={"income": Kind.NUMBER}, needed=("income",), applicants=True)


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(open_grids, "FEWEST_BYTES", 0)
    lines = (f"00{n},{n},{100 + n % 7}" for n in range(2000))
    (path := tmp_path / "month.csv").write_text("\n".join(["id,income,zone", *lines]))
    return path


def shares_numbers(one, other):
    return np.shares_memory(one.table["income"].values, other.table["income"].values)


def test_an_open_file_is_held_once_and_read_as_if_afresh(path):
    first = read_source(path, OPTIONS)
    as_text = replace(OPTIONS, kinds={**OPTIONS.kinds, "zone": Kind.CATEGORY})
    again, cells = read_with_cells(path, OPTIONS)
    assert shares_numbers(first, again)
    assert cells["id"].cell(7) == "007"
    kept, afresh = (read_source(path, replace(as_text, applicants=each)) for each in (True, False))
    assert not shares_numbers(first, afresh)
    for one, other in zip(kept.table.columns, afresh.table.columns, strict=True):
        assert [one.cell(n) for n in range(200)] == [other.cell(n) for n in range(200)]


def test_a_changed_file_another_layout_or_other_needs_are_read_again(path):
    first = read_source(path, OPTIONS)
    for other in (replace(OPTIONS, separator=","), replace(OPTIONS, needed=("debt",))):
        assert not shares_numbers(first, read_source(path, other))
    first = read_source(path, OPTIONS)
    path.write_text(path.read_text().replace("007,7,", "007,99,"))
    assert read_source(path, OPTIONS).table["income"].cell(7) == 99
    assert first.table["income"].cell(7) == 7


def test_the_cells_go_with_their_table(path):
    source = read_source(path, OPTIONS)
    assert any(key[0] == path for key in open_grids._grids)
    del source
    gc.collect()
    assert not any(key[0] == path for key in open_grids._grids)
