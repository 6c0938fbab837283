import math
import random

import numpy as np
import pytest
from scipy import stats

from generator.families import Blobs, Exponential, Harmonic, Lognormal, Uniform


@pytest.mark.parametrize(
    ("recipe", "cdf"),
    [
        (Uniform(n=5000, blocks=[[2, 5]]), stats.uniform(2, 3).cdf),
        (Exponential(n=5000, scale=3), stats.expon(scale=3).cdf),
        (Lognormal(n=5000, mean=1, sigma=0.5), stats.lognorm(0.5, scale=math.e).cdf),
        (
            Blobs(n=5000, centers=[0, 9], std=2),
            lambda x: (stats.norm.cdf(x, 0, 2) + stats.norm.cdf(x, 9, 2)) / 2,
        ),
    ],
)
def test_a_family_follows_its_distribution_and_its_seed(recipe, cdf):
    values = recipe.draw()
    assert values.shape == (5000,)
    assert stats.kstest(values, cdf).pvalue > 0.01
    assert np.array_equal(values, recipe.draw())
    assert not np.array_equal(values, recipe.model_copy(update={"seed": 1}).draw())


def test_uniform_blocks_continue_pythons_stream():
    stream = random.Random(7)
    unit = [stream.random() for _ in range(6)]
    drawn = Uniform(n=3, blocks=[[0, 2], [5, 6]], seed=7, skip=3).draw()
    assert drawn.tolist() == [2 * unit[3], 2 * unit[4], 5 + unit[5]]


@pytest.mark.parametrize(
    ("transform", "peak"), [("none", 10), ("signed_log", 1), ("signed_square", 100), ("cube", 1000)]
)
def test_harmonic_transforms_keep_the_sign(transform, peak):
    wave = Harmonic(n=4, frequency=math.pi / 2, amplitude=10, transform=transform, scale=2, level=5)
    assert wave.draw() == pytest.approx([5, 5 + 2 * peak, 5, 5 - 2 * peak])
