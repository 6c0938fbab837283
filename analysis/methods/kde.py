"""The modes of the kernel density at the Sheather–Jones bandwidth."""

import numpy as np

from analysis.methods.reasons import Reason, density_along
from analysis.methods.smoothing import KernelDensity, sheather_jones
from analysis.methods.standard_form import StandardForm
from analysis.methods.states import States
from analysis.methods.sweep import Sample, once_per_sample

MOST_SMOOTHED = 100_000


def kde(sample: Sample) -> States:
    """Return the states between the density's antimodes. Every mode counts, however small."""
    form, density = _smoothed(sample)
    return form.states(density.antimodes if density else np.empty(0))


def kde_reason(sample: Sample) -> Reason:
    form, density = _smoothed(sample)
    if density is None:
        return density_along(sample.ordered, np.ones(len(sample.ordered)), "Too few values differ.")
    positions = form.in_units(density.positions)
    order = np.argsort(positions, kind="stable")
    note = f"The bandwidth is {density.bandwidth * form.step:.3g}. Every dip is a break (dashed)."
    return density_along(positions[order], density.heights[order], note)


@once_per_sample
def _smoothed(sample: Sample) -> tuple[StandardForm, KernelDensity | None]:
    form = StandardForm.of(sample.ordered, MOST_SMOOTHED)
    if form.most_modes == 1:
        return form, None
    return form, KernelDensity(form.points, sheather_jones(form.points))
