"""The methods paragraph's sentences on the items and their charts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from analysis.study.dataset import Dataset, RatedItem
from generator.charts import CHARTS, noun_for
from generator.errors import counted, listed
from generator.levels import level_text


def stimuli_sentences(dataset: Dataset) -> Iterator[str]:
    items = dataset.items
    families = Counter(item.recipe["family"] for item in items)
    are_plain = all(item.depiction.is_plain for item in items)
    drawn = f"values in {_range([item.bins for item in items])} bins" if are_plain else "values"
    yield (
        f"The stimuli were {len(items)} {noun_for(item.chart for item in items)}s of "
        f"{counted(len(set(dataset.samples)), 'sample')} "
        f"({', '.join(f'{count} {family}' for family, count in families.items())}), with "
        f"{_range([len(item.values) for item in items])} "
        f"{'points' if items[0].is_scatter else drawn}."
    )
    for name, chart in () if are_plain else CHARTS.items():
        if own := [item for item in items if item.chart == name]:
            shows = " ".join((chart.__doc__ or "").split()).removesuffix(".")
            shows = (
                shows[0].lower() + shows[1:] + (f" ({text})" if (text := _settings(own)) else "")
            )
            yield f"The {counted(len(own), chart.noun)} showed {shows}.".replace("The 1 ", "The ")


def _range(numbers: list[int]) -> str:
    low, high = min(numbers), max(numbers)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _settings(items: Sequence[RatedItem]) -> str:
    levels: dict[str, list[str]] = defaultdict(list)
    for item in items:
        for key, value in {"bins": item.bins or None, **item.look}.items():
            if value is not None:
                levels[key].append(level_text(value))
    return "; ".join(
        f"{key}: {listed(dict.fromkeys(own))}"
        + f", in {len(own)} of them" * (len(own) < len(items))
        for key, own in levels.items()
    )
