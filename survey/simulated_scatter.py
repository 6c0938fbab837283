"""How many groups a simulated respondent sees in a scatter plot.

They blur the dots, and count the patches of ink that much paler ground keeps apart. A patch can
have any shape, so a ring is one group.
"""

import numpy as np
import scipy  # its parts load when first used, and so only for a scatter plot
from numpy.typing import NDArray

PIXELS = 64
BLURS = (0.022, 0.045)  # the least and the most, as shares of the plot's width
# The eye bridges wider gaps among fewer points than this.
BLUR_POINTS = 600
GROUNDS = np.geomspace(0.02, 0.7, 20)  # as shares of the darkest ink
PALER = 0.6  # the ground, as a share of the mean ink at a patch's dots
PALER_IN_LOOP = 0.3  # once a loop has opened, since the eye closes it again
LEAST_LOOP = 0.04 * PIXELS**2
LEAST_SHARE, LEAST_POINTS = 0.04, 4


def groups_seen(points: NDArray[np.float64], steps: int) -> list[int]:
    """Returns a count for each of so many blurs, from the least to the most."""
    shifted = points - points.min(axis=0)
    x, y = np.rint(shifted / (shifted.max() or 1) * (PIXELS - 1)).astype(np.intp).T
    dots = np.bincount(x * PIXELS + y, minlength=PIXELS**2).reshape(PIXELS, PIXELS).astype(float)
    width = PIXELS * max(1, BLUR_POINTS / len(points)) ** 0.25
    return [
        _patches(dots, scipy.ndimage.gaussian_filter(dots, blur * width, mode="constant"))
        for blur in np.geomspace(*BLURS, steps)
    ]


def _patches(dots: NDArray[np.float64], ink: NDArray[np.float64]) -> int:
    most, least, enclosed = 1, max(LEAST_POINTS, LEAST_SHARE * dots.sum()), 0
    paler = PALER
    for ground in GROUNDS * ink.max():
        before, enclosed = enclosed, _enclosed(inked := ink > ground)
        if before > LEAST_LOOP and enclosed < before:
            paler = PALER_IN_LOOP
        patch = scipy.ndimage.label(inked)[0].ravel()
        sizes, inks = (np.bincount(patch, each.ravel())[1:] for each in (dots, dots * ink))
        most = max(most, int(np.sum((sizes >= least) & (ground * sizes < paler * inks))))
    return most


def _enclosed(inked: NDArray[np.bool_]) -> int:
    """Returns the area of the ground that ink surrounds."""
    grounds = scipy.ndimage.label(np.pad(~inked, 1, constant_values=True))[0]
    return int(np.sum(grounds > 1))  # the first is the one outside
