"""`baremo describe`: which model a file holds, and what it asks for."""

import argparse
from datetime import date, timedelta
from pathlib import Path

from scoring.card.model import Input, ScoringModel
from scoring.cli.console import Console
from scoring.core.messages import Message, joined, msg, some
from scoring.data.dataset import EPOCH, Kind
from scoring.project.file import open_file
from scoring.project.publish import model_in_use
from scoring.reports.applicant.words import identity, scope_sentence
from scoring.reports.blocks import Note, Table
from scoring.reports.dictionary import full_entry, model_dictionary
from scoring.reports.reading import KIND_NAMES


def configure(parser: argparse.ArgumentParser, console: Console) -> None:
    add, text = parser.add_argument, console.help
    add("file", type=Path, metavar="MODEL", help=text(msg("A project or a published model.")))
    add("--json", action="store_true", help=text(msg("Print the result as JSON.")))


def run(args: argparse.Namespace, console: Console) -> None:
    published = model_in_use(open_file(args.file, console.progress), console.progress)
    model = published.model
    if args.json:
        console.json(
            {
                "name": model.name,
                "version": published.version,
                "fingerprint": published.fingerprint,
                "inputs": [_described(model, each) for each in model.inputs],
                "derived": [_described(model, Input(e.name, Kind.NUMBER)) for e in model.derived],
            }
        )
        return
    console.use_dictionary(model.dictionary)
    console.show(Note(identity(published)), *([Note(scope_sentence(model))] if model.scope else []))
    # As paragraphs: a terminal cannot wrap the cells of a table.
    for table in model_dictionary(model).blocks:
        assert isinstance(table, Table)
        for name, label, said in table.lines(console.localiser)[1:]:
            print(name if label == name else f"{name}: {label}")
            console.show(Note(joined(_what_to_send(model, name), said)))


def _what_to_send(model: ScoringModel, name: str) -> Message:
    column = next((each for each in model.inputs if each.name == name), None)
    if column is None:
        return msg("Worked out from the inputs: do not send it.")
    if column.categories:
        return msg("Categories: {values:semicolons}.", values=some(column.categories, 12))
    return Message("{kind}.", {"kind": KIND_NAMES[column.kind]})


def _described(model: ScoringModel, column: Input) -> dict[str, object]:
    def end(value: float | None) -> float | str | None:
        if value is None or column.kind is not Kind.DATE:
            return value
        return date.isoformat(EPOCH + timedelta(days=value))

    entry = full_entry(model, column)
    return {
        "name": column.name,
        "type": column.kind.value,
        "label": entry.label or column.name,
        "unit": entry.unit,
        "help": entry.help,
        "required": entry.required,
        "lowest": end(entry.lowest),
        "highest": end(entry.highest),
        "blank_means": entry.blank_means,
        "codes": [{"code": each.code, "meaning": each.meaning} for each in entry.codes],
        "categories": column.categories,
        "order": entry.order,
        "direction": entry.direction,
        "changeable": entry.changeable,
        "client_sentence": entry.client_sentence,
    }
