"""All that a notebook needs of a stored study."""

from analysis.notebook.source import KEPT_TABLES, Source
from analysis.study.item_kinds import check_has_kind
from analysis.study.picks.method_runs import PARTS
from analysis.study.result_options import Options
from analysis.study.stored.loading import dataset_of
from analysis.study.stored.method_cache import stored_outputs
from analysis.study.stored.plain_tables import PLAIN_TABLES, PlainTables
from analysis.study.stored.study_kinds import kinds_of
from survey.management.base import study_with_items


def source_of(slug: str, kind: str = "") -> Source:
    """Returns it without running a method or writing anything."""
    plain = PlainTables(study := study_with_items(slug), Options())
    check_has_kind(slug, kinds := kinds_of(study), kind)
    tables = {name: "".join(PLAIN_TABLES[name](plain)) for name in KEPT_TABLES}
    known = {part: stored_outputs(study, study.main_items, part) for part in PARTS}
    return Source(
        study.slug, study.title, dataset_of(study, kind=kind), tables, known=known, kinds=kinds
    )
