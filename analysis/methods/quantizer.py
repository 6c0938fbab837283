"""A scikit-learn transformer that chooses the number of bins for each column."""

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from analysis.arrays import Floats
from analysis.methods.quantification import quantify
from analysis.methods.registry import DEFAULT_METHOD
from generator.errors import InputError

ENCODINGS = ("ordinal", "onehot", "onehot-dense")


class Quantizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Bin each column into its states. It stands in for `KBinsDiscretizer`.

    Parameters
    ----------
    method : str, default="valleys"
        Any method of `modesurvey.quantify`.
    encode : {"ordinal", "onehot", "onehot-dense"}, default="ordinal"
        A state's number, from 0, or a column for each state, sparse or dense.

    Attributes
    ----------
    n_bins_ : ndarray of shape (n_features,)
    bin_edges_ : ndarray of shape (n_features,), of arrays of shape (n_bins + 1,)
        The least value, the breaks and the greatest value. The outer bins are open-ended.
    centers_ : list of arrays of shape (n_bins,)
        The mean of each state, which `inverse_transform` gives.
    """

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        *,
        encode: Literal["ordinal", "onehot", "onehot-dense"] = "ordinal",
    ) -> None:
        self.method = method
        self.encode = encode

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Find the states of each column of finite numbers, of shape (n_samples, n_features)."""
        if self.encode not in ENCODINGS:
            raise InputError(f"encode is {self.encode!r}. Choose from: {', '.join(ENCODINGS)}.")
        columns = validate_data(self, X, dtype=np.float64).T
        found = [quantify(column, self.method) for column in columns]
        self.n_bins_ = np.array([states.k for states in found])
        self.centers_ = [np.array(states.centers) for states in found]
        self.bin_edges_ = np.empty(len(found), dtype=object)
        for at, (column, states) in enumerate(zip(columns, found, strict=True)):
            self.bin_edges_[at] = np.array([column.min(), *states.breaks, column.max()])
        self._encoder = None
        if self.encode != "ordinal":
            categories = [np.arange(k) for k in self.n_bins_]
            encoder = OneHotEncoder(categories=categories, sparse_output=self.encode == "onehot")
            self._encoder = encoder.set_output(transform="default").fit([[0] * len(found)])
        return self

    def transform(self, X: ArrayLike) -> Any:
        """Return each value's state. A value at a break belongs to the state above it."""
        check_is_fitted(self)
        columns = validate_data(self, X, dtype=np.float64, reset=False).T
        pairs = zip(columns, self.bin_edges_, strict=True)
        states = np.column_stack([np.digitize(column, edges[1:-1]) for column, edges in pairs])
        return self._encoder.transform(states) if self._encoder else states.astype(np.float64)

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """Return the centre of each state."""
        check_is_fitted(self)
        states = check_array(self._encoder.inverse_transform(X) if self._encoder else X)
        if states.shape[1] != len(self.n_bins_):
            raise InputError(f"X has {states.shape[1]} columns, not {len(self.n_bins_)}.")
        if ((states < 0) | (states >= self.n_bins_) | (states % 1 != 0)).any():
            raise InputError("X must hold the numbers of states, as `transform` gives them.")
        pairs = zip(self.centers_, states.T.astype(np.intp), strict=True)
        return np.column_stack([centers[column] for centers, column in pairs])

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """Return the columns' own names, or with one-hot encoding, NAME_STATE."""
        names = super().get_feature_names_out(input_features)
        return np.asarray(self._encoder.get_feature_names_out(names) if self._encoder else names)
