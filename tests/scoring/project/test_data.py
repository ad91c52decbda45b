"""From files on disk to the prepared table, and through a newer file."""

from dataclasses import replace

import pytest

from scoring.core.errors import UserError
from scoring.core.localiser import ENGLISH
from scoring.data.compare import ChangeKind, column_changes
from scoring.data.dataset import Kind, Role
from scoring.data.derived import Derived, Operation
from scoring.data.drafts import JoinDraft
from scoring.data.filters import Condition, Filter
from scoring.data.plan import DataPlan
from scoring.data.reading import options_for_newer_file, read_source
from scoring.data.source import ReadOptions
from scoring.project.data import dataset, prepared
from scoring.project.data_edits import with_derived, with_kind, with_role, without
from scoring.project.recipe import Recipe, with_value
from scoring.project.refresh import options_for, refreshed, refreshed_join
from scoring.project.stages import Run
from scoring.reports.blocks import Note, Table
from scoring.reports.data import decisions, section
from scoring.reports.data.changes import append_report, changes_report
from scoring.reports.data.column import column_report

JANUARY = "id,ingreso,zona,sexo\n1,100,1,F\n2,200,2,M\n3,0,1,F\n"
FEBRUARY = "Informe de febrero\n\nID,Ingreso,zona,sexo\n4,400,2,M\n5,pendiente,1,F\n6,50,2,F\n"
BUREAU = "dni,deuda\n001,10\n002,40\n003,30\n005,50\n006,5\n"


@pytest.fixture
def read(tmp_path):
    def read(name, text, options=None):
        (tmp_path / name).write_text(text, "utf-8")
        return read_source(tmp_path / name, options or ReadOptions())

    return read


@pytest.fixture
def recipe(read):
    first = Recipe(data=DataPlan(read("enero.csv", JANUARY)))
    join = JoinDraft("id", "dni", only_matched=True).join(read("buro.csv", BUREAU), ())
    plan = replace(
        first.data,
        appended=(read("febrero.csv", FEBRUARY, options_for(first)),),
        joins=(join,),
        derived=(Derived("carga", Operation.RATIO, ("deuda", "ingreso")),),
        filters=(Filter(Condition.AT_LEAST, "deuda", numbers=(10.0,)),),
    )
    return Recipe(data=plan)


def cells(recipe, name):
    data = Run()(dataset(recipe))
    return [data[name].cell(row) for row in range(data.rows)]


def lines(report):
    said = [ENGLISH.text(report.headline or "")]
    for block in report.walk():
        if isinstance(block, Note):
            said.append(ENGLISH.text(block.text))
        elif isinstance(block, Table):
            columns = range(len(block.fields))
            said += [
                "|".join(block.text(row, column, ENGLISH) for column in columns)
                for row in range(len(block.rows))
            ]
    return said


def test_every_step_in_its_order(recipe):
    assert cells(recipe, "id") == ["1", "2", "3", "5"]
    assert cells(recipe, "carga") == [0.1, 0.2, None, None]


def test_the_document_accounts_for_every_row(recipe):
    said = lines(section(recipe, Run()))
    assert said[0] == "4 rows and 6 columns. 2 other rows are left out."
    assert {
        "In the files||6",
        "Has a match in buro.csv|1|5",
        "deuda is at least 10 (blanks stay)|1|4",
        "Loans with a match in buro.csv: 5 of 6 (83.3%).",
        "carga|deuda / ingreso|Blank where an input is blank or ingreso is zero.",
    } <= set(said)


def test_the_fingerprint_follows_the_cells_and_not_the_way_they_were_saved(read):
    def printed(text):
        return lines(section(Recipe(data=DataPlan(read("a.csv", text))), Run()))[1]

    assert printed(JANUARY) == printed(JANUARY.replace(",", ";"))
    assert printed(JANUARY) != printed(JANUARY.replace("200", "201"))


def test_an_unreadable_cell_is_traced_to_its_file_and_row(recipe):
    assert "pendiente|febrero.csv|5" in lines(column_report(Run()(prepared(recipe)), "ingreso"))


def test_appending_a_file_twice_is_pointed_out(recipe):
    twice = replace(recipe.data, appended=recipe.data.appended * 2)
    said = lines(append_report(recipe.data, twice, Run()))
    assert "3 rows of this file are in the data already, and would count twice." in said


def test_a_loan_that_comes_again_with_other_figures_is_pointed_out(recipe, read):
    later = read("marzo.csv", "id,ingreso\n6,55\n7,70\n", options_for(recipe))
    longer = replace(recipe.data, appended=(*recipe.data.appended, later))
    said = lines(append_report(recipe.data, longer, Run()))
    assert "In 1 row of this file, id is one that the data has already." in said


def test_a_type_can_be_changed_and_changed_back(recipe):
    coded = replace(recipe, data=with_kind(recipe.data, "zona", Kind.CATEGORY, Run()))
    assert cells(coded, "zona") == ["1", "2", "1", "1"]
    back = replace(recipe, data=with_kind(coded.data, "zona", Kind.NUMBER, Run()))
    assert cells(back, "zona") == [1, 2, 1, 1]


@pytest.mark.parametrize(
    ("name", "kind", "cause"),
    [
        ("sexo", Kind.NUMBER, "Most cells of “sexo”"),
        ("carga", Kind.CATEGORY, "is computed"),
        ("deuda", Kind.CATEGORY, "“carga” needs numbers"),
    ],
)
def test_a_type_that_would_lose_the_column_or_break_a_formula_is_refused(recipe, name, kind, cause):
    with pytest.raises(UserError, match=cause):
        with_kind(recipe.data, name, kind, Run())


