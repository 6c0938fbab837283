"""What the command quantify prints and writes."""

import json
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from analysis.own_data.quantified_column import COMPARISON_TITLES, STATE_TITLES, QuantifiedColumn
from analysis.own_data.quantified_table import QuantifiedTable
from generator.files.disk import replacing

Quantified = QuantifiedColumn | QuantifiedTable


def write_files(result: Quantified, output: Path | None, picture: Path | None) -> None:
    """Writes both files, or neither."""
    with ExitStack() as files:
        if picture:
            from analysis.own_data.quantify_plot import plot, sheet  # matplotlib is slow to load

            kind = picture.suffix[1:].lower()
            drawn = (
                sheet(result, kind) if isinstance(result, QuantifiedTable) else plot(result, kind)
            )
            files.enter_context(replacing(picture)).buffer.write(drawn)
        if output:
            tabs = output.suffix.lower() == ".tsv"
            files.enter_context(replacing(output)).buffer.writelines(result.labelled(tabs))


def as_json(result: Quantified, compare: bool) -> str:
    facts = result.facts()
    if compare and isinstance(result, QuantifiedColumn):
        facts["compare"] = list(map(asdict, result.opinions()))
        facts["failures"] = result.failures()
    return json.dumps(facts)


def as_text(result: Quantified, compare: bool) -> str:
    if isinstance(result, QuantifiedTable):
        parts = [result.headline, _aligned([result.summary_titles, *result.summary_rows()])]
        if result.left_out:
            parts.append("\n  ".join(["Left out:", *map(str, result.left_out)]))
        return "\n\n".join(parts)
    firmness = f"\nFirmness: {result.firmness}." if result.firmness else ""
    parts = [f"{result.headline}\n{result.tally}{firmness}"]
    parts.append(_aligned([STATE_TITLES, *result.state_rows()]))
    if compare:
        parts.append(_aligned([COMPARISON_TITLES, *result.comparison_rows()]))
        parts += result.failures()
    return "\n\n".join(parts)


def _aligned(rows: list[tuple[str, ...]]) -> str:
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
