"""What users saved in format 1 opens in every version. The loans in these files are simulated.

Baremo 0.1.0 wrote the files, which between them fill every stored field, and gave the answers in
`expected.json` and `expected.csv`. Never write them again: a failure here means that users' own
would not open either.
"""

import json
import math
import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from scoring.project import decision_log
from scoring.project.decisions.store import log_path
from scoring.project.file import open_file, save_project, save_published
from scoring.project.population import samples
from scoring.project.publish import model_in_use
from scoring.project.stages import Run
from scoring.project.validation.folds import out_of_fold
from tests.stored import cells, documents, numbers_in, stored_results

STORED = Path(__file__).parent / "fixtures" / "format-1"
FIRST_SCORES = pd.read_csv(STORED / "expected.csv")
EXPECTED = json.loads((STORED / "expected.json").read_text("utf-8"))
PROJECTS, PUBLISHED = EXPECTED["projects"], EXPECTED["published"]
WITHOUT_AVX_512 = {
    "A2B6-DCE9-C7C5": "7669-059F-E38F",
    "A405-A4EB-9981": "B8D3-7AFA-00F9",
    "601A-F0E1-349C": "E30B-F752-990A",
    "E694-7286-A574": "27E4-48D6-EA96",
    "43AC-CC61-45D5": "5FD9-AD31-E241",
}
"""What 0.1.0 gives for five candidates on other processors, whose sums differ in the last bit."""
TRAINED = [name for name, each in PROJECTS.items() if "models" in each]
CANDIDATES = [
    (name, candidate)
    for name in TRAINED
    for candidate, answers in PROJECTS[name]["models"].items()
    if answers
]


@pytest.fixture
def check_answers(baremo, tmp_path):
    """Score the recorded applicants with a file, and compare all that comes of it."""

    def check(path, expected):
        given = [each if each[0] == "-" else STORED / each for each in expected["arguments"]]
        status, said, errors = baremo("score", path, *given, "-o", tmp_path / "scored.csv")
        assert status == 0, errors
        scored = pd.read_csv(tmp_path / "scored.csv")
        assert cells(scored.score) == expected["score"]
        assert cells(scored.probability_bad) == pytest.approx(expected["probability_bad"])
        assert_decided_alike(scored, expected["decision"])
        recorded = expected["fingerprint"]
        assert recorded in said or WITHOUT_AVX_512.get(recorded, recorded) in said

        policy = model_in_use(open_file(path)).model.policy
        cutoff = policy.cutoff and [policy.cutoff.decline_below, policy.cutoff.approve_from]
        assert cutoff == expected["cutoff"]
        names = [*(grade.name for grade in policy.grades), None]
        graded = [names[at] for at in policy.grade_of(scored.score.to_numpy(float))]
        assert graded == (expected["grade"] or [None] * len(scored))

    return check


def assert_decided_alike(scored, recorded):
    """A decision that rested on an absent or doubtful answer is now a review, and says so."""
    doubt = r": (?:blank|new value|out of range|not stated|not on the list)"
    excused = (scored.decision == "review") & scored.warning.astype("str").str.contains(doubt)
    now = [
        old if excuse else new
        for old, new, excuse in zip(recorded, cells(scored.decision), excused, strict=True)
    ]
    assert now == list(recorded)
    assert "approve" in cells(scored.decision) or "approve" not in recorded


def outline(binning):
    """Each bin's upper edge, codes and categories, with None for blanks and * for the others."""
    if hasattr(binning, "cells"):
        return [outline(binning.first), outline(binning.second), list(map(list, binning.cells))]
    return [
        [
            *([each.interval.upper] if each.interval and each.interval.upper < math.inf else []),
            *each.codes,
            *each.categories,
            *[None] * each.missing,
            *["*"] * each.other,
        ]
        for each in binning.bins
    ]


def test_every_file_has_its_answers():
    assert {path.name for path in STORED.glob("*.baremo")} == {*PROJECTS, *PUBLISHED}


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_published_model_gives_the_answers_that_it_gave(check_answers, name):
    expected, published = PUBLISHED[name], open_file(STORED / name)
    check_answers(STORED / name, expected["answers"])
    assert (published.model.name, published.version) == (expected["name"], expected["version"])
    assert published.day == date.fromisoformat(expected["day"])
    assert published.recalibrated_from == expected["recalibrated_from"]
    assert numbers_in(documents(STORED / name)) <= numbers_in(published) | {0}


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_published_model_gives_them_once_saved_again(check_answers, tmp_path, name):
    save_published(tmp_path / name, open_file(STORED / name))
    check_answers(tmp_path / name, PUBLISHED[name]["answers"])


@pytest.mark.parametrize("name", TRAINED)
def test_a_project_gives_the_answers_that_it_gave(check_answers, name):
    expected = PROJECTS[name]
    check_answers(STORED / name, expected["models"][expected["chosen_model"]])


