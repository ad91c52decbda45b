import tracemalloc
from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from scoring.data.dataset import Column, Dataset, Kind, Role, Unreadable
from scoring.data.excerpt import excerpt

TABLE = Dataset(
    (
        Column(
            "income",
            Kind.NUMBER,
            np.array([5.0, np.nan, 7.5, 1.0, np.nan, 9.0]),
            role=Role.AMOUNT,
            unreadable=Unreadable(np.array([4]), ("pendiente",)),
        ),
        Column("town", Kind.CATEGORY, np.array([1, 0, -1, 1, 0, 0], np.int32), ("Lima", "Cusco")),
    )
)


def cells(data):
    return [
        (
            c.name,
            c.role,
            c.missing.tolist(),
            [(c.cell(r), c.unreadable.at(r)) for r in range(len(c))],
        )
        for c in data.columns
    ]


@given(st.lists(st.integers(0, 5), min_size=1, max_size=9), st.lists(st.integers(0, 99)))
def test_an_excerpt_of_an_excerpt_reads_as_the_copy_does(first, second):
    first, second = np.array(first), np.array(second, int) % len(first)
    copy = cells(TABLE.take(first[second]))
    assert cells(excerpt(excerpt(TABLE, first), second)) == copy
    assert cells(excerpt(TABLE, first).take(second)) == copy


def test_a_changed_excerpt_keeps_its_own_rows():
    renamed = replace(excerpt(TABLE, np.array([5, 0]))["income"], name="pay")
    assert (renamed.name, len(renamed), renamed.values.tolist()) == ("pay", 2, [9.0, 5.0])


def test_it_holds_no_copy_even_once_it_has_been_read():
    large = Dataset(tuple(Column(str(n), Kind.NUMBER, np.ones(100_000)) for n in range(10)))
    rows = np.arange(0, 100_000, 2)
    tracemalloc.start()
    half = excerpt(large, rows)
    assert sum(each.values.sum() for each in half.columns) == 500_000
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 100_000
