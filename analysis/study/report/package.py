"""The replication package: one ZIP from which others can check and redo a study's results."""

import io
import json
import platform
from collections.abc import Iterator
from copy import copy
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.contrib.staticfiles.finders import find
from django.template.loader import render_to_string

from analysis.study.catalogue import TABLES, rows_of
from analysis.study.computed import LIBRARIES, PARTS, SEEDS
from analysis.study.figures import FIGURES, item_sheet
from analysis.study.latex import agreement_latex
from analysis.study.report.codebook import codebook
from analysis.study.report.paragraph import methods_paragraph
from analysis.study.report.withholding import Withheld
from analysis.study.results import Results
from analysis.study.sections import SECTIONS
from generator.drawing import booklet, render
from generator.files.writing import write_rows
from generator.progress import Progress, unwatched
from survey.database import snapshot

# With a panel's own records, these could point to a person.
WITHHELD = {"date", "seconds", "quick"}


def write_package(results: Results, output: IO[bytes], progress: Progress = unwatched) -> None:
    # Computing these stores them, which cannot be done within the snapshot.
    for part in PARTS:
        results.part(part).contents()
    with snapshot(), ZipFile(output, "w") as archive:
        for name, content in _files(results, progress):
            entry = ZipInfo(name)  # with a fixed date, so that the same data gives the same bytes
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)


def _files(results: Results, progress: Progress) -> Iterator[tuple[str, str | bytes]]:
    versions, withheld_codes = _versions(), Withheld(results.study)
    paragraph = methods_paragraph(results, versions, withheld_codes.hidden)
    yield "study.toml", withheld_codes.study_file()
    yield "methods.txt", paragraph + "\n"
    yield "recompute.py", Path(__file__).with_name("recompute.py").read_bytes()
    seeds = {
        "resampling": results.resampling.seed,
        "k_means": list(SEEDS),
        "stimuli": "see study.toml",
    }
    about = {"versions": versions, "seeds": seeds, "resamples": results.resampling.resamples}
    yield "run.json", json.dumps(about | {"options": asdict(results.options)}, indent=2) + "\n"

    progress("Writing the tables", 0, 1)
    headers = {}
    for name in TABLES:
        rows, text = rows_of(results, name), io.StringIO()
        headers[name] = list(map(str, next(rows)))
        withheld = WITHHELD if name == "responses" else set()
        kept = [at for at, title in enumerate(headers[name]) if title not in withheld]
        headers[name] = [headers[name][at] for at in kept]
        write_rows(text, [headers[name]])
        write_rows(text, ([row[at] for at in kept] for row in rows) if withheld else rows)
        yield f"tables/{name}.csv", text.getvalue()
    yield "tables/agreement.tex", agreement_latex(results)
    yield "codebook.md", codebook(results, headers)

    progress("Drawing the figures", 0, 1)
    for name, figure in FIGURES.items():
        if plot := figure.plot(results):
            for format in ("pdf", "png"):
                yield f"figures/{name}.{format}", render(*plot, format)
    yield "figures/items.pdf", booklet(map(item_sheet, results.items, results.analyses))
    for position, picture in results.shown.values_list("position", "picture"):
        yield f"stimuli/{position}.svg", picture
    yield "report.html", _html(results, withheld_codes.hidden(results.study.title), paragraph)


def _versions() -> dict[str, str]:
    libraries = (*LIBRARIES, "statsmodels", "krippendorff", "matplotlib", "django")
    own = {"modesurvey": settings.VERSION, "python": platform.python_version()}
    return own | {name: version(name) for name in libraries}


def _html(results: Results, title: str, paragraph: str) -> str:
    study = copy(results.study)
    study.title = title
    shared = {"results": results, "study": study, "report": True}
    chapters = [
        (
            key,
            section.title,
            render_to_string(f"analysis/sections/{key}.html", shared | section.context(results)),
        )
        for key, section in SECTIONS.items()
    ]
    styles = (Path(str(find(name))).read_text("utf-8") for name in ("dashboard.css", "report.css"))
    return render_to_string(
        "analysis/report.html",
        shared | {"chapters": chapters, "paragraph": paragraph, "styles": styles},
    )
