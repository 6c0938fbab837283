"""The methods that other packages register under the entry point `modesurvey.methods`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points

from analysis.arrays import Floats
from analysis.methods.names import comparable, why_results_reserve
from analysis.methods.states import States
from analysis.methods.supplied import MethodError, SuppliedPick, blaming, run_supplied
from analysis.methods.sweep import Sample, once_per_sample

GROUP = "modesurvey.methods"
KEY = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,39}")  # it becomes part of addresses and file names


@dataclass(frozen=True)
class InstalledMethod:
    """Its package is imported on first use, since that may itself import modesurvey."""

    entry: EntryPoint
    package: str
    version: str

    def __str__(self) -> str:
        return f"{self.entry.name} (from {self.package} {self.version})"

    @cached_property
    def function(self) -> Callable[[Floats], object] | MethodError:
        """The function, or the reason why there is none."""
        try:
            with blaming(f"The method {self} cannot be imported:"):
                function: Callable[[Floats], object] = self.entry.load()
        except MethodError as error:
            return error
        return function if callable(function) else MethodError(f"The method {self} is no function.")

    @property
    def import_failure(self) -> str:
        return str(self.function) if isinstance(self.function, MethodError) else ""

    def given(self, sample: Sample) -> SuppliedPick:
        """Return what it gave, even if the values cannot fill so many states."""
        return _supplied(sample, self)

    def pick(self, sample: Sample) -> States:
        return _supplied(sample, self).states(sample.ordered)


@once_per_sample
def _supplied(sample: Sample, method: InstalledMethod) -> SuppliedPick:
    if isinstance(function := method.function, MethodError):
        raise MethodError(str(function)) from function.__cause__
    return run_supplied(str(method), function, sample.ordered)


def discover(built_in: Iterable[str]) -> tuple[dict[str, InstalledMethod], list[str]]:
    """Return the registered methods by key, and a sentence on each one that is refused."""
    found = [
        InstalledMethod(entry, entry.dist.name, entry.dist.version)
        for entry in entry_points(group=GROUP)
        if entry.dist
    ]
    taken = dict.fromkeys(map(comparable, built_in), "a built-in method has its name")
    taken["centers"] = "a figure has its name"
    accepted, refused = {}, []
    for method in sorted(found, key=str):
        key = method.entry.name
        cause = taken.get(comparable(key)) or why_results_reserve(key)
        if not KEY.fullmatch(key):
            cause = "a name has up to 40 letters, digits, _ and -, and starts with a letter"
        if cause:
            refused.append(f"The method {method} is refused: {cause}.")
        else:
            accepted[key], taken[comparable(key)] = method, f"{method.package} has its name too"
    return accepted, refused
