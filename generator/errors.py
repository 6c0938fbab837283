from collections.abc import Iterable
from itertools import islice


class InputError(ValueError):
    """Input that cannot be used. The message is for the user, and names the cause."""


def listed(names: Iterable[object], most: int = 10) -> str:
    """Returns names for a message, cut short where there are many."""
    shown = [str(name) for name in islice(names, most + 1)]
    return ", ".join(shown[:most]) + (", …" if len(shown) > most else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
