"""The pages of results."""

import hashlib
import json
from collections.abc import Callable, Sequence

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse

from analysis.study import quality
from analysis.study.marks.marked_study import asks_splits
from analysis.study.marks.split_page import item_marks
from analysis.study.offered import OF_ONE_COLUMN, Offer
from analysis.study.picks.scatter_runs import MOST_COLOURED
from analysis.study.result_options import Options
from analysis.study.results import Results
from analysis.study.sections import SECTIONS, Context, item_rows
from analysis.study.stored.exports import TABLES
from analysis.study.stored.items import offer_of
from analysis.study.stored.loading import results_of
from analysis.study.stored.pooled_studies import PooledStudies
from analysis.study.stored.result_cache import cached_result
from analysis.study.stored.study_kinds import kinds_of, of_kind
from analysis.views.curves_page import Asked, asked_of, curves_context
from analysis.views.options import (
    check_has_items,
    kind_links,
    options_of,
    query,
    toggled,
)
from analysis.views.waiting import first_computed
from survey.models import Study
from survey.researcher.responses import counts, page
from survey.respondent import bursts


def results_page(
    request: HttpRequest, study: Study, template: str, title: str, **context: object
) -> HttpResponse:
    context |= navigation(request, offer_of(study, options_of(request).kind), kinds_of(study))
    return page(request, f"analysis/{template}", title, study, **context)


def navigation(request: HttpRequest, offer: Offer, kinds: Sequence[str]) -> Context:
    return {
        "sections": offer.among(SECTIONS).items(),
        "tables": offer.among(TABLES).items(),
        "query": query(options_of(request)),
        "has_methods": bool(offer.methods),
        "kind_links": kind_links(request, kinds),
    }


def study_view(request: HttpRequest, study: Study, section: str = "overview") -> HttpResponseBase:
    if not study.item_count:
        return redirect("admin:design", study.slug)
    if section not in SECTIONS:
        raise Http404
    # This may be a link from before the methods changed.
    if cause := offer_of(study, options_of(request).kind).why_not(section):
        return to_findings(request, study, section, cause)
    return first_computed(request, study, SECTIONS[section].needs) or results_page(
        request,
        study,
        "study",
        study.title if section == "overview" else SECTIONS[section].title,
        section=section,
        flags=bursts,
        options=options_of(request),
        **_kept(_section_parts, study, options_of(request), section, asked_of(request)),
    )


def to_findings(
    request: HttpRequest, study: Study | PooledStudies, section: str, cause: str
) -> HttpResponse:
    if section in OF_ONE_COLUMN and options_of(request).kind:  # the switch leads here
        messages.info(request, f"{SECTIONS[section].title} is not shown: {cause}.")
    return redirect(study.dashboard_url + query(options_of(request)))


def item_view(request: HttpRequest, study: Study, position: int) -> HttpResponse:
    check_has_items(study, position)
    parts = _kept(_item_parts, study, options_of(request), position)
    return results_page(request, study, "item", **parts)


def _kept(make: Callable[..., Context], study: Study, options: Options, *key: object) -> Context:
    """Returns the parts of a page that `make` renders, from the cache if nothing has changed.

    They are shared by all researchers, so whatever depends on the request is rendered around them.
    """
    name = f"page {hashlib.sha256(repr(key).encode()).hexdigest()}"
    content = cached_result(
        study, options, name, lambda: json.dumps(make(study, options, *key)).encode()
    )
    parts: Context = json.loads(content)
    return parts


def _section_parts(study: Study, options: Options, section: str, asked: Asked) -> Context:
    return section_parts(_shared(study, results_of(study, options)), section, asked)


def section_parts(shared: Context, section: str, asked: Asked) -> Context:
    study, results = shared["study"], shared["results"]
    if section == "curves":
        context = curves_context(shared, asked)
    else:
        context = SECTIONS[section].context(results) | shared
    parts = {
        "counts": context["counts"],
        "respondents": results.ratings.raters,
        "notes": results.notes,
    }
    context["path"] = reverse("admin:study", args=[study.slug, *{section} - {"overview"}])
    templates = {"basis": "_basis", "body": f"sections/{section}"}
    if section == "overview":
        templates["findings"] = "_findings"
    return parts | {
        key: render_to_string(f"analysis/{name}.html", context) for key, name in templates.items()
    }


def _item_parts(study: Study, options: Options, position: int) -> Context:
    results = results_of(study, options, position)
    alike = of_kind(study.main_items, results.dataset.kind).values_list("position", flat=True)
    return item_parts(_shared(study, results), position, list(alike))


def item_parts(shared: Context, position: int, positions: Sequence[int]) -> Context:
    study, results = shared["study"], shared["results"]
    [row] = item_rows(results, [each for each in results.by_item if each.item.position == position])
    recipe, title = dict(row["item"].recipe), f"Item {row['item'].name}"
    context = {
        "title": title,
        "most_coloured": MOST_COLOURED,
        "path": reverse("admin:item", args=[study.slug, position]),
        "family": recipe.pop("family"),
        "recipe": ", ".join(f"{key} = {value}" for key, value in recipe.items()),
        "previous": max((each for each in positions if each < position), default=None),
        "next": min((each for each in positions if each > position), default=None),
    }
    if asks_splits(results.dataset):
        context["marks"] = item_marks(results, results.index_of(position))
    body = render_to_string("analysis/_item.html", row | shared | context)
    return {"title": title, "body": body}


def _shared(study: Study, results: Results) -> Context:
    homes = [(study.slug, item.position) for item in results.items]
    return shared_context(study, results, counts(study), homes)


def shared_context(
    study: Study | PooledStudies,
    results: Results,
    counts: dict[str, int],
    homes: Sequence[tuple[str, int]],
) -> Context:
    """Returns what all parts read. An item's home is the slug and position of its pictures."""
    return {
        "study": study,
        "results": results,
        "query": query(results.options),
        "toggled": toggled(results.options),
        "counts": counts,
        "exclusions": quality.exclusions(results),
        "homes": {item.position: home for item, home in zip(results.items, homes, strict=True)},
    }
