"""Where a table of answers has its header, and what its columns hold."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from generator.errors import InputError, listed
from generator.files.cells import name_key
from generator.files.header import Header, find_header
from generator.files.tables import Row
from generator.files.titles import LONG_TITLES, long_columns
from survey.imports.extra_columns import columns_beside
from survey.imports.matching import Matches, match
from survey.imports.platforms import header_at
from survey.imports.questionnaire import Questionnaire

MARK_TITLE = "position"


@dataclass(frozen=True)
class Hints:
    """What the user has said. A column is named by its title or its number."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """Each item's column. An empty name says that the item was not asked."""
    first_column: str = ""
    """The items follow it in the study's order."""
    long: Mapping[str, str] = field(default_factory=dict)
    """The column for each key of LONG_TITLES."""

    @property
    def are_wide(self) -> bool:
        return bool(self.columns or self.first_column)


@dataclass(frozen=True)
class FileLayout:
    header: Header
    """Of Qualtrics' two or three rows, the one that names the items counts as the first."""
    columns: dict[str, int | None]
    """The column of each item, or None if it was not asked. A long table has LONG_TITLES' keys."""
    is_long: bool = False

    @property
    def lists_marks(self) -> bool:
        """Whether it is the table `splits`, with a row for each mark."""
        column = self.columns.get("answer") if self.is_long else None
        return column is not None and name_key(self.header.title(column)) == MARK_TITLE


class UnclearColumns(InputError):
    """The user must map the columns. `layout` has those that are clear."""

    def __init__(self, cause: str, layout: FileLayout) -> None:
        options = (
            "--long RESPONDENT ITEM ANSWER"
            if layout.is_long
            else "--map ITEM=COLUMN (ITEM= for one that was not asked), or with --first-column "
            "COLUMN if the items follow it in the study's order, or with --long if the table has a "
            "row for each answer"
        )
        super().__init__(f"{cause} Name the columns with {options}.")
        self.cause, self.layout = cause, layout


def find_layout(opening: list[Row], asked: Questionnaire, hints: Hints) -> FileLayout:
    top = find_header(opening, asked.is_answer, exists=True).row

    def is_long(row: Row) -> bool:
        return not hints.are_wide and {"item", "answer"} <= long_columns(row).keys()

    def is_complete(found: Matches) -> bool:
        return not asked.lacking({*found.columns, *found.ambiguous})

    def recognise(row: Row) -> float:
        found = match(row.cells, asked.names)
        # Items may have names like "2", but a row of answers below the top is no header.
        if row.line > top.line and all(
            asked.is_answer(row.cell(at)) for at in found.columns.values()
        ):
            found = Matches()
        if is_complete(found) or is_long(row):
            return 1
        return len(found) / (len(asked.names) + 1) if len(found) > 1 else 0

    header = find_header(opening, asked.is_answer, recognise, exists=True)
    own = next(rows for at in range(len(opening)) if header.row in (rows := header_at(opening, at)))
    (first, *others), matches = _match_header(own, asked)
    header = Header(first, others or header.below)
    below = [row for row in opening if row.line > max(each.line for each in header.rows)]
    lists_items = not hints.are_wide and len(matches) < 2 and _item_columns(below, asked)
    if hints.long or lists_items or (is_long(first) and not is_complete(matches)):
        return _long_layout(header, below, asked, hints)
    return _wide_layout(header, matches, asked, hints)


def _match_header(header: list[Row], asked: Questionnaire) -> tuple[list[Row], Matches]:
    """Returns the rows, led by the one that names most items, and that row's matches."""
    by_row = sorted(
        ((row, match(row.cells, asked.names)) for row in header), key=lambda x: -len(x[1])
    )
    matches = by_row[0][1]
    for _, other in by_row[1:]:
        if len(other) == len(matches):
            for name in matches.columns.keys() & other.columns.keys():
                matches.add({name: {matches.columns.pop(name), other.columns[name]}})
    return [row for row, _ in by_row], matches


