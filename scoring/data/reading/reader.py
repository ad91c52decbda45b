"""From a file to a `Source`: open it, find the table, type the columns, guess their roles."""

from dataclasses import replace
from pathlib import Path

from scoring.core.errors import UserError
from scoring.core.messages import msg
from scoring.core.progress import Progress
from scoring.data.dataset import Column, Dataset, Kind
from scoring.data.reading.cells import Cells
from scoring.data.reading.formats.detect import open_sheet
from scoring.data.reading.formats.dialect import RARE_SEPARATORS, SEPARATORS
from scoring.data.reading.layout.grid import CellGrid, read_grid
from scoring.data.reading.open_grids import grid_key, keep_grid, open_grid
from scoring.data.reading.typing.roles import guess_roles
from scoring.data.reading.typing.table import type_grid
from scoring.data.roles import roles_for, with_roles
from scoring.data.source import ImportLog, Origin, Pasted, ReadOptions, Source, by_name


class SourceReader:
    """The reader of one file, or of pasted cells, under options that may change.

    It keeps the cells, so that another type for a column does not mean reading the file again.

    For one thread at a time.
    """

    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.opened = ImportLog()
        """What is known of the file even if no table was found in it, such as its sheets."""
        self._grid: CellGrid | None = None
        self._layout: object = None
        self._key: object | None = None
        self._typed: tuple[ReadOptions, Dataset, ImportLog] | None = None

    def read(self, options: ReadOptions, progress: Progress) -> Source:
        """The file as a typed table. An ambiguous column is never refused: see `open_questions`."""
        try:
            return self._read(options, progress)
        except MemoryError as error:
            self._grid = self._typed = None
            raise UserError(
                msg(
                    "This computer has too little free memory for the file. Close other programs, "
                    "or export fewer rows or fewer columns."
                )
            ) from error

    def cells(self, source: Source) -> Dataset:
        """The table that was last read, as it was typed wherever reading it lost something."""
        assert self._grid is not None
        touched = {issue.column for issue in source.log.issues if issue.count}
        return Dataset(
            tuple(
                column
                if column.kind is Kind.NUMBER
                and not (column.name in touched or column.unreadable.texts or column.spellings)
                else _echo(column, self._grid.columns[column.name], column.name in touched)
                for column in source.table.columns
            )
        )

    def _read(self, options: ReadOptions, progress: Progress) -> Source:
        progress.report(0, msg("Reading “{name}”", name=self.origin.name))
        layout = (options.sheet, options.header_row, options.encoding, options.separator)
        numbers = (options.missing_words, options.decimal)
        # In a file with labels, a column's kind decides between them and their codes.
        kinds = options.kinds if self._grid is None or self._grid.log.labels else None
        key = (layout, numbers, options.visible_only)
        if self._grid is None or self._layout != (key, kinds):
            self._grid = self._typed = None
            self._key = grid_key(self.origin, options, key)
            self._grid = open_grid(self._key, options) or self._load(
                options, set(), progress.part(0, 0.85)
            )
            self._layout = (key, options.kinds if self._grid.log.labels else None)
        # Roles do not touch the cells, so a change of role alone is instant.
        if self._typed is None or self._typed[0] != replace(options, roles={}):
            self._typed = None
            chosen_kind = by_name(options.kinds)
            given = {name: kind for name, kind in self._grid.kinds.items() if not chosen_kind(name)}
            settled = replace(options, kinds={**given, **options.kinds})
            typed = type_grid(self._grid, settled, progress.part(0.85, 1))
            as_text: set[int] = set()
            while typed.misread:
                as_text |= {self._grid.places[name] for name in typed.misread}
                self._grid = self._load(options, as_text, progress.part(0, 0.85))
                typed = type_grid(self._grid, settled, progress.part(0.85, 1))
            table = Dataset(tuple(guess_roles(typed.columns)))
            self._typed = replace(options, roles={}), table, typed.log
        _, table, log = self._typed
        role = by_name(options.roles)
        chosen = {
            c.name: r for c in table.columns if (r := role(c.name)) and r in roles_for(c.kind)
        }
        table = with_roles(table, chosen, ())
        keep_grid(self._key, self._grid, table)
        path = str(self.origin.resolve()) if isinstance(self.origin, Path) else ""
        return Source(self.origin.name, table, options, path, log=log)

    def _load(self, options: ReadOptions, as_text: set[int], progress: Progress) -> CellGrid:
        with open_sheet(self.origin, options, progress.part(0, 0.95)) as sheet:
            try:
                grid = read_grid(sheet, options, as_text, progress.part(0.95, 1))
            finally:
                self.opened = sheet.log
        if options.separator is None and (lines := _unsplit(grid)):
            inner = replace(options, header_row=1)
            with open_sheet(Pasted("", lines), inner, progress.part(1, 1)) as sheet:
                split = read_grid(sheet, inner, as_text, progress.part(1, 1))
            log = replace(split.log, sheets=grid.log.sheets, sheet=grid.log.sheet)
            return replace(split, log=replace(log, encoding=grid.log.encoding))
        return grid


def _unsplit(grid: CellGrid) -> str | None:
    """The lines of a CSV file that Excel opened into one column, and was saved like that."""
    (title, cells), *others = grid.columns.items()
    for separator in () if others else SEPARATORS + RARE_SEPARATORS:
        count = title.count(separator)
        if count and cells.texts and all(text.count(separator) >= count for text in cells.texts):
            if separator == "," and count == 1:
                # `Monto, soles` over decimal commas.
                return None
            return "\n".join([title, *(cells.texts[code] for code in cells.codes.tolist())])
    return None


def _echo(column: Column, cells: Cells, touched: bool) -> Column:
    timed = column.kind is Kind.DATE and cells.search.holds(":")
    if column.kind is Kind.DATE and not (touched or timed or column.unreadable.texts):
        return column
    cells = cells.as_text()
    return Column(column.name, Kind.IDENTIFIER, cells.text_codes(), tuple(cells.texts), column.role)
