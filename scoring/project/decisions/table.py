"""A model's recorded decisions as a table, to monitor it and to join outcomes to."""

import json
from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np

from scoring.core.messages import msg
from scoring.data.dataset import EPOCH, NO_LABEL, Column, Dataset, Kind, Unreadable
from scoring.project.decisions.store import OVERRIDE, STANDS, open_log
from scoring.project.published import Published

LOG_TITLES = {"log_application": msg("Application number"), "log_client_id": msg("Client's id")}
"""What a person calls the columns by which outcomes are joined."""
LOG_COLUMNS = {
    "log_key": ("original", Kind.IDENTIFIER),
    "log_application": ("application", Kind.IDENTIFIER),
    "log_client_id": ("client_id", Kind.IDENTIFIER),
    # A correction does not move an application to a later month.
    "log_date": (
        "(SELECT min(recorded) FROM decisions AS e WHERE e.original = decisions.original)",
        Kind.DATE,
    ),
    "log_branch": ("branch", Kind.CATEGORY),
    "log_officer": ("officer", Kind.CATEGORY),
    "log_version": ("version", Kind.NUMBER),
    "log_score": ("score", Kind.NUMBER),
    "log_probability_bad": ("probability_bad", Kind.NUMBER),
    "log_model_decision": ("model_decision", Kind.CATEGORY),
    "log_decision": ("decision", Kind.CATEGORY),
    "log_override": (OVERRIDE, Kind.NUMBER),
    "log_override_reason": ("override_reason", Kind.CATEGORY),
}
"""Decisions are `Decision.word`, and an override is 1 or 0."""


def recorded_decisions(published: Published, *, every_version: bool = False) -> Dataset:
    """One row for each application that this very model decided, as it stands after corrections.

    It has the model's inputs under their names, and `LOG_COLUMNS`. The rows are this computer's
    and those that `exchange` has gathered. `every_version` takes all of the model's name, with
    blanks for the inputs that a version did not ask for.
    """
    model, fields = published.model, ", ".join(source for source, _ in LOG_COLUMNS.values())
    which = "fingerprint = ?1" + " OR plain(model) = plain(?2)" * every_version
    query = f"SELECT {fields}, inputs FROM decisions WHERE ({which}) AND {STANDS} ORDER BY recorded"
    with open_log() as log:
        rows = log.execute(query, (published.fingerprint, *[model.name] * every_version)).fetchall()
    answers = [json.loads(row["inputs"]) for row in rows]
    inputs = (
        _column(each.name, each.kind, [row.get(each.name) for row in answers])
        for each in model.inputs
    )
    facts = (
        _column(name, kind, [{"date": row[at]} if kind is Kind.DATE else row[at] for row in rows])
        for at, (name, (_, kind)) in enumerate(LOG_COLUMNS.items())
    )
    return Dataset((*inputs, *facts))


def _column(name: str, kind: Kind, cells: Sequence[Any]) -> Column:
    """From stored cells: a date is `{"date": …}`, and a word may stand in for a number."""
    if kind.is_text:
        texts = [f"{cell:.15g}" if isinstance(cell, float) else str(cell or "") for cell in cells]
        place = {text: code for code, text in enumerate(dict.fromkeys(filter(None, texts)))}
        codes = np.array([place.get(text, NO_LABEL) for text in texts], np.int32)
        return Column(name, kind, codes, tuple(place))
    words = {row: cell for row, cell in enumerate(cells) if isinstance(cell, str)}
    values = [
        (date.fromisoformat(cell["date"][:10]) - EPOCH).days if isinstance(cell, dict) else cell
        for cell in (None if row in words else cell for row, cell in enumerate(cells))
    ]
    unreadable = Unreadable(np.array(list(words), np.int64), tuple(words.values()))
    return Column(name, kind, np.array(values, np.float64), unreadable=unreadable)
