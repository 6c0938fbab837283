"""The constants of the default method. `benchmarks.contrast_experts` moves each of them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    island_rows: int = 12
    """Fewer rows are too few to measure a gap against. They are left to the mixture."""
    core: float = 0.2
    """A gap is measured against this densest share of each side, since tails are sparse."""
    wide_gap: int = 28
    """A link longer than the way to this many neighbours is a gap. Along a line, chance leaves
    one in e^14 links."""
    shore_rows: int = 16
    """So is one that passes half as many, if this many rows face it on either side."""
    narrow_gap: int = 10
    """The narrowest gap passes twice the neighbours at which a plane holds together."""
    narrow_shore_rows: int = 40
    """It needs a longer shore, since chance leaves such cracks across a thick ring."""

    price: float = 1.5
    """What a parameter must add to the log-likelihood. AIC asks 1, and BIC misses close groups."""
    blur: float = 0.015
    """No bell is thinner than this share of its island, since finer detail is not seen."""
    blended: int = 4
    """Heights are read from this many mixtures together, whose ripples cancel."""
    share: float = 0.6
    """A valley is no higher than this share of the lower peak. Two bells 3σ apart have 0.64."""
    evidence: float = 4.5
    """The least ln(peak / valley) · √rows between two bells, …"""
    evidence_growth: float = 2
    """… which rises by this for each e times as many bells, since each is a chance of a dip."""
    overfit: float = 1
    """A fit to few rows in many columns deepens ln(peak / valley), by this × columns / rows."""
    dip: float = 2
    """Bells ripple where they tile a flat shape, so the rows must dip too: by so many errors."""
