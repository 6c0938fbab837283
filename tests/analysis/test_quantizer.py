import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer
from sklearn.utils import estimator_checks

from benchmarks import pipelines
from modesurvey import Quantizer, quantify

ENCODINGS = ["ordinal", "onehot", "onehot-dense"]
random = np.random.default_rng(0)
GROUP = random.integers(3, size=600)
TABLE = pd.DataFrame(
    {"trio": 10 * GROUP + random.normal(size=600), "skewed": random.lognormal(size=600)},
    index=range(100, 700),
)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("encode", ENCODINGS)
def test_it_passes_scikit_learns_checks(encode):
    quantizer = Quantizer(encode=encode)
    results = estimator_checks.check_estimator(quantizer, on_skip=None)
    passed = {result["check_name"] for result in results if result["status"] == "passed"}
    assert len(passed) > 40 and "check_sample_weight_equivalence_on_dense_data" in passed
    for check in (
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_global_output_transform_pandas,
    ):
        check("Quantizer", quantizer)


def test_each_column_gets_its_own_bins_and_keeps_its_name():
    quantizer = Quantizer(quantile_bins=None).set_output(transform="pandas")
    states = quantizer.fit_transform(TABLE)
    assert quantizer.n_bins_.tolist() == [3, 1]
    assert states.equals(pd.DataFrame({"trio": GROUP * 1.0, "skewed": 0.0}, index=TABLE.index))
    assert quantizer.inverse_transform(states)[:, 0] == pytest.approx(10 * GROUP, abs=0.2)
    beyond = pd.DataFrame({"trio": [-99, 99], "skewed": [-99, 99]})
    assert quantizer.transform(beyond).to_numpy().tolist() == [[0, 0], [2, 0]]


def test_one_hot_states_let_a_linear_model_find_the_middle_group():
    pipeline = make_pipeline(Quantizer(encode="onehot"), LogisticRegression())
    assert pipeline.fit(TABLE, GROUP == 1).score(TABLE, GROUP == 1) == 1
    names = pipeline[0].get_feature_names_out().tolist()
    assert names == ["trio_0", "trio_1", "trio_2", *(f"skewed_{at}" for at in range(5))]


def test_a_column_with_one_state_is_split_as_scikit_learn_splits_it():
    quantizer = Quantizer(quantile_bins=4).fit(TABLE)
    assert quantizer.n_states_.tolist() == [3, 1] and quantizer.n_bins_.tolist() == [3, 4]
    assert quantizer.by_quantiles_.tolist() == [False, True]
    theirs = KBinsDiscretizer(4, encode="ordinal").fit_transform(TABLE[["skewed"]])
    assert (quantizer.transform(TABLE) == np.c_[GROUP, theirs]).all()


def test_wide_states_keep_their_break_and_are_split_further():
    petals = load_iris().data[:, [2]]
    quantizer = Quantizer().fit(petals)
    assert quantizer.by_quantiles_.all() and quantizer.n_states_ == [2]
    assert set(quantify(petals).breaks) < set(quantizer.bin_edges_[0])


@pytest.mark.parametrize("seed", range(8))
def test_no_bin_is_empty_and_only_a_constant_column_has_one(seed):
    random = np.random.default_rng(seed)
    table = random.poisson([0, 0.1, 1, 30], (60, 4)) * 10.0 ** random.choice([-300, 0, 300])
    weights = random.lognormal(0, 2, 60) if seed % 2 else None
    quantizer = Quantizer().fit(table, sample_weight=weights)
    assert [len(set(each)) for each in quantizer.transform(table).T] == list(quantizer.n_bins_)
    assert list(quantizer.n_bins_ > 1) == list(np.ptp(table, axis=0) > 0)


def test_the_detail_reaches_the_method():
    table = np.random.default_rng(0).normal(size=(200, 1))
    assert Quantizer(detail=8).fit(table).n_states_ == quantify(table, detail=8).k > 1


