import numpy as np
import pytest
from scipy.stats import norm

from analysis.methods.as_drawn import as_drawn, bars_of
from analysis.methods.sweep import Sample
from analysis.models import Computed
from generator.depiction import Depiction
from generator.histogram import DEFAULT_BINS, bin_values
from survey import lifecycle
from tests.support import text_of

# Two bars hide the gap that twenty show.
REDRAWN = """
title = "One sample, drawn twice"
[[items]]
name = "a"
family = "blobs"
n = 80
centers = [0, 10]
std = 1
grid = { bins = [2, 20] }
"""


def drawn(*counts):
    return Sample(np.arange(len(counts)).repeat(counts), Depiction(len(counts)))


@pytest.mark.parametrize(
    ("counts", "sizes"),
    [
        ((50, 0, 50), (50, 50)),
        ((900, 300, 900, 0, 0, 500), (900, 1200, 500)),
        ((900, 0, 0, 80), (980,)),  # too low to show
        ((900, 700, 900), (2500,)),  # a notch
        ((8, 2, 8), (18,)),  # ragged
    ],
)
def test_a_hump_must_show_and_be_neither_a_notch_nor_chance(counts, sizes):
    assert as_drawn(drawn(*counts)).sizes == sizes


def test_thin_bars_are_seen_together():
    assert as_drawn(drawn(*[50, 0] * 3, 50)).k == 4
    assert as_drawn(drawn(*[50, 0] * 40, 50)).k == 1


def test_it_reads_the_bars_of_the_picture():
    values = np.random.default_rng(0).normal(size=200)
    assert list(bars_of(Sample(values))) == list(bin_values(values, DEFAULT_BINS).counts)
    on_edges = values.round(1)
    assert list(bars_of(Sample(on_edges, Depiction(7)))) == list(bin_values(on_edges, 7).counts)


def test_the_same_values_in_other_bins_get_their_own_pick(make_study, export, admin_client):
    def picks(slug):
        return [(row["bins"], row["as_drawn"]) for row in export("items", slug=slug)]

    study, expected = make_study(text=REDRAWN), [("2", "1"), ("20", "2")]
    assert picks("small") == expected
    lifecycle.copy_study(study, "copy")
    assert picks("copy") == expected
    Computed.objects.filter(item__bins=20, method="as_drawn").delete()
    assert "own bars 2" in text_of(admin_client.get("/admin/studies/small/items/2/"))
    assert picks("small") == expected


@pytest.mark.parametrize(("separation", "k"), [(2.5, 1), (3.3, 2)])
def test_a_density_plot_is_cut_at_a_valley_but_not_at_a_dent(separation, k):
    group = norm.ppf(np.linspace(0, 1, 202)[1:-1])
    values = np.concatenate([group, group + separation])
    assert as_drawn(Sample(values, Depiction(0, "density"))).k == k
