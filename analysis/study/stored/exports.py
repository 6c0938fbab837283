"""The tables that a study exports."""

from typing import TextIO

from analysis.study.result_options import Options
from analysis.study.stored.plain_tables import PLAIN_TABLES, PlainTables, csv_lines, with_columns
from analysis.study.stored.study_kinds import settled
from generator.errors import InputError
from generator.progress import Progress, unwatched
from survey.database import snapshot
from survey.models import Study

TABLES = {
    "agreement": "κ, α and AC1 for each comparison and subgroup",
    "ranking": "The methods by their agreement with people, and the typical person",
    "differences": "Each pair of methods’ difference in κ with the majority",
    "confusion": "How often each method’s answer meets each majority",
    "threshold": "SC+’s κ with the majority at each threshold",
    "robustness": "The paper’s methods under seeded k-means",
    "quality": "Drop-out, failed checks, self-consistency and exclusions",
    "curves": "The share who see more than one, and each method’s, along each factor",
    "turning_points": "The level at which that share is one half, for people and each method",
    "confidence": "Each item’s confidence and disagreement",
    "confidence_correlation": "How those two go together over the items",
    "sure_ranking": "The ranking on the answers that respondents were sure of",
    "split_ranking": "The methods’ breaks against people’s marks: Rand index and distance",
    "split_differences": "Each pair of methods’ difference in that index",
    "split_levels": "The same ranking for each chart, and each level between respondents",
    "split_items": "The index and distance on each item, for people and each method",
    "breaks": "Where each method splits each item",
    "levels": "Agreement, turning points and the ranking at each chart or level",
    "level_differences": "The differences in those figures between each two levels",
    "items": "Each item’s votes and majority, and the K of any method",
    "choices": "Each method’s pick and centres for each item",
    "metrics": "SC, NCD and NCDC for each item and K, with the dip test",
    "stimuli": "The values behind the pictures",
    "responses": "Every stored answer, counted or not",
    "ratings": "A row per counted respondent, a column per item",
    "splits": "Each mark that a counted respondent set between two groups",
    "background": "The background answers that five or more people share",
    "respondents": "Everyone who started, with their wave",
}


def write_csv(
    study: Study,
    options: Options,
    table: str,
    output: TextIO,
    position: int | None = None,
    progress: Progress = unwatched,
) -> list[str]:
    """Writes one of TABLES for the study, or its item at `position`, and returns any notes."""
    if table == "splits" and table not in study.kinds:
        raise InputError(f"{study} has no table splits: it does not ask for them.")
    if table == "background" and not study.has_background:
        raise InputError(f"{study} has no table background: it has no background questions.")
    options = settled(study, options, position)
    if table in PLAIN_TABLES:
        # These are read for as long as `output` takes, which must not hold up an erasure.
        with snapshot():
            lines = PLAIN_TABLES[table](PlainTables(study, options, position, progress))
            output.writelines(with_columns(lines, options.added_columns(table)))
        return []
    else:
        # Imported here, to spare the plain tables the scientific packages.
        from analysis.study.result_tables import RESULT_TABLES
        from analysis.study.stored.items import check_is_offered
        from analysis.study.stored.loading import results_of

        check_is_offered(study, table, options.kind)
        results = results_of(study, options, position, progress)
        output.writelines(
            with_columns(csv_lines(RESULT_TABLES[table](results)), options.added_columns(table))
        )
        return results.notes
