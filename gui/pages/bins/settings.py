"""The options beside the editor: what can be typed or picked for one variable."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from gui.language import localiser
from gui.pages.bins.editor import BinEditor
from gui.widgets.form import Choices, Form
from scoring.binning import decisions, edits
from scoring.binning.bins import Bin, Bins, Cross
from scoring.binning.plan import Trend, VariablePlan
from scoring.core.errors import UserError
from scoring.core.messages import Text, msg
from scoring.data.dataset import Kind
from scoring.data.reading.notation.parse import parse_number
from scoring.reports.bins.detail import destinations, numbered_label
from scoring.reports.bins.fields import TRENDS


@dataclass(frozen=True)
class BinSettings:
    locked: bool
    comment: str
    bins: Bins | None = None
    """None for a cross, which has none of the rest."""
    trend: Trend | None = None
    as_categories: bool = False
    edges: str = ""
    codes: str = ""
    blanks: int | None = None
    others: int | None = None

    @staticmethod
    def of(editor: BinEditor) -> BinSettings:
        bins, plan = editor.bins, editor.plan
        shared = BinSettings(bins.name in plan.locked, plan.comments.get(bins.name, ""))
        if isinstance(bins, Cross):
            return shared
        return replace(
            shared,
            bins=bins,
            trend=plan.of(bins.name).trend,
            as_categories=plan.of(bins.name).as_categories,
            edges=_written(bins.edges),
            codes=_written(
                plan.of(bins.name).codes or VariablePlan.like(bins).codes or (), "plain"
            ),
            blanks=bins.missing_bin if bins.missing_bin < len(bins) else None,
            others=bins.other_bin if bins.other_bin < len(bins) else None,
        )

    @property
    def numeric(self) -> bool:
        return self.bins is not None and self.bins.kind is Kind.NUMBER

    @property
    def ordinal(self) -> bool:
        return self.bins is not None and self.bins.intervals > 0


def settings_form(editor: BinEditor) -> Form:
    form = Form(lambda: BinSettings.of(editor), lambda new, name: _apply(editor, new, name))
    listed = msg("Numbers with semicolons between them. Each edge starts a bin.")
    lockable: list[QWidget] = [
        form.text(msg("Edges"), "edges", tip=listed, when=lambda now: now.ordinal),
        form.text(
            msg("Special codes"),
            "codes",
            tip=msg("Numbers that are no amount, such as 999 for “never”. Each gets its own bin."),
            when=lambda now: now.numeric and not now.as_categories,
        ),
        form.choice(
            msg("Trend of the bad rate"),
            "trend",
            [(None, msg("As for all variables")), *TRENDS.items()],
            tip=msg("Choosing a trend makes the bins anew."),
            when=lambda now: now.ordinal,
        ),
        form.choice(
            msg("Blanks go to"),
            "blanks",
            lambda now: _homes(editor, now.bins, edits.BLANKS),
            when=lambda now: now.bins,
        ),
        form.choice(
            msg("Rare and unseen values go to"),
            "others",
            lambda now: _homes(editor, now.bins, edits.OTHERS),
            when=lambda now: now.bins and not now.ordinal,
        ),
        form.check(
            msg("Treat the numbers as categories"), "as_categories", when=lambda now: now.numeric
        ),
    ]
    form.check(
        msg("Lock these bins"),
        "locked",
        tip=msg("Locked bins refuse edits, and stay as they are under new options or newer data."),
    )
    form.text(msg("Comment"), "comment", tip=msg("It goes into the model document."))

    def reset() -> None:
        editor.decide(lambda: decisions.reset(editor.plan, editor.opened.variable), msg("Bins"))

    def remove() -> None:
        editor.decide(lambda: decisions.remove_cross(editor.plan, editor.bins.name), msg("Removal"))

    def obey_lock(now: BinSettings) -> None:
        for each in lockable:
            each.setEnabled(not now.locked)

    lockable += [
        form.button(msg("Back to automatic bins"), reset, symbol="restore"),
        form.button(msg("Remove the cross"), remove, when=lambda now: not now.bins),
    ]
    form.add(QWidget(), show=obey_lock)
    return form


def _homes(editor: BinEditor, bins: Bins, member: Bin) -> Choices:
    """What training has seen needs a bin. What it has not cannot have one to itself."""
    *existing, new = destinations(bins)
    if editor.opened.workbench.has_seen(bins, member):
        return [*existing, new]
    return [(None, numbered_label(bins, len(bins))), *existing]


def _apply(editor: BinEditor, new: BinSettings, option: Text) -> None:
    old, plan, bins, name = BinSettings.of(editor), editor.plan, editor.bins, editor.bins.name
    if new.edges != old.edges:
        editor.change(lambda: editor.with_edges(_read(new.edges)), option)
    elif new.blanks != old.blanks:
        editor.change(lambda: edits.move(bins, [edits.BLANKS], new.blanks), msg("Bins"))
    elif new.others != old.others:
        editor.change(lambda: edits.move(bins, [edits.OTHERS], new.others), msg("Bins"))
    elif new.codes != old.codes:
        editor.decide(lambda: decisions.set_codes(plan, name, _read(new.codes)), option)
    elif new.trend != old.trend:
        editor.decide(lambda: decisions.set_trend(plan, name, new.trend), option)
    elif new.as_categories != old.as_categories:
        wanted = new.as_categories
        editor.decide(lambda: decisions.set_as_categories(plan, name, wanted), msg("Bins"))
    elif new.locked != old.locked:
        variable = replace(editor.opened.variable, bins=bins)
        editor.decide(lambda: decisions.set_lock(plan, variable, new.locked), msg("Lock"))
    else:
        editor.decide(lambda: decisions.set_comment(plan, name, new.comment), option)


def _written(numbers: Iterable[float], spec: str = "") -> str:
    return "; ".join(localiser().number(each, spec) for each in numbers)


def _read(text: str) -> list[float]:
    """A comma before a space parts numbers too: it can be no decimal or thousands mark."""
    numbers = []
    for part in re.split(r";|,\s", text):
        number = parse_number(part, localiser().decimal_mark)
        if number is None:
            raise UserError(
                msg("“{text}” is not a number. Put semicolons between numbers.", text=part.strip())
            )
        if not math.isnan(number):
            numbers.append(number)
    return numbers
