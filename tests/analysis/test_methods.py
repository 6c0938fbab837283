import os
import subprocess
import sys
from dataclasses import asdict
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from analysis.methods.registry import METHODS, PAPERS_METHODS
from analysis.methods.sweep import Partition, Sample, Sweep
from generator.families import Blobs
from modesurvey import quantify
from tests.analysis.test_sweep import SHAPES


def picks(sample, keys=(*PAPERS_METHODS, "sc_dip", "dbscan")):
    return {key: METHODS[key].pick(sample).k for key in keys}


def scored(sc, ncd):
    rows = enumerate(zip(sc, ncd, strict=True), 1)
    partitions = tuple(Partition((0,) * k, (), (), *scores) for k, scores in rows)
    return SimpleNamespace(sweep=Sweep(partitions, None, None))


@pytest.mark.parametrize(
    ("std", "sc_plus", "ncdc"), [(0, 3, 3), (0.1, 3, 3), (0.3, 2, 3), (1, 1, 1)]
)
def test_the_papers_worked_examples(std, sc_plus, ncdc):
    values = Blobs(n=100, centers=[1, 4, 5], std=std).draw()
    assert (quantify(values, "sc_plus").k, quantify(values, "ncdc").k) == (sc_plus, ncdc)


def test_sc_plus_needs_more_than_the_threshold():
    ncd = [1, 0.6, 0.2, 0.19]
    assert picks(scored([0, 0.65, 0.5, 0.4], ncd), PAPERS_METHODS) == {
        "sc": 2,
        "ncd": 4,
        "ncdc": 3,
        "sc_plus": 3,
    }
    assert picks(scored([0, 0.6501, 0.5, 0.4], ncd), PAPERS_METHODS)["sc_plus"] == 2


def test_ties_go_to_the_smaller_k():
    tied = scored([0, 0.7, 0.7 + 1e-15], [1, 0.5, 0.5 - 1e-15])
    assert picks(tied, PAPERS_METHODS) == {"sc": 2, "ncd": 2, "ncdc": 1, "sc_plus": 2}


@pytest.mark.parametrize("shape", SHAPES)
def test_no_pick_changes_with_order_shift_or_scale(shape):
    random = np.random.default_rng(0)
    for n in [*range(2, 25), 100, 1000, 4000]:
        values = SHAPES[shape](random, n)
        expected = picks(Sample(values))
        for changed in (random.permutation(values), values + 1e4, values * 1e-200, values * 3e200):
            assert picks(Sample(changed)) == expected


@pytest.mark.parametrize("shape", SHAPES)
def test_nor_does_that_of_a_slower_method(shape):
    slower = METHODS.keys() - picks(Sample([1])).keys()
    random = np.random.default_rng(0)
    for n in (7, 300):
        values = SHAPES[shape](random, n)
        changed = Sample((1e4 - random.permutation(values)) * 3e200)
        assert picks(changed, slower) == picks(Sample(values), slower)


def test_equally_good_partitions_are_chosen_alike_in_any_units():
    random = np.random.default_rng(1)
    samples = [np.array([0, 1, 2, 3, 5, 5, 5]), np.array([0, 0, 1, 1, 2, 4, 5, 5])]
    samples += [random.integers(0, 8, random.integers(3, 14)) for _ in range(300)]
    for values in samples:
        expected = picks(Sample(values))
        for changed in (values * 0.1 + 1013, values * 0.1 + 1e6, 5 - values):
            assert picks(Sample(changed)) == expected


def test_quantify_describes_its_states():
    result = quantify([11, 1, 2, 3, 12, 13, 12], "sc_plus")
    assert (result.method, result.k, result.sizes) == ("sc_plus", 2, (3, 4))
    assert (result.breaks, result.centers) == ((7,), (2, 12))


@pytest.mark.parametrize("wrap", [tuple, pd.Series, pd.DataFrame, lambda x: np.int8(x)[:, None]])
def test_any_one_column_container_will_do(wrap):
    assert quantify(wrap([-100, -99, 100, 101])).centers == (-99.5, 100.5)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("values", [[5], [0.1] * 50, [0, 0], [1, 2], [-1.7e308, 1.7e308]])
def test_constant_and_tiny_input_is_one_state(values, method):
    result = quantify(values, method)
    assert (result.k, result.breaks, result.sizes) == (1, (), (len(values),))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([], "empty"),
        ([None, float("nan")], "all are missing"),
        ([None, float("-inf"), 1], "infinite, the first at index 1"),
        (["one", "two"], "real numbers"),
        ([1j, 2], "real numbers"),
        ([[1, 2], [3, 4]], r"one column.*\(2, 2\)"),
        (3.5, "one column"),
        (np.broadcast_to(1.0, 20_000_001), "limit"),
    ],
)
def test_unusable_values_are_refused_with_the_cause(values, message):
    with pytest.raises(ValueError, match=message):
        quantify(values)


@pytest.mark.parametrize(
    "values",
    [
        [1, np.nan, 2],
        [1, None, 2],
        np.ma.masked_equal([1, 2, -99], -99),
        [1, pd.NA, 2],
        pd.DataFrame({"a": [1, None, 2]}, dtype="Int64"),
    ],
)
def test_missing_values_are_skipped_and_counted(values):
    assert asdict(quantify(values)) == asdict(quantify([1, 2])) | {"skipped": 1}


def test_an_unknown_method_lists_the_known():
    with pytest.raises(ValueError, match="sc, ncd, ncdc, sc_plus"):
        quantify([1, 2], method="kmeans")


def test_quantify_needs_no_django_and_makes_no_file(tmp_path):
    script = "import sys, modesurvey; print(modesurvey.quantify([1]).k, 'django' in sys.modules)"
    environment = os.environ | {"MODESURVEY_DATA": str(tmp_path / "data")}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"1 False\n"
    assert not list(tmp_path.iterdir())
