"""Study files: reading a design from TOML, and writing it back."""

import re
import tomllib
from pathlib import Path

import tomli_w
from django.conf import settings
from django.utils.module_loading import import_string

from generator.errors import InputError
from generator.families import MAX_VALUES
from generator.files import tables
from generator.files.columns import Column, read_column
from generator.files.disk import UserFile, read_file
from survey import lifecycle
from survey.design.grids import Entry, names_of
from survey.design.problems import Problem, item_place, validate
from survey.design.schema import MAX_ITEMS, SLUG, SLUG_ADVICE, FileColumn
from survey.design.sources import BUILT_IN
from survey.design.validation import MAX_OWN_VALUES, CheckedDesign, Content, check, family_of
from survey.models import Design, Study

MAX_MEGABYTES = 20
MAX_SOURCE = 300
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
            if (room := room - len(entry["values"])) < 0:
                break  # the check reports the limit, and reads no further
    return check(content | ({"title": title} if title else {}), file.name, problems)


def _fetch_values(entry: Entry, folder: Path | None, place: str, problems: list[Problem]) -> None:
    keys = {key: entry.pop(key) for key in FileColumn.model_fields if key in entry}
    entry.setdefault("family", "values")
    if family_of(entry) != "values" or "values" in entry:
        problems.append(Problem(place, "file", 'needs family = "values", and no values beside it'))
    entry["values"] = [0.0]  # so that the item's other keys are checked even if this fails
    if wanted := validate(FileColumn, keys, place, problems):
        note = ""
        try:
            file = read_file(_within(folder, wanted.file), tables.MAX_MEGABYTES)
            table = tables.read_table(file, wanted.encoding, wanted.sheet)
            note = table.note
            title = "" if wanted.column is None else str(wanted.column)
            column = read_column(table, title, MAX_VALUES)
            entry["values"] = column.values.tolist()
            entry.setdefault("source", source_note(file, column))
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


def source_note(file: UserFile, column: Column) -> str:
    blanks = f", without {column.blanks:,} blank cells" if column.blanks else ""
    note = f"{file.name[:100]}, column {column.title[:100]}{blanks}"
    return " ".join(". ".join([note, " ".join(column.notes)]).split()).removesuffix(".")[
        :MAX_SOURCE
    ]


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
