"""What users saved in format 2 opens in every version. The loans in these files are simulated.

Baremo 0.2.0 wrote the files, which fill every field that the format added, and gave the answers in
`expected.json`. Never write them again: a failure here means that users' own would not open either.
"""

import json
import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

from scoring.core.settings import user_folder
from scoring.project.cutoff import confirming
from scoring.project.decision_log import next_version
from scoring.project.decisions.replay import replay
from scoring.project.decisions.search import LogSearch, Shown, find
from scoring.project.file import open_file, save_project, save_published
from scoring.project.kept_provisions import kept_plan
from scoring.project.monitor_runs import kept_runs
from scoring.project.network.exchange import Exchange, exchange
from scoring.project.network.lender import Lender, LenderProfile, load_lender, save_lender
from scoring.project.network.releases import in_force, known_versions
from scoring.project.publish import draft
from scoring.project.published import Published
from scoring.project.stages import Run
from tests.stored import cells, documents, logged, numbers_in, stored_results

STORED = Path(__file__).parent / "fixtures" / "format-2"
EXPECTED = json.loads((STORED / "expected.json").read_text("utf-8"))
FILES = EXPECTED["files"]
PROFILE = LenderProfile("Entidad simulada", b"\x89PNG", ("Aval solvente", "Visita adversa"), True)


def log():
    return sorted(logged(each) for each in find(LogSearch(shown=Shown.EVERY)))


def test_every_file_has_its_answers():
    assert {path.name for path in STORED.glob("*.baremo")} == FILES.keys()


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_the_answers_that_it_gave(baremo, tmp_path, name, saved_again):
    path, expected = STORED / name, FILES[name]
    if saved_again:
        opened, path = open_file(path), tmp_path / name
        (save_published if isinstance(opened, Published) else save_project)(path, opened)
    given, out = STORED / expected["applicants"], tmp_path / "scored.csv"
    status, said, errors = baremo("score", path, given, "-o", out)
    assert status == 0, errors
    assert expected["fingerprint"] in said
    scored = pd.read_csv(out)
    for column, answers in expected["answers"].items():
        assert cells(scored[column]) == pytest.approx(answers), column


@pytest.mark.parametrize("name", FILES)
def test_a_file_opens_with_every_number_that_it_stored(name):
    found, stored = open_file(STORED / name), documents(STORED / name)
    if isinstance(found, Published):
        opened = {"published": found}
    else:
        opened = {"recipe": found.recipe, **stored_results(found)}
    for part, document in stored.items():
        # An empty array is stored as its shape, which is 0.
        assert numbers_in(document) <= numbers_in(opened[part]) | {0}, part


def test_each_candidate_keeps_its_fingerprint_with_nothing_fitted():
    project = open_file(STORED / "project.baremo")
    recipe, run = project.recipe, Run(project.cache, may_train=False)
    for name, fingerprint in EXPECTED["candidates"].items():
        chosen = replace(recipe, models=replace(recipe.models, chosen_name=name))
        assert run(draft(confirming(chosen, run, recipe.policy.cutoff))).fingerprint == fingerprint


def test_what_changes_no_score_is_kept_too():
    recipe = open_file(STORED / "project.baremo").recipe
    governance, bureau = recipe.governance, recipe.dictionary["puntaje_buró"]
    assert (governance.institution, governance.review_date) == (PROFILE.name, date(2028, 1, 31))
    assert (bureau.label, bureau.bin_labels[0].label) == ("Puntaje del buró", "No bancarizado")
    assert recipe.selection.reasons == {"sector": "Por política."}
    assert recipe.confirmed == {"puntaje_buró", "ahorros"}
    (frozen,) = recipe.frozen
    assert (frozen.version, frozen.fingerprint) == (3, EXPECTED["candidates"]["tuned"])


def test_head_office_s_own_folder_opens_whole():
    shutil.copytree(STORED / "head-office", user_folder(), dirs_exist_ok=True)
    assert load_lender() == Lender(PROFILE, "Central", Path("Z:\\Baremo"), head_office=True)
    assert log() == sorted(EXPECTED["decisions"])
    for entry in find(LogSearch()):
        assert replay(entry)[1].score == entry.score
    card = open_file(STORED / "published-card.baremo")
    assert next_version(card.model.name, "another") == 4
    assert kept_plan(replace(card, provisions=None)).table[-1].from_days == 121
    (check,) = kept_runs(card.model.name)
    assert (check.month, check.rows, check.auc) == (date(2026, 12, 1), 640, 0.78)


def test_a_new_computer_takes_everything_from_the_shared_folder(tmp_path):
    folder = shutil.copytree(STORED / "shared-folder", tmp_path / "shared")
    save_lender(Lender(branch="New", folder=folder, head_office=True))
    assert exchange() == Exchange(arrived=len(EXPECTED["decisions"]))
    assert load_lender().profile == PROFILE
    assert log() == sorted(EXPECTED["decisions"])
    (ruling,) = in_force(known_versions(folder), date(2027, 1, 3))
    assert ruling.fingerprint == EXPECTED["candidates"]["tuned"]
    assert [each.branch for each in kept_runs(ruling.model.name)] == ["Norte"]
