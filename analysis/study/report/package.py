"""The replication package: one ZIP from which others can check and redo a study's results."""

import csv
import json
import platform
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.contrib.staticfiles.finders import find
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from analysis.study.background.background_groups import with_only
from analysis.study.curves.curve_choice import reported
from analysis.study.curves.curve_figure import curves_plot
from analysis.study.figures.item_figures import item_sheet
from analysis.study.figures.scatter_figures import scatter_sheet
from analysis.study.figures.study_figures import FIGURES
from analysis.study.item_kinds import KINDS, SCATTER, folder_of
from analysis.study.latex import LATEX_TABLES
from analysis.study.marks.marked_study import asks_splits
from analysis.study.marks.split_figures import marks_sketch
from analysis.study.offered import Offer
from analysis.study.picks.method_runs import SEEDS
from analysis.study.report.codebook import codebook
from analysis.study.report.description import DESCRIPTION_FILE, description
from analysis.study.report.paragraph import methods_paragraph
from analysis.study.report.withholding import Withheld
from analysis.study.result_options import WHOLE_TABLES, Options
from analysis.study.result_tables import RESULT_TABLES
from analysis.study.results import Results
from analysis.study.sections import SECTIONS, Context
from analysis.study.stored.items import offer_of
from analysis.study.stored.loading import results_of
from analysis.study.stored.method_cache import compute_missing
from analysis.study.stored.plain_tables import PlainTables, csv_lines, with_columns
from analysis.study.stored.public_background import public_background
from analysis.study.stored.study_kinds import kinds_of
from generator.booklet import booklet
from generator.drawing import FORMATS, render
from generator.progress import Progress, unwatched, watched
from survey.database import snapshot
from survey.models import Study

LIBRARIES = (
    *("numpy", "scipy", "scikit-learn", "diptest", "ckmeans"),
    *("statsmodels", "krippendorff", "matplotlib", "django"),
)
# zlib's quickest level: on a million answers, the usual one takes seconds more to save an eighth.
COMPRESSION = 1

# Each file's name, and its content: whole, or a piece at a time.
Files = Iterator[tuple[str, str | bytes | Iterator[str]]]


def write_package(
    study: Study, options: Options, output: IO[bytes], progress: Progress = unwatched
) -> None:
    """Writes the study's package, in which every file shows the same answers."""
    # Computing these stores them, which cannot be done within the snapshot.
    sections = offer_of(study).among(SECTIONS).values()
    for part in sorted({part for section in sections for part in section.needs}):
        compute_missing(study, part, progress)
    with snapshot(), ZipFile(output, "w", ZIP_DEFLATED, compresslevel=COMPRESSION) as archive:
        for name, content in _files(study, options, progress):
            # Opened by name, an entry has a fixed date, so the same data gives the same bytes.
            with archive.open(name, "w") as file:
                for piece in [content] if isinstance(content, str | bytes) else content:
                    file.write(piece.encode() if isinstance(piece, str) else piece)
            archive.getinfo(name).external_attr = 0o644 << 16


def _files(study: Study, options: Options, progress: Progress) -> Files:
    progress("Reading the answers", 0, 1)
    by_kind = [results_of(study, replace(options, kind=kind)) for kind in kinds_of(study)]
    public = public_background(study)
    for results in by_kind:  # so that no figure rests on an answer which the package leaves out
        results.dataset = replace(results.dataset, background=with_only(results.dataset, public))
    withheld, paragraphs = Withheld(study), []
    for results in by_kind:
        folder, versions = folder_of(results.options.kind), _versions(results)
        paragraphs.append(methods_paragraph(study, results, versions, withheld.hidden))
        own = chain(
            _tables(study, results, progress),
            _figures(results, progress),
            _records(results, versions, withheld),
        )
        yield from ((folder + name, content) for name, content in own)
        if results.dataset.preregistered:
            yield from results.dataset.preregistered.files()
    pictures = dict(study.items.values_list("position", "picture"))
    for position, picture in pictures.items():
        yield f"stimuli/{position}.svg", picture

    yield "study.toml", withheld.study_file()
    yield "methods.txt", "\n\n".join(paragraphs) + "\n"
    yield "recompute.py", Path(__file__).with_name("recompute.py").read_bytes()
    if asks_splits(by_kind[0].dataset):
        yield "recompute_splits.py", Path(__file__).with_name("recompute_splits.py").read_bytes()
    shown = {"title": withheld.hidden(study.title), "paragraphs": paragraphs, "pictures": pictures}
    yield "report.html", _html(by_kind, shown, progress)


