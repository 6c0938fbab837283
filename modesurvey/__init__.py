"""modesurvey's public Python names. They need no Django settings and create no file."""

from importlib import import_module
from typing import TYPE_CHECKING

from modesurvey import shadowing

if TYPE_CHECKING:
    from analysis.agreement.table_agreement import agreement
    from analysis.clusters.estimate import estimate_clusters
    from analysis.methods.quantification import quantify
    from analysis.methods.quantizer import Quantizer
    from modesurvey.notebook import load_study

__all__ = ["Quantizer", "agreement", "estimate_clusters", "load_study", "quantify"]
__version__ = "0.3.0.dev0"

# Imported on first use, because the server loads this package too and needs none of them.
_HOMES = {
    "Quantizer": "analysis.methods.quantizer",
    "agreement": "analysis.agreement.table_agreement",
    "estimate_clusters": "analysis.clusters.estimate",
    "load_study": "modesurvey.notebook",
    "quantify": "analysis.methods.quantification",
}

shadowing.look_past_the_script()


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    shadowing.refuse_hidden_packages(reads_studies=name == "load_study")
    return getattr(import_module(_HOMES[name]), name)
