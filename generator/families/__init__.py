"""Distribution families. Each is a recipe: its parameters, and how they become values."""

from generator.families.family import MAX_VALUES, Family, Values
from generator.families.line import (
    Blobs,
    Exponential,
    Harmonic,
    Lognormal,
    Mixture,
    OwnValues,
    Pair,
    Shape,
    StudentT,
    Uniform,
)
from generator.families.plane import CloudMixture, Clouds, Moons, OwnPoints, Rings

__all__ = [
    "FAMILIES",
    "MAX_VALUES",
    "Blobs",
    "Exponential",
    "Family",
    "Harmonic",
    "Lognormal",
    "Mixture",
    "OwnPoints",
    "OwnValues",
    "Pair",
    "Shape",
    "StudentT",
    "Uniform",
    "Values",
]

FAMILIES: dict[str, type[Family]] = {
    "uniform": Uniform,
    "blobs": Blobs,
    "mixture": Mixture,
    "pair": Pair,
    "student_t": StudentT,
    "exponential": Exponential,
    "lognormal": Lognormal,
    "harmonic": Harmonic,
    "values": OwnValues,
    "clouds": Clouds,
    "cloud_mixture": CloudMixture,
    "rings": Rings,
    "moons": Moons,
    "points": OwnPoints,
}

# What someone who asks for a scatter plot of these is likely to want.
IN_THE_PLANE = {
    "pair": "clouds",
    "blobs": "cloud_mixture",
    "mixture": "cloud_mixture",
    "values": "points",
}