def _records(results: Results, versions: dict[str, str], withheld: Withheld) -> Files:
    yield DESCRIPTION_FILE, json.dumps(description(results, withheld.hidden), indent=2) + "\n"
    seeds = {
        "resampling": results.resampling.seed,
        "k_means": list(SEEDS),
        "stimuli": "see study.toml",
    }
    about = {"versions": versions, "seeds": seeds, "resamples": results.resampling.resamples}
    about |= {"methods": list(results.ks), "answers_are_counts": results.dataset.answers_are_counts}
    options = {key: value for key, value in asdict(results.options).items() if value != ""}
    yield "run.json", json.dumps(about | {"options": options}, indent=2) + "\n"


def _tables(study: Study, results: Results, progress: Progress) -> Files:
    wanted = _offer(results).among(RESULT_TABLES)
    tables = {
        name: csv_lines(list(RESULT_TABLES[name](results)))
        for name in watched(wanted, "Computing the tables", progress)
    }
    # With a panel's own records, dates and durations could point to a person.
    plain = PlainTables(study, results.options, progress=progress, is_private=False)
    ratings = [next(plain.ratings())]  # its header, to which the responses add the rest
    tables |= {
        "stimuli": plain.stimuli(),
        "responses": plain.responses(ratings),
        "ratings": iter(ratings),
        "respondents": plain.respondents(),
    }
    if "splits" in study.kinds:
        tables["splits"] = plain.splits()
    if study.has_background:
        tables["background"] = plain.background()
    if folder_of(results.options.kind):  # the tables of all that is stored are there already
        tables = {name: tables[name] for name in tables if name not in WHOLE_TABLES}
        tables["ratings"] = plain.ratings()
    headers = {}
    for name, lines in tables.items():
        lines = with_columns(lines, results.options.added_columns(name))
        [headers[name]] = csv.reader([header := next(lines)])
        yield f"tables/{name}.csv", chain([header], lines)
    for name, latex in _offer(results).among(LATEX_TABLES).items():
        yield f"tables/{name}.tex", latex(results)
    yield "codebook.md", codebook(results, headers)


def _figures(results: Results, progress: Progress) -> Files:
    for name in watched(_offer(results).among(FIGURES), "Drawing the figures", progress):
        if plot := FIGURES[name].plot(results):
            for format in ("pdf", "png"):
                yield f"figures/{name}.{format}", render(*plot, format)
    for choice in watched(list(reported(results)), "Drawing the curves", progress):
        for format in FORMATS:
            yield (
                f"figures/{choice.file_name}.{format}",
                render(*curves_plot(results, choice), format),
            )
    if asks_splits(results.dataset):
        marked_items = enumerate(watched(results.items, "Drawing the marks", progress))
        pages = ((item.name, marks_sketch(results, at)) for at, item in marked_items)
        yield "figures/splits.pdf", booklet(pages)
    if not results.dataset.methods:
        return
    sheet = scatter_sheet if results.dataset.kind == SCATTER else item_sheet
    items = zip(
        watched(results.items, "Drawing the items", progress), results.analyses, strict=True
    )
    yield (
        "figures/items.pdf",
        booklet((item.name, sheet(item, found)) for item, found in items),
    )


def _offer(results: Results) -> Offer:
    return Offer.of(results.dataset, results.ks)


def _versions(results: Results) -> dict[str, str]:
    own = {"modesurvey": settings.VERSION, "python": platform.python_version()}
    own |= {each.package: each.version for each in results.installed}
    return own | {name: version(name) for name in LIBRARIES}


def _chapters(
    results: Results, shown: Context, progress: Progress
) -> Sequence[tuple[str, str, str]]:
    shown, chapters = shown | {"results": results, "report": True}, []
    for key, section in watched(
        _offer(results).among(SECTIONS).items(),
        "Writing the report",
        progress,
    ):
        text = render_to_string(f"analysis/sections/{key}.html", shown | section.context(results))
        if folder_of(results.options.kind):  # the first kind has taken these ids and names
            renamed = text.replace(' id="', ' id="scatter-')
            text = mark_safe(renamed.replace(' aria-label="', ' aria-label="Scatter plots: '))
        chapters.append(("-".join(filter(None, [results.options.kind, key])), section.title, text))
    return chapters


def _html(by_kind: list[Results], shown: Context, progress: Progress) -> str:
    parts = [
        (results, KINDS.get(results.options.kind), _chapters(results, shown, progress))
        for results in by_kind
    ]
    styles = (Path(str(find(name))).read_text("utf-8") for name in ("dashboard.css", "report.css"))
    return render_to_string(
        "analysis/report.html", shown | {"results": by_kind[0], "parts": parts, "styles": styles}
    )
