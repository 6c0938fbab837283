"""What the command quantify prints and writes."""

import json
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from analysis.own_data.quantified_column import COMPARISON_TITLES, STATE_TITLES, QuantifiedColumn
from generator.files.disk import replacing


def write_files(result: QuantifiedColumn, output: Path | None, picture: Path | None) -> None:
    """Writes both files, or neither."""
    with ExitStack() as files:
        if picture:
            from analysis.own_data.quantify_plot import plot  # matplotlib takes half a second

            drawn = plot(result, picture.suffix[1:].lower())
            files.enter_context(replacing(picture)).buffer.write(drawn)
        if output:
            tabs = output.suffix.lower() == ".tsv"
            files.enter_context(replacing(output)).buffer.writelines(result.labelled(tabs))


def as_json(result: QuantifiedColumn, compare: bool) -> str:
    others = {"compare": list(map(asdict, result.opinions()))} if compare else {}
    return json.dumps(result.facts() | others)


def as_text(result: QuantifiedColumn, compare: bool) -> str:
    parts = [f"{result.headline}\n{result.tally}", _aligned([STATE_TITLES, *result.state_rows()])]
    if compare:
        parts.append(_aligned([COMPARISON_TITLES, *result.comparison_rows()]))
    return "\n\n".join(parts)


def _aligned(rows: list[tuple[str, ...]]) -> str:
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
