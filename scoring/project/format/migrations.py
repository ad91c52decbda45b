"""The steps that bring what an earlier format stored up to today's.

A step speaks only of tags, keys and stored values. It never reads a default from the program,
since that may change again, and an old project must open with the settings that it had.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

Keys = dict[str, Any]


@dataclass(frozen=True)
class Migration:
    """The changes from one format to the next, by the tag of the record that they touch."""

    added: Mapping[str, Keys] = field(default_factory=dict)
    """New keys, each with the value that means what its absence meant."""
    rewritten: Mapping[str, Callable[[Keys], Keys]] = field(default_factory=dict)
    """Any other change. It comes first, and sees the records within as they were stored."""


MIGRATIONS: dict[int, Migration] = {
    2: Migration(
        added={
            "Baseline": {
                "inputs": [],
                "all_applicants": False,
                "tenths": [],
                "assumed_points": 0,
                "assumed_slope": 0,
            },
            "Column": {"unit": "", "spellings": {}, "currency": ""},
            "JoinedColumn": {"unit": ""},
            "Derived": {"text": ""},
            "Filter": {"scope": False, "reason": ""},
            "Bins": {"whole": False},
            "BinnedVariable": {"order": []},
            "Fit": {"min_bin_rows": None},
            "ImportLog": {
                "second_readings": [],
                "hidden_rows": 0,
                "hidden_columns": [],
                "partial_columns": [],
                "labels": [],
            },
            "FlagTarget": {"reason": "", "declined": [], "undrawn": []},
            "ReadOptions": {
                "applicants": False,
                "units": {},
                "words": {},
                "visible_only": False,
                "currencies": {},
                "highest": {},
            },
            "ValidationLimits": {"slope_gap": 0.2, "approval_ratio": 0.8},
            "NetworkOptions": {"calibrated": True},
            "Input": {
                "words": [],
                "strays": False,
                "unit": "",
                "spellings": {},
                "currency": "",
                "usual": [],
            },
            "Published": {
                "applies_from": None,
                "hazard": [],
                "roll_risks": [],
                "provisions": None,
                "currency": "",
            },
            "Recipe": {
                "frozen": [],
                "governance": {
                    "institution": "",
                    "author": "",
                    "purpose": "",
                    "scope": "",
                    "monitoring": "",
                    "overrides": "",
                    "review_date": None,
                },
                "declined": {"source": None, "assumption": {"method": "fuzzy", "odds": 2}},
                "confirmed": [],
                "mature_through": None,
                "vouched_bad_rate": None,
                "dictionary": {},
            },
            "KnockOut": {"above": None, "also": [], "grade": "", "reviews": False},
            "Policy": {"offers": None},
            "Pricing": {
                "currency": "",
                "cost_rate": 0.01,
                "fixed_cost": 0,
                "today_rate": 0.02,
                "today_term": 12,
                "window": 12,
            },
            "ValidationPlan": {"provisions": None, "tries_dropping": False, "tested_segment": ""},
            "SelectionPlan": {"reasons": {}},
            "ScoringModel": {"dictionary": {}, "scope": [], "swings": []},
            "TunedOptions": {"most_lines": None, "most_variables": None},
        },
    ),
}
"""By the number of the format that each leads to. Those of a released format never change."""

FORMAT = max(MIGRATIONS, default=1)


def migrated(tag: str, keys: Keys, stored_in: int) -> Keys:
    """One record of format `stored_in`, as today's format would hold it."""
    for number in range(stored_in + 1, FORMAT + 1):
        step = MIGRATIONS[number]
        keys = step.rewritten.get(tag, dict)(keys)
        added = step.added.get(tag, {})
        if added.keys() & keys.keys():
            raise ValueError(f"A {tag} has keys that format {stored_in} lacked.")
        keys = {**keys, **added}
    return keys


def added_keys(tag: str) -> Keys:
    """The keys that a record has gained since format 1, with the values that old files get."""
    steps = (step.added.get(tag, {}) for step in MIGRATIONS.values())
    return {key: value for added in steps for key, value in added.items()}
