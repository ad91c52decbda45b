"""Looking into what a released Baremo stored, whatever today's fields are called."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date

import pandas as pd

from scoring.project.file import stored_stages


def cells(column):
    return [None if pd.isna(cell) else cell for cell in column]


def numbers_in(value):
    """Every number in a document or in what it opens to, whatever its field is called."""
    if is_dataclass(value):
        value = [getattr(value, each.name) for each in fields(value)]
    elif isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return {number for each in value for number in numbers_in(each)}
    return {value} if isinstance(value, int | float) else set()


def documents(path):
    with zipfile.ZipFile(path) as archive:
        parts = json.loads(archive.read("manifest.json"))["parts"]
        return {part: json.loads(archive.read(f"{part}.json")) for part in parts}


def stored_results(project):
    return {name: project.cache.get(each) for name, each in stored_stages(project.recipe).items()}


def logged(entry):
    """An entry of the decision log as plain values."""
    decided, who, terms = entry.officer_decision, entry.officer_decision.application, entry.terms
    return [
        *(entry.key, entry.original, entry.revision, entry.superseded, entry.number),
        *(entry.recorded.isoformat(), entry.branch, who.number, who.client_id, who.name),
        *(decided.officer, decided.decision.word, decided.comment, decided.override_reason),
        *(entry.model, entry.version, entry.fingerprint, entry.score, entry.probability_bad),
        *(entry.grade, entry.model_decision.word, list(entry.reasons), entry.warning),
        terms and [terms.amount, terms.term, terms.rate, terms.instalment],
        [[k, v.isoformat() if isinstance(v, date) else v] for k, v in entry.inputs.items()],
    ]
