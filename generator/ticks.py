"""Round ticks for an axis, and their labels, chosen as in the figures that matplotlib draws.

matplotlib's own locators read global settings, which a user or another thread may have changed.
"""

import math
from dataclasses import dataclass
from decimal import Decimal

ROUND_STEPS = tuple(map(Decimal, ("1", "2", "2.5", "5", "10")))
PLAIN_EXPONENTS = range(-3, 6)
# Labels that all begin with this many equal digits have them taken out, as an offset.
OFFSET_DIGITS = 4


@dataclass(frozen=True)
class Ticks:
    labels: dict[float, str]
    """Each label by its value on the axis."""
    note: str
    """The factor and the offset that the labels leave out, such as 1e-5+1e3. Often empty."""


def ticks_between(low: float, high: float, most_steps: int, whole: bool = False) -> Ticks:
    """Return the multiples of the smallest round step that spans the range in `most_steps`."""
    start, end = Decimal(low), Decimal(high)
    least = (end - start) / most_steps
    least = max(least, Decimal(1)) if whole else least
    steps = (step.scaleb(least.adjusted()).normalize() for step in ROUND_STEPS)
    step = next(each for each in steps if each >= least and not (whole and each % 1))
    values = [step * n for n in range(math.ceil(start / step), math.floor(end / step) + 1)]

    offset = _common_offset(values[0], values[-1])
    exponent = (end - start if offset else max(-values[0], values[-1])).adjusted()
    exponent = 0 if exponent in PLAIN_EXPONENTS else exponent
    decimals = max(0, exponent - int(step.as_tuple().exponent))
    labels = {float(each): f"{(each - offset).scaleb(-exponent):.{decimals}f}" for each in values}
    note = f"1e{exponent}" if exponent else ""
    if offset:
        note += f"{offset.normalize():+e}".replace("e+", "e").removesuffix("e0")
    return Ticks(labels, note)


def _common_offset(first: Decimal, last: Decimal) -> Decimal:
    """Return the leading digits that all ticks share, or 0 if they share too few."""
    if first <= 0 <= last:
        return Decimal(0)
    near, far = sorted([abs(first), abs(last)])
    units = [Decimal(10) ** power for power in range((far - near).adjusted(), far.adjusted() + 2)]
    unit = next(each for each in units if near // each == far // each)
    if 100 * (far - near) <= unit:  # The ticks straddle a round number, as 9,998 to 10,002 do.
        unit = next(each for each in units if far // each - near // each <= 1)
    shared = far // unit
    return (shared * unit).copy_sign(first) if shared >= 10 ** (OFFSET_DIGITS - 1) else Decimal(0)
