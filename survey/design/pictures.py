"""From a checked design to its items, each with its picture."""

from collections.abc import Iterator, Mapping

from generator import stimuli
from generator.histogram import Histogram
from generator.picture import picture
from survey.design.validation import CheckedDesign
from survey.models import Item
from survey.respondent.dealing import in_pages


class Drawing:
    """`known` has earlier pictures by their `bars_digest`. They are not drawn again."""

    def __init__(self, design: CheckedDesign, known: Mapping[str, str] | None = None) -> None:
        self.design = design
        bars = list(zip([each.histogram for each in design.items], _heights(design), strict=True))
        self._digests = [stimuli.bars_digest(*each) for each in bars]
        self._pictures = dict(known or {})
        self.missing: dict[str, tuple[Histogram, int]] = {
            digest: each
            for digest, each in zip(self._digests, bars, strict=True)
            if digest not in self._pictures
        }

    def progress(self) -> Iterator[int]:
        """Draws, and yields how many are done."""
        for done, (digest, bars) in enumerate(self.missing.items(), 1):
            self._pictures[digest] = picture(*bars)
            yield done
        self.missing = {}

    def items(self) -> list[Item]:
        """Unsaved, and without their study. Draws whatever is still missing."""
        list(self.progress())
        items = []
        for position, (drawn, digest) in enumerate(
            zip(self.design.items, self._digests, strict=True), 1
        ):
            settings = drawn.recipe.settings
            item = Item(name=drawn.recipe.name, position=position, bars_digest=digest)
            item.role, item.expected = settings.role, settings.expected
            item.tags, item.question = settings.tags, settings.question
            source = {"source": settings.source} if settings.source else {}
            item.recipe = {"family": settings.family, **drawn.recipe.family.parameters(), **source}
            stimuli.fill(item, drawn.values, settings.bins, self._pictures[digest])
            items.append(item)
        return items


def _heights(design: CheckedDesign) -> list[int]:
    """For each item, the tallest bar that its y axis must hold."""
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
