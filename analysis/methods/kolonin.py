"""The rules of Kolonin (2025), as published, which pick one of the sweep's partitions."""

from collections.abc import Callable

from analysis.methods.reasons import Reason, by_k
from analysis.methods.sweep import Partition, Sample, Sweep

SC_THRESHOLD = 0.65
DIP_P = 0.5
# Scores closer than this are tied, so that rounding error never decides a pick.
TIE = 1e-9


def _lowest(result: Sweep, score: Callable[[Partition], float]) -> Partition:
    """Return the partition with the lowest score, and of tied ones that with the fewest states."""
    limit = min(map(score, result.partitions)) + TIE + result.noise
    return next(partition for partition in result.partitions if score(partition) <= limit)


def sc(sample: Sample) -> Partition:
    return _lowest(sample.sweep, lambda partition: -partition.sc)


def ncd(sample: Sample) -> Partition:
    return _lowest(sample.sweep, lambda partition: partition.ncd)


def ncdc(sample: Sample) -> Partition:
    return _lowest(sample.sweep, lambda partition: partition.ncdc)


def sc_plus(sample: Sample) -> Partition:
    return sc_plus_at(sample.sweep, SC_THRESHOLD)


def sc_dip(sample: Sample) -> Partition:
    sweep = sample.sweep
    is_multimodal = sweep.dip_p is not None and sweep.dip_p < DIP_P
    return sc(sample) if is_multimodal and _is_clear(sweep, SC_THRESHOLD) else sweep.partitions[0]


def sc_plus_at(sweep: Sweep, threshold: float) -> Partition:
    """Return SC's pick if the largest silhouette exceeds the threshold, and otherwise NCDC's."""
    is_clear = _is_clear(sweep, threshold)
    return _lowest(sweep, lambda partition: -partition.sc if is_clear else partition.ncdc)


def _is_clear(sweep: Sweep, threshold: float) -> bool:
    return max(partition.sc for partition in sweep.partitions) > threshold + TIE + sweep.noise


def score_reason(sample: Sample, score: str, note: str, threshold: float | None = None) -> Reason:
    scores = (getattr(partition, score) for partition in sample.sweep.partitions)
    return by_k(score.upper(), scores, note, threshold)


def sc_plus_reason(sample: Sample) -> Reason:
    best = f"The best SC, {max(partition.sc for partition in sample.sweep.partitions):.3f},"
    if _is_clear(sample.sweep, SC_THRESHOLD):
        note = f"{best} exceeds {SC_THRESHOLD} (dotted), so it wins."
        return score_reason(sample, "sc", note, SC_THRESHOLD)
    note = f"{best} is not above {SC_THRESHOLD}, so the lowest NCDC wins."
    return score_reason(sample, "ncdc", note)


def sc_dip_reason(sample: Sample) -> Reason:
    p = sample.sweep.dip_p
    note = f"It needs an SC above {SC_THRESHOLD} (dotted), and a dip test’s p below {DIP_P}: "
    note += "it has none." if p is None else f"that is {p:.3f}."
    return score_reason(sample, "sc", note, SC_THRESHOLD)
