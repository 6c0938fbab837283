"""The researcher's pages of this app. modesurvey.site puts them behind the login and the team."""

from django.urls import register_converter

from analysis.views import (
    clusters,
    curves_page,
    downloads,
    marks_download,
    method_page,
    plan_page,
    pooled,
    preregister,
    quantify,
    result_pages,
)
from survey.researcher.urls import Route

PAGES: list[Route] = [
    ("quantify/", quantify.quantify_view, "quantify"),
    ("clusters/", clusters.clusters_view, "clusters"),
    ("together/", pooled.choice_view, "pool"),
]
# These are below a study's address, and their views get that study.
STUDY_PAGES: list[Route] = [
    ("", result_pages.study_view, "study"),
    ("figures/curves.<slug:format>", curves_page.curves_figure_view, "curves_figure"),
    ("results/<slug:section>/", result_pages.study_view, "study"),
    ("items/<int:position>/", result_pages.item_view, "item"),
    ("methods/", method_page.methods_view, "own_methods"),
    ("preregister/", preregister.preregister_view, "preregister"),
    ("preregister/<int:version>.txt", preregister.document_view, "preregistration"),
    ("plan/", plan_page.plan_view, "plan"),
    ("plan/apply/", plan_page.apply_view, "apply_plan"),
    ("<slug:table>.csv", downloads.table_view, "table"),
    ("items/<int:position>/<slug:table>.csv", downloads.table_view, "table"),
    ("<slug:table>.tex", downloads.latex_view, "latex"),
    ("report.zip", downloads.report_view, "report"),
    ("figures/<slug:figure>.<slug:format>", downloads.figure_view, "figure"),
    ("items/<int:position>/marks/figure.<slug:format>", marks_download.marks_view, "marks_figure"),
    ("items/<int:position>/<slug:figure>.<slug:format>", downloads.figure_view, "figure"),
]


class SeveralSlugs:
    regex = r"[-\w]+\+[-+\w]+"

    def to_python(self, value: str) -> str:
        return value

    to_url = to_python


# Several studies have the routes and names of one, so that the same templates link to either.
register_converter(SeveralSlugs, "slugs")
POOLED_VIEWS: dict[object, pooled.View] = {
    result_pages.study_view: pooled.section_view,
    result_pages.item_view: pooled.item_view,
    downloads.table_view: pooled.table_view,
    downloads.latex_view: pooled.latex_view,
    curves_page.curves_figure_view: curves_page.pooled_figure_view,
    marks_download.marks_view: marks_download.pooled_marks_view,
    downloads.figure_view: pooled.figure_view,
}
PAGES += [
    ("studies/<slugs:slug>/" + route, pooled.of_visible_studies(POOLED_VIEWS[view]), name)
    for route, view, name in STUDY_PAGES
    if view in POOLED_VIEWS and not (name == "figure" and "position" in route)
]