@pytest.mark.parametrize(("name", "candidate"), CANDIDATES)
def test_each_candidate_gives_them_once_chosen_and_saved(check_answers, tmp_path, name, candidate):
    project = open_file(STORED / name)
    models = replace(project.recipe.models, chosen_name=candidate)
    save_project(tmp_path / name, replace(project, recipe=replace(project.recipe, models=models)))
    check_answers(tmp_path / name, PROJECTS[name]["models"][candidate])


@pytest.mark.parametrize("name", PROJECTS)
def test_a_project_opens_with_all_that_it_stored_and_nothing_is_fitted(name):
    project, stored = open_file(STORED / name), documents(STORED / name)
    opened = {"recipe": project.recipe, **stored_results(project)}
    assert {part for part, result in opened.items() if result is not None} == set(stored)
    for part, document in stored.items():
        # An empty array is stored as its shape, which is 0.
        assert numbers_in(document) <= numbers_in(opened[part]) | {0}, part


@pytest.mark.parametrize("name", TRAINED)
def test_a_project_has_the_samples_bins_variables_and_folds_that_it_had(name):
    expected, project = PROJECTS[name], open_file(STORED / name)
    recipe, results = project.recipe, stored_results(project)
    run = Run(project.cache, may_train=False)
    parted = run(samples(recipe))
    parts = (parted.training, parted.holdout, parted.out_of_time)
    assert [each and [each.rows, each.bads] for each in parts] == expected["samples"]
    assert {each.name: outline(each.bins) for each in results["bins"].variables} == expected["bins"]
    assert list(results["selection"].chosen) == expected["chosen"]
    assert [each.name for each in recipe.models.candidates] == list(expected["models"])

    sums_of_scores = {}
    for position, candidate in enumerate(recipe.models.candidates):
        if folds := results[f"folds/{position}"]:
            (scored,) = run(out_of_fold(recipe, candidate)).values()
            sums_of_scores[candidate.name] = np.bincount(folds.fold, scored.score).tolist()
    assert sums_of_scores == expected["folds"]


@pytest.mark.parametrize("name", [*TRAINED, "untrained.baremo"])
def test_the_model_document_prints_the_fingerprints_of_the_same_tables(baremo, tmp_path, name):
    status, _, errors = baremo("export", STORED / name, "--document", "-o", tmp_path / "d.xlsx")
    assert status == 0, errors
    rows = [
        set(row) for sheet in openpyxl.load_workbook(tmp_path / "d.xlsx") for row in sheet.values
    ]
    for table, fingerprint in PROJECTS[name]["tables"].items():
        assert any({table, fingerprint} <= row for row in rows), table


def test_a_project_saved_before_any_fit_is_fitted_when_it_scores(baremo, tmp_path):
    """By today's methods, so no score is on record."""
    applicants, out = STORED / "inputs" / "applicants.csv", tmp_path / "scored.csv"
    assert baremo("score", STORED / "untrained.baremo", applicants, "-o", out)[0] == 0
    scored = pd.read_csv(out)
    assert scored.score.nunique() > 5
    assert scored.decision.isna().all()


def test_both_records_of_the_first_project_agree():
    models = PROJECTS["project.baremo"]["models"]
    assert all(answers["score"] == FIRST_SCORES[name].tolist() for name, answers in models.items())
    assert models["logit"]["decision"] == FIRST_SCORES.decision.tolist()


def test_what_changes_no_score_is_kept_too():
    recipe = open_file(STORED / "project.baremo").recipe
    assert recipe.data.source.table.rows == 900
    assert recipe.binning.comments == {"puntaje_buró": "Como el buró."}
    assert recipe.adjustments[0].reason == "Política."
    locked = open_file(STORED / "cards.baremo").recipe.binning.locked
    assert locked == {"sector", "meses_desde_último_atraso"}


def test_the_decision_log_still_names_the_published_model():
    shutil.copy(STORED / "decisions.sqlite", log_path())
    (entry,), published = decision_log.entries(), open_file(STORED / "published-logit.baremo")
    assert (entry.version, entry.fingerprint) == (published.version, published.fingerprint)
    assert (entry.score, entry.officer_decision.decision.word) == (FIRST_SCORES.logit[0], "approve")


def test_a_longer_log_has_its_entries_and_publications():
    shutil.copy(STORED / "decisions-several.sqlite", log_path())
    assert [
        [
            *(
                each.number,
                each.recorded.isoformat(),
                each.officer_decision.application.name,
                each.officer_decision.officer,
            ),
            *(each.officer_decision.decision.word, each.officer_decision.comment),
            *(each.model, each.version, each.fingerprint, each.score, each.probability_bad),
            *(each.grade, each.model_decision.word, list(each.reasons), each.warning),
            [
                [name, value.isoformat() if isinstance(value, date) else value]
                for name, value in each.inputs.items()
            ],
        ]
        for each in decision_log.entries()
    ] == EXPECTED["decisions"]
    for name in ("published-joins.baremo", "published-recalibrated.baremo"):
        model = open_file(STORED / name)
        assert decision_log.next_version(model.model.name, model.fingerprint) == model.version
    assert decision_log.next_version("Crédito simulado", "another") == 6
