"""One study as it was read, from a database or from a replication package."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from analysis.study.dataset import Dataset
from analysis.study.picks.method_runs import Outputs
from analysis.study.result_options import Options

# The tables that hold more than a dataset does.
KEPT_TABLES = ("stimuli", "responses", "respondents", "background")


@dataclass(frozen=True)
class Source:
    slug: str
    title: str
    dataset: Dataset
    tables: Mapping[str, str]
    """Each of KEPT_TABLES, as CSV."""
    options: Options = field(default_factory=Options)
    known: Mapping[str, Mapping[str, Outputs]] = field(default_factory=dict)
    """For each part of the methods' runs, what is stored of it."""
    caveats: Mapping[str, str] = field(default_factory=dict)
    """What some tables lack, by their names."""
    kinds: Sequence[str] = ()
    """The kinds of items that the study has. The dataset holds one of them."""
