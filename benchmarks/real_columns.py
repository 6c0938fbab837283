"""How often each method gives a fair number of states for other people's columns.

Exits with 1 if the default misses a target.
"""

import sys
from collections.abc import Callable

import numpy as np
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
from threadpoolctl import threadpool_limits

from analysis.methods.registry import DEFAULT_METHOD, METHODS
from analysis.methods.states import States
from analysis.methods.sweep import Sample
from benchmarks.harness import print_table
from benchmarks.labelled_columns import Labelled, classic_columns, published_items, real_columns

ONE_TARGET, SEVERAL_TARGET, MOST_FAR_OFF, KAPPA_TARGET = 0.96, 0.95, 1, 0.92
LAST_OPTION = 4  # the published questionnaire's "four or more"

Pick = Callable[[Sample], States]


def scores(pick: Pick, columns: list[Labelled]) -> tuple[float, float, int]:
    """Returns the shares right with one mode and with several, and how many are far too high."""
    ks = np.array([pick(each.sample).k for each in columns])
    fewest, most = np.array([(each.fewest, each.most) for each in columns]).T
    right = (fewest <= ks) & (ks <= most)
    return right[fewest == 1].mean(), right[fewest > 1].mean(), int((ks > most + 2).sum())


def kappa(pick: Pick, items: list[Labelled]) -> float:
    pairs = [(min(pick(each.sample).k, LAST_OPTION), each.most) for each in items]
    return float(fleiss_kappa(aggregate_raters(pairs)[0]))


def main() -> None:
    columns, items, classics = real_columns(), published_items(), classic_columns()
    rows, missed = [], False
    for key, method in METHODS.items():
        one, several, far_off = scores(method.pick, columns)
        agreement = kappa(method.pick, items)
        known = sum(each.allows(method.pick(each.sample).k) for each in classics)
        rows.append(
            [method.label, f"{one:.1%}", f"{several:.1%}", far_off, f"{agreement:.2f}", known]
        )
        if key == DEFAULT_METHOD:
            missed = one < ONE_TARGET or several < SEVERAL_TARGET or far_off > MOST_FAR_OFF
            missed |= agreement < KAPPA_TARGET or known < len(classics)
    titles = "One mode is fair", "Several are plain", "Over two too many", "κ", "Classic columns"
    print_table(["Method", *titles], rows)
    sys.exit("A target was missed." if missed else 0)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
