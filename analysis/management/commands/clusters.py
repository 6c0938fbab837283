from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from analysis.management.base import check_targets
from generator.files.disk import replacing
from survey.management.table_command import KINDS, TableCommand


class Command(TableCommand):
    help = "Count the clusters and the independent variables in a table."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help=f"{KINDS}, with a row for each case")
        add("--method", default="contrast", help="such as hdbscan or gap; default: contrast")
        add("--compare", action="store_true", help="also give every other method's answer")
        add("--scaling", default="within", help="within (the default), standard, range or none")
        add("--max-k", type=int, metavar="K", help="the most clusters allowed, from 2 to 64")
        add("--index", default="sums", help="sums (sum R / sum r) or mean (of R / r)")
        several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "C"}
        add("--columns", **several, help="by title or number; default: all that hold measurements")
        add("--ignore", **several, help="columns to leave out")
        add("--outcome", default="", metavar="C", help="a column to test the clusters against")
        add("--output", type=Path, metavar="FILE", help="the table with each row's cluster, as CSV")
        add("--plot", type=Path, metavar="FILE", help="the curves and clusters: .svg, .png or .pdf")
        add("--json", action="store_true")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from analysis.clusters.estimate import TABLE_METHODS
        from analysis.clusters.overview import compare
        from analysis.own_data import clusters_output
        from analysis.own_data.clustered_table import select
        from generator.files.columns import numeric_body

        source, output, plot = options["file"], options["output"], options["plot"]
        check_targets(source, output, plot)
        body = numeric_body(self.table(options))
        chosen = select(body, options["columns"], options["ignore"], options["outcome"])

        with ExitStack() as stack:
            # Opened first, so that a wrong path is refused before the long computation.
            files = {path: stack.enter_context(replacing(path)) for path in (output, plot) if path}
            result = compare(
                chosen.matrix.values,
                **{key: options[key] for key in ("method", "scaling", "max_k", "index")},
                others=TABLE_METHODS if options["compare"] else (),
                track=clusters_output.with_bar,
            )
            if output:
                tabs = output.suffix.lower() == ".tsv"
                files[output].buffer.writelines(chosen.labelled(result.chosen, tabs))
            if plot:
                files[plot].buffer.write(clusters_output.plot(result, plot.suffix.lower()[1:]))
        for note in chosen.notes(result.chosen):
            self.note(note)
        self.stdout.write(
            (clusters_output.as_json if options["json"] else clusters_output.as_text)(
                chosen, result
            )
        )
