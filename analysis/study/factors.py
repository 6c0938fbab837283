"""The factors of a dataset. The logic is in generator.factors, since designs need it too."""

from generator.factors import Factors, Level, factors_of

__all__ = ["Factors", "Level", "factors_of"]