def test_a_join_cannot_be_removed_from_under_a_formula(recipe):
    with pytest.raises(UserError, match="uses “deuda”"):
        without(recipe.data, recipe.data.joins[0])
    assert cells(replace(recipe, data=without(recipe.data, recipe.data.source)), "id") == ["5"]


def test_a_filter_that_keeps_nothing_says_so(recipe):
    with pytest.raises(UserError, match="leave no rows"):
        cells(with_value(recipe, "data.filters", (Filter(Condition.BLANK, "id"),)), "id")


def test_an_admission_is_recorded_and_does_not_pass_to_another_formula(recipe):
    admitted = with_role(
        with_role(recipe, ["sexo", "carga"], Role.VARIABLE), ["zona"], Role.PROTECTED
    )
    said = {name: ENGLISH.text(text) for name, text, _ in decisions(admitted) if name == "sexo"}
    assert said == {"sexo": "Admitted as a variable, though it looks protected"}
    plan = with_derived(admitted.data, 0, Derived("carga", Operation.RATIO, ("deuda", "zona")))
    assert Run()(dataset(Recipe(data=plan)))["carga"].role is Role.PROTECTED


def test_a_newer_file_goes_through_the_same_decisions_and_its_changes_are_told(recipe, read):
    recipe = replace(recipe, data=with_kind(recipe.data, "zona", Kind.CATEGORY, Run()))
    text = "ZONA,Id,INGRESO,canal\n1,1,100000,web\n3,2,400000,web\n1,3,300000,app\n"
    newer = refreshed(recipe, read("marzo.csv", text, options_for(recipe)))
    assert cells(newer, "carga") == [0.0001] * 3
    assert Run()(dataset(newer)).names[:3] == ("zona", "id", "ingreso")
    said = lines(changes_report(recipe, newer, Run()))
    assert said[0].startswith("Rows: 3, where there were 6.")
    assert {
        "The newer file takes the place of all of these: enero.csv and febrero.csv.",
        "sexo|Not in this file",
        "canal|New in this file",
        "zona|New categories: 3",
        "ingreso|Median: 300,000, where it was 100",
    } <= set(said)


def test_the_same_file_again_changes_nothing(read):
    recipe = Recipe(data=DataPlan(read("a.csv", JANUARY)))
    newer = refreshed(recipe, read("a.csv", JANUARY, options_for(recipe)))
    assert lines(changes_report(recipe, newer, Run())) == [
        "Rows: 3, where there were 3. The columns are as before."
    ]


def test_a_newer_file_without_a_column_of_a_formula_is_refused_by_name(recipe, read):
    newer = refreshed(recipe, read("marzo.csv", "id,zona\n1,1\n2,2\n", options_for(recipe)))
    with pytest.raises(UserError, match="“ingreso”"):
        changes_report(recipe, newer, Run())


def test_a_newer_file_that_the_joined_table_does_not_cover_is_refused(recipe, read):
    recipe = with_value(recipe, "data.joins", (replace(recipe.data.joins[0], only_matched=False),))
    newer = refreshed(recipe, read("marzo.csv", "id,ingreso\n71,1\n72,2\n", options_for(recipe)))
    with pytest.raises(UserError, match=r"No loan has a match in “buro\.csv”"):
        cells(newer, "id")


def test_a_joined_table_is_refreshed_by_itself(recipe, read):
    options = options_for_newer_file(recipe.data.joins[0].source)
    source = read("buro2.csv", "DNI,Deuda,zona\n4,80,x\n1,20,y\n", options)
    newer = replace(recipe, data=refreshed_join(recipe.data, 0, source))
    assert cells(newer, "carga") == [0.2, 0.2]
    assert cells(newer, "zona_buro2") == ["y", "x"]


@pytest.mark.parametrize(("last", "warned"), [(20.0, True), (99.0, False)])
def test_refreshing_says_when_a_filter_would_discard_the_new_rows(read, last, warned):
    def months(count):
        return read("a.csv", "mes,monto\n" + "".join(f"{n + 1},5\n" for n in range(count)))

    filters = (Filter(Condition.BETWEEN, "mes", numbers=(3.0, last)),)
    old = Recipe(data=DataPlan(months(20), kinds={"mes": Kind.NUMBER}, filters=filters))
    report = changes_report(old, refreshed(old, months(21)), Run())
    said = " ".join(ENGLISH.text(each.text) for each in report.blocks if isinstance(each, Note))
    assert ("would discard new rows: it leaves out 3, where it left out 2" in said) is warned


def test_a_word_that_was_there_before_is_a_change_only_if_it_is_far_commoner(read):
    def changes(word, times):
        old, new = (
            read(f"{n}.csv", "años\n" + "\n".join([*map(str, range(1000)), *words]))
            for n, words in enumerate((["otro"] * 10, [word] * times))
        )
        return [each.change for each in column_changes(old.table, new.table)]

    assert changes("otro", 12) == []
    assert changes("otro", 40) == changes("error", 12) == [ChangeKind.UNREADABLE]


def test_a_special_code_is_written_with_no_thousands_mark(read):
    old, new = (
        read(f"{n}.csv", "días\n" + "\n".join(map(str, [*range(100), *codes])))
        for n, codes in enumerate(([], [365243] * 5))
    )
    recipe = Recipe(data=DataPlan(old))
    said = lines(changes_report(recipe, refreshed(recipe, new), Run()))
    assert "días|New special codes: 365243" in said
