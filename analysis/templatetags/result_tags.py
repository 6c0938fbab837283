"""Template tags for results. Every page loads this module, so it imports no scientific package."""

from base64 import b64encode
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from analysis.study.preregistration.record import APPENDIX

register = template.Library()


def _number(value: float, digits: int) -> str:
    return f"{value:z.{digits}f}".replace("-", "−")


@register.filter
def estimate(found: Any, digits: int = 4) -> SafeString:
    if found.value is None:
        return (
            format_html("undefined<small>{}</small>", found.reason)
            if found.reason
            else SafeString("–")
        )
    interval = found.reason or limits(found)
    return format_html("<b>{}</b> <small>{}</small>", _number(found.value, digits), interval)


@register.filter
def rounded(value: float | None) -> str:
    return "–" if value is None else _number(value, 2)


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


@register.filter
def band(found: Any) -> str:
    from analysis.agreement import coefficients

    return coefficients.band(found)


@register.filter
def alpha_band(found: Any) -> str:
    from analysis.agreement import coefficients

    return coefficients.alpha_band(found)


@register.filter
def limits(found: Any) -> str:
    return "–" if found.low is None else f"{_number(found.low, 2)} to {_number(found.high, 2)}"


@register.filter
def items_and_samples(found: Any) -> str:
    from analysis.study import findings

    return findings.items_and_samples(found.items, found.samples)


@register.filter
def with_appendix(document: str) -> list[str]:
    return document.rsplit(APPENDIX, 1)


@register.filter
def at(entries: dict[int, str], position: int) -> str:
    return entries[position]


@register.filter
def embedded(svg: str) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()


@register.simple_tag(takes_context=True)
def switches(context: template.RequestContext) -> str:
    """Returns the query that keeps this page's options of results, for a link to another."""
    from analysis.views.options import options_of, query

    return query(options_of(context.request))


@register.inclusion_tag("analysis/_figure.html", takes_context=True)
def figure(context: template.Context, name: str) -> dict[str, Any]:
    """Draws a figure inside the page, so that it shows the same answers as the tables."""
    from analysis.study.figures.study_figures import FIGURES
    from generator.drawing import svg

    shown: dict[str, Any] = {key: context.get(key) for key in ("study", "query", "report")}
    if plot := FIGURES[name].plot(context["results"]):
        shown |= {"name": name, "svg": svg(*plot), "description": FIGURES[name].description}
        shown |= {"width": round(plot.width * 100), "height": round(plot.height * 100)}
    return shown


@register.simple_tag(takes_context=True)
def curve_figure(context: template.Context, choice: Any, panel: Any) -> SafeString:
    from analysis.study.curves.curve_figure import curves_plot
    from generator.drawing import svg

    plot = curves_plot(context["results"], choice, panel)
    return format_html(
        '<figure class="plot"><img src="{}" alt="{}" width="{}" height="{}"></figure>',
        embedded(svg(*plot)),
        f"The share who see more than one along {choice.factor}, with the turning points",
        *(round(inches * 100) for inches in (plot.width, plot.height)),
    )


@register.simple_tag(takes_context=True)
def marks_figure(context: template.Context, item: int) -> SafeString:
    from analysis.study.marks.split_figures import marks_sketch
    from generator.drawing import svg

    results = context["results"]
    plot = marks_sketch(results, item).plot()
    breaks = ", above each method’s breaks" if results.marked.breaks else ""
    return format_html(
        '<img src="{}" alt="{}" width="{}" height="{}">',
        embedded(svg(*plot)),
        f"The marks of {results.who} over the chart of {results.items[item].name}{breaks}",
        *(round(inches * 100) for inches in (plot.width, plot.height)),
    )
