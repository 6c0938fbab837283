"""A scikit-learn transformer that chooses the number of bins for each column."""

from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from analysis.arrays import Floats
from analysis.methods.quantification import quantify
from analysis.methods.registry import DEFAULT_METHOD
from analysis.methods.weighted import WeightedColumn, checked_weights
from generator.errors import InputError

ENCODINGS = ("ordinal", "onehot", "onehot-dense")
DTYPES = (np.float64, np.float32)
NUMBERS = {"dtype": DTYPES, "ensure_all_finite": "allow-nan"}
# States suffice if they keep this share of the variance, as five quantile bins do of a bell's.
LEAST_KEPT = 0.9


class Quantizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Bin each column into its states. It stands in for `KBinsDiscretizer`, and passes NaN on.

    Parameters
    ----------
    method : str, default="valleys"
        Any method of `modesurvey.quantify`.
    encode : {"ordinal", "onehot", "onehot-dense"}, default="ordinal"
        A bin's number, from 0, or a column for each bin, sparse or dense.
    detail : float, default=1.0
        Above 1, `valleys` finds more states, and below 1 fewer.
    quantile_bins : int or None, default=5
        A column with one state is split by quantiles into this many bins, or fewer if it has
        ties. So are states that keep under 90% of their column's variance, each into its share
        of the bins. With None the bins are the states, and one state comes out as a constant.
    dtype : {np.float32, np.float64} or None, default=None
        The output's type. With None, float32 stays float32 and all else becomes float64.

    Attributes
    ----------
    n_states_ : ndarray of shape (n_features,)
        The number of states that the method found.
    by_quantiles_ : ndarray of shape (n_features,), of bool
        Whether a column was split by quantiles.
    n_bins_ : ndarray of shape (n_features,)
    bin_edges_ : ndarray of shape (n_features,), of arrays of shape (n_bins + 1,)
        The least value, the breaks and the greatest value. The outer bins are open-ended.
    centers_ : list of arrays of shape (n_bins,)
        The mean of each bin, which `inverse_transform` gives.
    """

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        *,
        encode: Literal["ordinal", "onehot", "onehot-dense"] = "ordinal",
        detail: float = 1.0,
        quantile_bins: int | None = 5,
        dtype: DTypeLike | None = None,
    ) -> None:
        self.method = method
        self.encode = encode
        self.detail = detail
        self.quantile_bins = quantile_bins
        self.dtype = dtype

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        kept = DTYPES if self.dtype is None else [self.dtype]
        tags.transformer_tags.preserves_dtype = [np.dtype(each).name for each in kept]
        return tags

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the bins of each column of X, which has the shape (n_samples, n_features).

        Whole weights count as so many rows. Of other weights, only the proportions count.
        """
        self._check_parameters()
        table = validate_data(self, X, **NUMBERS)
        weights = checked_weights(sample_weight, len(table))
        fitted = [self._fit_column(column.astype(np.float64), weights) for column in table.T]
        states, edges, centers = zip(*fitted, strict=True)
        self.n_states_, self.centers_ = np.array(states), list(centers)
        self.n_bins_ = np.array(list(map(len, centers)))
        self.by_quantiles_ = self.n_bins_ > self.n_states_
        self.bin_edges_ = np.fromiter(edges, dtype=object)
        self._encoder = None
        if self.encode != "ordinal":
            encoder = OneHotEncoder(categories=[np.arange(k) for k in self.n_bins_])
            self._encoder = encoder.set_output(transform="default").fit([[0] * len(fitted)])
        return self

    def transform(self, X: ArrayLike) -> Any:
        """Return each value's bin. A value at a break belongs to the bin above it.

        A missing value gives NaN, with one-hot encoding in all the bins of its column.
        """
        check_is_fitted(self)
        table = validate_data(self, X, reset=False, **NUMBERS)
        dtype, missing = table.dtype if self.dtype is None else self.dtype, np.isnan(table)
        pairs = zip(table.T, self.bin_edges_, strict=True)
        bins = np.column_stack([np.digitize(column, edges[1:-1]) for column, edges in pairs])
        if not self._encoder:
            return np.where(missing, np.nan, bins).astype(dtype, copy=False)
        blanks = sparse.csr_array(missing)[:, self._owners()] * np.nan
        encoded = (self._encoder.transform(bins) + blanks).astype(dtype)
        return encoded if self.encode == "onehot" else encoded.toarray()

    def inverse_transform(self, X: ArrayLike) -> NDArray[np.floating[Any]]:
        """Return the centre of each bin, and NaN for NaN."""
        check_is_fitted(self)
        table = check_array(X, accept_sparse="csr" if self._encoder else False, **NUMBERS)
        width = len(self._owners() if self._encoder else self.n_bins_)
        if table.shape[1] != width:
            raise InputError(f"X has {table.shape[1]} columns, not {width}.")
        bins = self._decoded(table) if self._encoder else table
        missing, bins = np.isnan(bins), np.nan_to_num(bins)
        if ((bins < 0) | (bins >= self.n_bins_) | (bins % 1 != 0)).any():
            raise InputError("X must hold the numbers of states, as `transform` gives them.")
        pairs = zip(self.centers_, bins.T.astype(np.intp), strict=True)
        centers = np.column_stack([centers[column] for centers, column in pairs])
        return np.where(missing, np.nan, centers).astype(table.dtype, copy=False)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """Return the columns' own names, or with one-hot encoding, NAME_BIN."""
        names = super().get_feature_names_out(input_features)
        return np.asarray(self._encoder.get_feature_names_out(names) if self._encoder else names)

    def _check_parameters(self) -> None:
        if self.encode not in ENCODINGS:
            raise InputError(f"encode is {self.encode!r}. Choose from: {', '.join(ENCODINGS)}.")
        bins = self.quantile_bins
        if not (bins is None or (isinstance(bins, Integral) and bins >= 2)):
            raise InputError(f"quantile_bins is {bins!r}. Give a whole number from 2, or None.")
        if self.dtype not in (None, *DTYPES):
            raise InputError(f"dtype is {self.dtype!r}. Choose np.float64, np.float32 or None.")

    def _fit_column(self, values: Floats, weights: Floats) -> tuple[int, Floats, Floats]:
        """Return the column's number of states, and its bins' edges and centres."""
        if np.isnan(values[weights > 0]).all():
            return 1, np.full(2, np.nan), np.full(1, np.nan)
        column = WeightedColumn.of(values, weights)
        states = quantify(column.sample(), self.method, detail=self.detail)
        breaks = list(states.breaks)
        if self.quantile_bins and column.variance_kept(breaks) < LEAST_KEPT:
            breaks = column.divided(breaks, self.quantile_bins)
        edges = np.array([column.values[0], *breaks, column.values[-1]])
        return states.k, edges, column.means(breaks)

    def _owners(self) -> NDArray[np.intp]:
        """Return the input column of each one-hot column."""
        return np.arange(len(self.n_bins_)).repeat(self.n_bins_)

    def _decoded(self, encoded: Any) -> Floats:
        """Return the bins that one-hot columns stand for, with −1 where they stand for none."""
        owners = self._owners()
        # Only the entries of a sparse matrix are multiplied, so a NaN stays in its own column.
        membership = sparse.eye_array(len(self.n_bins_), format="csr")[owners]
        encoded = sparse.csr_array(encoded)
        numbers = np.concatenate([np.arange(k) for k in self.n_bins_])
        marks = (abs(encoded) @ membership).toarray()
        bins = (encoded.multiply(numbers) @ membership).toarray()
        return np.where(np.isnan(marks), np.nan, np.where(marks == 1, bins, -1))
