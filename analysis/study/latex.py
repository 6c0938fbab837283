"""The agreement table and the ranking as LaTeX, each a float that fits one page."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil

from analysis.agreement.resampling import Estimate
from analysis.splits.standing import AMONG_PEOPLE
from analysis.study.agreement_rows import PEOPLE, closest_first, label_of, pair_rows, rows_of
from analysis.study.findings import respondents_on, threshold_caveat
from analysis.study.latex_text import as_latex
from analysis.study.levels.level_comparison import SHARE, compared_factors
from analysis.study.marks.split_ranking import split_ranking
from analysis.study.marks.split_words import basis_of
from analysis.study.ranking import ranking
from analysis.study.results import Results

PAPERS_PAIR = {"ncdc", "sc_plus"}
# An estimate and the two limits of its interval. Each is set flush right, which aligns decimals.
ESTIMATE = r"r@{\ }r@{\ }r"
ESTIMATE_EMS = 11
# Beyond so many lines, of about so many letters of a name, the type is set smaller.
MOST_LINES, NAME_LETTERS = 36, 24
MOST_PAIRED = 4  # more levels have too many differences for a page

Row = tuple[str, Sequence[Estimate]]


def agreement_latex(results: Results) -> str:
    """Returns Table 1 of Kolonin (2025), with a row for each method that the study compares."""
    people, *methods = rows_of(results, results.comparison)
    among = [people, *(row for row in pair_rows(results) if {row.a, row.b} == PAPERS_PAIR)]
    groups = {
        "": [(label_of(results, row), row.agreement.estimates[:2]) for row in among],
        f"Each method and the {results.majority}": [
            (results.labels[row.a], row.agreement.estimates[:2])
            for row in sorted(methods, key=closest_first)
        ],
    }
    titles = ["Comparison", "Fleiss’ κ", "Krippendorff’s α"]
    caption = f"Agreement {'of methods and' if methods else 'among'} {results.who}; α is nominal."
    return _float(results, "table*", "agreement", caption, titles, groups, digits=3)


def ranking_latex(results: Results) -> str:
    rows = [
        (f"{each.rank}.\xa0{each.label}" if each.rank else each.label, [each.majority])
        for each in ranking(results)
    ]
    caption = f"Methods by their agreement with the {results.majority}."
    return _float(
        results, "table", "ranking", caption, ["Method", "Fleiss’ κ"], {"": rows}, digits=2
    )


def split_ranking_latex(results: Results) -> str:
    standing = results.marked.standing
    rows = [
        (f"{each.rank}.\xa0{each.label}" if each.rank else each.label, [each.closeness.rand])
        for each in split_ranking(results)
    ]
    people = results.typical.capitalize(), [standing.closeness[AMONG_PEOPLE].rand]
    caption = "Agreement on where the groups split: the mean adjusted Rand index with a respondent."
    basis = _basis(results, basis_of(results), standing.missing)
    titles = ["Method", "Rand index"]
    return _float(results, "table", "splits", caption, titles, {"": [people, *rows]}, 2, basis)


def levels_latex(results: Results) -> str:
    groups: dict[str, list[Row]] = {}
    for factor in compared_factors(results):
        figures = {"": [(each.name, each.comparison.people.kappa) for each in factor.levels]}
        for along, panels in factor.curves.items():
            figures[along] = [(level, each.people.turning.point) for level, each in panels.items()]
        for each in factor.differences if len(factor.levels) <= MOST_PAIRED else []:
            if each.who == PEOPLE and each.measure != SHARE:
                figures[each.along].append(
                    (f"{each.first} − {each.second}", each.verdict.gap.alone)
                )
        for along, rows in figures.items():
            measure = f"Turning point along {along}" if along else "Fleiss’ κ"
            groups[as_latex(f"{measure}, by {factor.name}")] = [(a, [b]) for a, b in rows]
    caption = f"The answers of {results.who} at each level."
    return _float(results, "table*", "levels", caption, ["Level", "Estimate"], groups, digits=2)


def _float(
    results: Results,
    kind: str,
    name: str,
    caption: str,
    titles: list[str],
    groups: Mapping[str, Sequence[Row]],
    digits: int,
    basis: Sequence[str] = (),
) -> str:
    basis = basis or _basis(results, _who_counted(results), results.comparison.missing)
    first, *measures = map(as_latex, titles)
    labels = [label for rows in groups.values() for label, _ in rows]
    is_long = sum(ceil(len(label) / NAME_LETTERS) for label in labels) > MOST_LINES
    names = rf"p{{\dimexpr\linewidth-{ESTIMATE_EMS * len(measures)}em\relax}}"
    marks = [name, results.options.kind, *results.options.also_counted]
    lines = [
        r"% Needs \usepackage{booktabs}.",
        rf"\begin{{{kind}}}",
        rf"\caption{{{as_latex(' '.join([caption, *basis]))}}}",
        rf"\label{{tab:{'-'.join(filter(None, marks))}}}",
        rf"\smallskip\centering\{'scriptsize' if is_long else 'footnotesize'}",
        r"\setlength{\tabcolsep}{0.4em}",
        rf"\begin{{tabular}}{{@{{}}{names}{ESTIMATE * len(measures)}@{{}}}}",
        r"\toprule",
        " & ".join([first, *(rf"\multicolumn{{3}}{{c}}{{{each}}}" for each in measures)]) + r" \\",
    ]
    for heading, rows in groups.items():
        lines += [r"\midrule"] * bool(rows)
        if heading and rows:
            span = 1 + 3 * len(measures)
            lines.append(rf"\multicolumn{{{span}}}{{@{{}}l}}{{\emph{{{heading}}}}} \\")
        for label, estimates in rows:
            cells = [_cells(each, digits) for each in estimates]
            lines.append(
                " & ".join([r"\raggedright\hangindent1em " + as_latex(label), *cells]) + r" \\"
            )
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", rf"\end{{{kind}}}", ""])


def _who_counted(results: Results) -> str:
    ratings = results.ratings
    return respondents_on(results, ratings.raters, ratings.items, ratings.samples)


def _basis(results: Results, who: str, missing: str) -> list[str]:
    return [
        f"From {who}.",
        *results.options.captions,
        f"Brackets are 95% intervals over {results.interval_over}.",
        f"No verdict on the methods: {missing}." if missing and results.ks else "",
        *threshold_caveat(results),
    ]


def _cells(estimate: Estimate, digits: int) -> str:
    if estimate.value is None:
        return r"\multicolumn{3}{c}{undefined}"
    if estimate.low is None:
        return f"${estimate.value:z.{digits}f}$ & &"
    limits = f"$[{estimate.low:z.2f},$ & ${estimate.high:z.2f}]$".replace("inf", r"\infty")
    return f"${estimate.value:z.{digits}f}$ & {limits}"


LATEX_TABLES: dict[str, Callable[[Results], str]] = {
    "agreement": agreement_latex,
    "ranking": ranking_latex,
    "levels": levels_latex,
    "split_ranking": split_ranking_latex,
}
