"""From a checked design to its items, each with its picture."""

from collections.abc import Mapping

from generator import stimuli
from generator.picture import picture
from generator.progress import Progress, watched
from survey.design.validation import CheckedDesign
from survey.models import Item
from survey.respondent.dealing import in_pages


def make_items(design: CheckedDesign, known: Mapping[str, str], progress: Progress) -> list[Item]:
    """Returns them unsaved. `known` has pictures by their `bars_digest`, which are used again."""
    items: list[Item] = []
    each_drawn = watched(design.items, "Drawing the histograms", progress)
    for drawn, tallest in zip(each_drawn, _heights(design), strict=True):
        settings, digest = drawn.recipe.settings, stimuli.bars_digest(drawn.histogram, tallest)
        item = Item(name=drawn.recipe.name, position=len(items) + 1, bars_digest=digest)
        item.role, item.expected = settings.role, settings.expected
        item.tags, item.question = settings.tags, settings.question
        source = {"source": settings.source} if settings.source else {}
        item.recipe = {"family": settings.family, **drawn.recipe.family.parameters(), **source}
        svg = known.get(digest) or picture(drawn.histogram, tallest)
        stimuli.fill(item, drawn.values, settings.bins, svg)
        items.append(item)
    return items


def _heights(design: CheckedDesign) -> list[int]:
    """Returns, for each item, the tallest bar that its y axis must hold."""
    settings = design.settings
    heights = [int(each.histogram.counts.max()) for each in design.items]
    if not settings.share_y_axis:
        return heights
    if settings.order == "random" or settings.items_per_respondent or settings.repeats:
        return [max(heights, default=0)] * len(heights)  # any two may meet on a page
    roles = [each.recipe.settings.role for each in design.items]
    for is_practice in (True, False):
        part = [i for i, role in enumerate(roles) if (role == "practice") == is_practice]
        for page in in_pages(part, settings.items_per_page):
            tallest = max(heights[index] for index in page)
            for index in page:
                heights[index] = tallest
    return heights
