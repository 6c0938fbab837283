"""A package's dataset.json: what its tables do not say about the items and the methods."""

from collections.abc import Callable
from typing import Any

from analysis.study.results import Results

DESCRIPTION_FILE = "dataset.json"
# Raise it when an earlier release would misread a package.
FORMAT = 1


def description(results: Results, hidden: Callable[[str], str]) -> dict[str, Any]:
    """Returns it as plain data. The researcher's own texts pass through `hidden` first."""
    dataset = results.dataset
    background = [
        {"name": each.name, "text": hidden(each.text), "options": each.options}
        for each in dataset.background
    ]
    return {
        "format": FORMAT,
        "items": [
            {key: getattr(item, key) for key in ("name", "position", "bins", "tags", "picture")}
            | {"chart": item.chart, "look": item.look}
            | {
                "recipe": {
                    key: hidden(value) if key == "source" else value
                    for key, value in item.recipe.items()
                }
            }
            for item in dataset.items
        ],
        "checks": [vars(check) for check in dataset.checks],
        "options": dataset.options,
        "answers_are_counts": dataset.answers_are_counts,
        "simulated": dataset.simulated,
        "page_count": dataset.page_count,
        "exclusion_rules": dataset.exclusion_rules,
        "methods": {
            key: results.registry[key].version for key in dataset.methods if key in results.ks
        },
        "own_methods": list(dataset.own_methods),
        "tuned_methods": list(dataset.tuned_methods),
        **({"background": background} if background else {}),
        "answers": len(dataset.answers.value),
        **({"between": dataset.between} if dataset.between else {}),
        **({"questions": dataset.questions} if dataset.questions else {}),
    }
