"""`Quantizer` beside `KBinsDiscretizer`, each with its defaults, in front of a classifier.

Exits with 1 if its accuracy in cross-validation is more than the margin below the other's.
"""

import sys
import warnings
from itertools import product
from typing import Literal, get_args

from sklearn.base import BaseEstimator
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer
from sklearn.svm import SVC

from modesurvey import Quantizer

MARGIN = 0.03
FOLDS, REPEATS = 5, 3
TABLES = {"wine": load_wine, "iris": load_iris, "breast cancer": load_breast_cancer}
Encoding = Literal["onehot", "ordinal"]
CLASSIFIERS = {
    "Logistic regression": LogisticRegression(max_iter=1000),
    "Support vectors": SVC(),
    "Random forest": RandomForestClassifier(30, random_state=0),
}


def accuracies(
    table: str, encode: Encoding, classifier: BaseEstimator, repeats: int = REPEATS
) -> list[float]:
    """Returns the mean accuracy with Quantizer, and with KBinsDiscretizer on the same folds."""
    X, y = TABLES[table](return_X_y=True)
    folds = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=0)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="sklearn.preprocessing")  # about its defaults
        return [
            cross_val_score(make_pipeline(binner(encode=encode), classifier), X, y, cv=folds).mean()
            for binner in (Quantizer, KBinsDiscretizer)
        ]


def main() -> None:
    print(f"| Classifier | Encoding | {' | '.join(TABLES)} |\n|---|---|{'--:|' * len(TABLES)}")
    missed = False
    for (name, classifier), encode in product(CLASSIFIERS.items(), get_args(Encoding)):
        pairs = [accuracies(table, encode, classifier) for table in TABLES]
        missed |= any(ours < theirs - MARGIN for ours, theirs in pairs)
        cells = " | ".join(f"{ours:.3f} ({theirs:.3f})" for ours, theirs in pairs)
        print(f"| {name} | {encode} | {cells} |", flush=True)
    sys.exit("A target was missed." if missed else 0)


if __name__ == "__main__":
    main()
