"""Showing an object as a few lines at a prompt, and as the same in a notebook."""

import textwrap
from abc import ABC, abstractmethod
from html import escape

WIDTH = 100


class Summarised(ABC):
    @abstractmethod
    def summary(self) -> tuple[str, list[tuple[str, str]]]:
        """Returns a heading, and facts, each after its label."""

    def __repr__(self) -> str:
        heading, facts = self.summary()
        indent = max((len(label) for label, _ in facts), default=0) + 4
        lines = (
            textwrap.fill(
                text,
                WIDTH,
                initial_indent=f"  {label}".ljust(indent),
                subsequent_indent=" " * indent,
            )
            for label, text in facts
        )
        return "\n".join([heading, *lines])

    def _repr_html_(self) -> str:
        heading, facts = self.summary()
        left = 'style="text-align: left"'
        rows = (
            f"<tr><th {left}>{escape(a)}</th><td {left}>{escape(b)}</td></tr>" for a, b in facts
        )
        return f"<p><b>{escape(heading)}</b></p><table>{''.join(rows)}</table>"