@pytest.mark.parametrize("encode", ENCODINGS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_missing_values_pass_through_both_ways_and_types_are_kept(encode, dtype):
    table = np.array([[1, 5, np.nan], [9, np.nan, np.nan], [np.nan, 5, np.nan]] * 20, dtype)
    quantizer = Quantizer(encode=encode).fit(table)
    coded, nan = quantizer.transform(table[:3]), np.nan
    expected = [[0, 0, nan], [1, nan, nan], [nan, 0, nan]]
    if encode != "ordinal":
        expected = [[1, 0, 1, nan], [0, 1, nan, nan], [nan, nan, 1, nan]]
    assert sparse.issparse(coded) == (encode == "onehot") and coded.dtype == dtype
    np.testing.assert_array_equal(sparse.csr_array(coded).toarray(), expected)
    np.testing.assert_array_equal(quantizer.inverse_transform(coded), table[:3], strict=True)


def test_pandas_own_missing_value_passes_and_a_type_can_be_asked_for():
    frame = pd.DataFrame({"x": pd.array([1, 9, None] * 20, dtype="Int64")})
    coded = Quantizer(dtype=np.float32).fit_transform(frame)[:3, 0]
    np.testing.assert_array_equal(coded, np.float32([0, 1, np.nan]), strict=True)


def fitted(table, weights=None):
    quantizer = Quantizer().fit(table, sample_weight=weights)
    return np.concatenate([*quantizer.bin_edges_, *quantizer.centers_])


def test_whole_weights_are_repeated_rows_and_zero_removes_one():
    weights = np.random.default_rng(1).integers(4, size=600) * (GROUP < 2)
    assert fitted(TABLE, weights) == pytest.approx(fitted(TABLE.to_numpy().repeat(weights, 0)))


@pytest.mark.parametrize("weight", [1e-300, 1 / 600, 2.5, 3, 10**12, 1e308])
def test_weights_that_are_all_alike_change_nothing(weight):
    assert fitted(TABLE, np.full(600, weight)) == pytest.approx(fitted(TABLE))


def test_fractional_and_huge_weights_count_by_their_proportions():
    weights = np.random.default_rng(1).uniform(1, 2, 600)
    assert fitted(TABLE, weights) == pytest.approx(fitted(TABLE, weights / weights.sum()))
    faint = Quantizer().fit(TABLE, sample_weight=weights * np.where(GROUP == 2, 1e-9, 1))
    assert faint.n_states_[0] == 2
    huge = Quantizer().fit([[0], [1], [100]], sample_weight=[10**15, 3 * 10**15, 0])
    assert huge.centers_[0].tolist() == [0, 1]


@pytest.mark.parametrize("table", pipelines.TABLES)
def test_a_pipeline_does_as_well_as_with_scikit_learns_bins(table):
    classifier = pipelines.CLASSIFIERS["Logistic regression"]
    ours, theirs = pipelines.accuracies(table, "onehot", classifier, repeats=1)
    assert ours > theirs - pipelines.MARGIN


def test_bad_settings_and_states_are_refused():
    with pytest.raises(ValueError, match="ordinal, onehot"):
        Quantizer(encode="binary").fit(TABLE)
    with pytest.raises(ValueError, match="no method 'quantile'"):
        Quantizer("quantile").fit(TABLE)
    with pytest.raises(ValueError, match="whole number from 2"):
        Quantizer(quantile_bins=1).fit(TABLE)
    with pytest.raises(ValueError, match="dtype is"):
        Quantizer(dtype=int).fit(TABLE)
    with pytest.raises(ValueError, match="no negative"):
        Quantizer().fit(TABLE, sample_weight=GROUP - 1)
    with pytest.raises(ValueError, match="numbers of states"):
        Quantizer(encode="onehot").fit(TABLE).inverse_transform(np.ones((1, 8)))
    with pytest.raises(ValueError, match="numbers of states"):
        Quantizer().fit(TABLE).inverse_transform([[-1, 0]])


def test_it_needs_no_django_and_makes_no_file(tmp_path):
    script = "import sys; from modesurvey import Quantizer; print('django' in sys.modules)"
    environment = os.environ | {"MODESURVEY_DATA": str(tmp_path / "data")}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"False\n"
    assert not list(tmp_path.iterdir())
