"""Study files: reading a design from TOML, and writing it back."""

import re
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
from django.conf import settings
from django.utils.module_loading import import_string

from generator.errors import InputError
from generator.families import MAX_VALUES
from generator.files import tables
from generator.files.columns import Column, read_column
from generator.files.disk import UserFile, read_file
from generator.files.two_columns import read_two_columns
from survey import lifecycle
from survey.design.grids import Entry, names_of
from survey.design.problems import Problem, item_place, validate
from survey.design.schema import MAX_ITEMS, SLUG, SLUG_ADVICE, FileColumn
from survey.design.sources import BUILT_IN
from survey.design.validation import MAX_OWN_VALUES, CheckedDesign, Content, check, family_of
from survey.models import Design, Study

MAX_MEGABYTES = 20
MAX_SOURCE = 300
OWN_FAMILIES = ("values", "points")
CHANGED_ELSEWHERE = "The design was changed elsewhere just now. Save again."


def read_study(source: str, slug: str | None = None) -> tuple[str, CheckedDesign]:
    """Returns the slug and the design of a built-in name or a path."""
    path = BUILT_IN.get(source, Path(source))
    if not path.exists():
        raise InputError(
            f"{source} is neither a file nor a built-in study ({', '.join(BUILT_IN)})."
        )
    design = parse(read_file(path, MAX_MEGABYTES), path.parent)
    return checked_slug(slug or design.settings.slug or path.stem), design


def checked_slug(slug: str) -> str:
    if not re.fullmatch(SLUG, slug):
        raise InputError(f"{slug!r} cannot be part of a link. Give another slug: {SLUG_ADVICE}.")
    return slug


def parse(file: UserFile, folder: Path | None, title: str = "") -> CheckedDesign:
    """Returns a file's design, with the values of the tables that it names in `folder`."""
    try:
        content = tomllib.loads(file.text())
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{file.name} is not valid TOML: {error}.") from None
    except ValueError as error:  # undecodable, or a number of thousands of digits
        raise InputError(f"{file.name} cannot be read: {error}") from None
    problems: list[Problem] = []
    entries, room = content.get("items"), MAX_OWN_VALUES
    for index, entry in enumerate(entries[:MAX_ITEMS] if isinstance(entries, list) else []):
        if isinstance(entry, dict) and "file" in entry:
            _fetch_values(entry, folder, item_place(index, entry), problems)
            if (room := room - np.size(entry["values"])) < 0:
                break  # the check reports the limit, and reads no further
    return check(content | ({"title": title} if title else {}), file.name, problems)


def _fetch_values(entry: Entry, folder: Path | None, place: str, problems: list[Problem]) -> None:
    keys = {key: entry.pop(key) for key in FileColumn.model_fields if key in entry}
    wants_two = "columns" in keys or ("column" not in keys and entry.get("chart") == "scatter")
    entry.setdefault("family", "points" if wants_two else "values")
    has_two = family_of(entry) == "points"
    if family_of(entry) not in OWN_FAMILIES or "values" in entry:
        fix = 'needs family = "values" or "points", and no values beside it'
        problems.append(Problem(place, "file", fix))
    # With these, the item's other keys are checked even if reading fails.
    entry["values"] = [[0.0, 0.0]] if has_two else [0.0]
    wrong = "column" if has_two else "columns"
    if wrong in keys or isinstance(keys.get("column"), list):
        fix = 'the family values takes column = "a", and points takes columns = ["a", "b"]'
        problems.append(Problem(place, wrong if wrong in keys else "column", fix))
        return
    if wanted := validate(FileColumn, keys, place, problems):
        note = ""
        try:
            file = read_file(_within(folder, wanted.file), tables.MAX_MEGABYTES)
            table = tables.read_table(file, wanted.encoding, wanted.sheet)
            note = table.note
            named = [wanted.column, *(wanted.columns or [])]
            titles = [str(each) for each in named if each is not None]
            entry["values"], source = own_values(file, table, titles, has_two)
            entry.setdefault("source", source)
        except InputError as error:
            problems.append(Problem(place, "file", f"{error} {note}".strip()))
        except (OSError, RuntimeError) as error:
            problems.append(Problem(place, "file", f"cannot be read: {error}"))


def _within(folder: Path | None, name: str) -> Path:
    if folder is None:
        raise InputError(
            "an uploaded study reads no files; list the values, or add this item in the builder"
        )
    path = (folder / name).resolve()  # follows links, which could lead outside too
    if not path.is_relative_to(folder.resolve()):
        raise InputError(f"{name!r} lies outside the study file's folder; copy it in there")
    if not path.is_file():
        raise InputError(f"there is no file {name!r} beside the study file; check the name")
    return path


def own_values(
    file: UserFile, table: tables.Table, titles: list[str], has_two: bool
) -> tuple[list[Any], str]:
    """Returns an entry's `values` and `source`, from one column of the file's table or two."""
    if not has_two:
        column = read_column(table, "".join(titles), MAX_VALUES)
        return column.values.tolist(), source_note(file, column)
    found = read_two_columns(table, titles, MAX_VALUES)
    x, y = (title[:50] for title in found.titles)
    return found.values.tolist(), source_of(f"{file.name[:80]}, columns {x} and {y}", found.notes)


def source_note(file: UserFile, column: Column) -> str:
    blanks = f", without {column.blanks:,} blank cells" if column.blanks else ""
    return source_of(f"{file.name[:100]}, column {column.title[:100]}{blanks}", column.notes)


def source_of(origin: str, notes: list[str]) -> str:
    return " ".join(f"{origin}. {' '.join(notes)}".split()).removesuffix(".")[:MAX_SOURCE]


def as_toml(content: Content) -> str:
    return tomli_w.dumps(content, multiline_strings=True)


def stored_toml(study: Study) -> str:
    return Design.objects.get(study=study).toml


def replace_toml(study: Study, old: str, new: str) -> None:
    """Takes texts, since parsing a long design under the study's lock would hold up saves."""
    if not Design.objects.filter(study=study, toml=old).update(toml=new):
        raise InputError(CHANGED_ELSEWHERE)


def stored_content(study: Study) -> Content:
    content = tomllib.loads(stored_toml(study))
    if "methods" in content:  # the package of one may have been uninstalled
        known = import_string(settings.BUILT_IN_METHODS)
        content["methods"] = [key for key in content["methods"] if key in known]
    # Version 0.2.0 made no items of these. Once people have answered, they never can have any.
    spaced = [entry for entry in content["items"] if entry["family"] != entry["family"].strip()]
    if spaced and lifecycle.why_frozen(study):
        names = set(study.items.values_list("name", flat=True))
        lost = [entry for entry in spaced if names_of(entry)[0] not in names]
        content["items"] = [entry for entry in content["items"] if entry not in lost]
    return content


def study_file(study: Study) -> str:
    """Returns a study file that needs no other file, and gives the same stimuli again."""
    content = stored_content(study)
    content.pop("slug", None)
    return as_toml({"slug": study.slug} | content)