def _wide_layout(
    header: Header, matches: Matches, asked: Questionnaire, hints: Hints
) -> FileLayout:
    columns: dict[str, int | None] = dict(matches.columns)
    layout, mapped = FileLayout(header, columns), _mapped(header, asked, hints)
    if hints.first_column:
        first = header.find(hints.first_column)
        in_order = [name for name in asked.names if mapped.get(name, 0) is not None]
        columns |= zip(in_order, _questions_from(first, len(in_order), layout, asked), strict=True)
    columns |= mapped

    line, causes = header.row.line, []
    unclear = {name: found for name, found in matches.ambiguous.items() if name not in columns}
    for name, found in list(unclear.items())[:3]:
        numbers = listed(column + 1 for column in found)
        causes.append(f"Columns {numbers} on line {line} could each be {name!r}.")
    if missing := asked.lacking(columns | unclear):
        causes.append(f"The header on line {line} has no column for: {listed(missing)}.")
    used = Counter(column for column in columns.values() if column is not None)
    causes += [f"Column {at + 1} is given to several items." for at in used if used[at] > 1][:3]
    if causes:
        raise UnclearColumns(" ".join(causes), layout)
    if not used:
        raise UnclearColumns("No item has a column.", layout)
    if not matches and all(asked.is_answer(header.title(column)) for column in used):
        raise InputError(f"No header row: line {line} holds answers. Add a row of titles above it.")
    return layout


def _questions_from(first: int, count: int, layout: FileLayout, asked: Questionnaire) -> list[int]:
    """Returns this many columns, passing over points, feedback, timings and practice items."""
    beside, names = columns_beside(layout.header.rows), set(map(name_key, asked.names))
    found = []
    for at in range(first, layout.header.width):
        titles = {name_key(row.cell(at)) for row in layout.header.rows}
        if titles & names or not (at in beside or titles & asked.practice):
            found.append(at)
    if first not in found:
        title = layout.header.title(first)[:80]
        cause = f"Column {first + 1}, {title!r}, holds points, feedback, timings or practice."
        raise UnclearColumns(cause, layout)
    if len(found) < count:
        cause = f"Fewer than {count} columns of answers start at column {first + 1}."
        raise UnclearColumns(cause, layout)
    return found[:count]


def _mapped(header: Header, asked: Questionnaire, hints: Hints) -> dict[str, int | None]:
    names = {name_key(name): name for name in asked.names}
    if unknown := [name for name in hints.columns if name_key(name) not in names]:
        raise InputError(f"There is no item {unknown[0]!r}. The items are: {listed(asked.names)}.")
    return {
        names[name_key(name)]: header.find(column) if column else None
        for name, column in hints.columns.items()
    }


def _item_columns(body: list[Row], asked: Questionnaire) -> list[int]:
    """Returns the columns in which most cells are items' names."""
    names = {name_key(name) for name in asked.names if not asked.is_answer(name)}
    hits = Counter(i for row in body for i, cell in enumerate(row.cells) if name_key(cell) in names)
    return [column for column, count in hits.items() if 2 * count > len(body)]


def _long_layout(header: Header, body: list[Row], asked: Questionnaire, hints: Hints) -> FileLayout:
    candidates = long_columns(header.row)
    candidates["item"] = _item_columns(body, asked) or candidates.get("item", [])
    marks = [at for at, title in enumerate(header.row.cells) if name_key(title) == MARK_TITLE]
    candidates["answer"] = candidates.get("answer") or marks
    candidates |= {part: [header.find(name)] for part, name in hints.long.items() if name}
    columns: dict[str, int | None] = {
        part: found[0] for part, found in candidates.items() if len(found) == 1
    }
    spare = [i for i, title in enumerate(header.row.cells) if title and i not in columns.values()]
    unknown = [part for part in LONG_TITLES if part not in columns]
    if len(spare) == len(unknown) == 1:
        columns[unknown.pop()] = spare[0]
    layout = FileLayout(header, columns, is_long=True)
    if unknown or len(set(columns.values())) < len(columns):
        raise UnclearColumns(
            f"The table has a row for each answer, but line {header.row.line} does not make clear "
            f"which column holds the {' and the '.join(unknown or LONG_TITLES)}.",
            layout,
        )
    if layout.lists_marks and not asked.counting.rules.has_marks:
        fix = (
            "Import its table responses, which has both"
            if "splits" in asked.study.kinds
            else ("Import it into a study that asks for splits")
        )
        raise InputError(f"The table lists marks, but the study asks for counts. {fix}.")
    return layout
