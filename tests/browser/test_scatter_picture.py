import io
from urllib.parse import quote

import numpy as np
import pytest
from matplotlib.image import imread

from generator.charts.scatter import ScatterChart
from generator.colours import BARS
from generator.families.plane import Clouds, Rings

WIDTH, PATCH = 336, 8  # in a phone's pixels


def darkness(page, svg):
    """Returns it for each small patch of the picture, from 0 for white to 1 for solid ink."""
    page.set_content(f'<img width="{WIDTH}" src="data:image/svg+xml,{quote(svg)}">')
    red = imread(io.BytesIO(page.locator("img").screenshot()))[:320, :WIDTH, 0]
    patches = red.reshape(-1, PATCH, WIDTH // PATCH, PATCH).mean(axis=(1, 3))
    return (1 - patches) / (1 - int(BARS[1:3], 16) / 255)


@pytest.mark.further
@pytest.mark.parametrize(
    "family",
    [
        Rings(n=600, separation=8),
        Clouds(n=20_000, groups=3, separation=6, stretch=2, angle=30, noise=0.02),
    ],
    ids=lambda family: str(family.n),
)
def test_a_picture_looks_as_with_a_circle_for_every_point(browser, family):
    layout = ScatterChart(axes="none").layout(points := family.sample())
    frame, dots = layout.frame, layout.shape
    circles = "".join(
        f'<circle cx="{x}" cy="{y}" r="{dots.diameter / 2}"/>'
        for x, y in zip(frame.x(points[:, 0]), frame.y(points[:, 1]), strict=True)
    )
    plain = frame.around(f'<g fill="{BARS}" fill-opacity="{dots.opacity}">{circles}</g>')
    with browser.new_context() as context:
        page = context.new_page()
        shown, truth = darkness(page, layout.svg()), darkness(page, plain)
    apart = np.abs(shown - truth)[truth > 0.02]
    assert len(apart) > 200 and apart.mean() < 0.03 and apart.max() < 0.15
