"""The agreement table as LaTeX."""

from analysis.agreement.resampling import INTERVALS, Estimate
from analysis.study.agreement_rows import MAJORITY, PEOPLE, label_of, whole_table
from analysis.study.results import Results

GREEK = "alpha beta gamma delta epsilon eta theta kappa lambda mu nu pi rho sigma tau phi chi omega"
ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "’": "'"}
    # pdfLaTeX has no Greek in text, and methods are often named with it.
    | {
        letter: f"$\\{name}$"
        for letter, name in zip("αβγδεηθκλμνπρστφχω", GREEK.split(), strict=True)
    }
)
TITLES = r"Comparison & Fleiss' $\kappa$ & Nominal $\alpha$ & Ordinal $\alpha$ \\"


def agreement_latex(results: Results) -> str:
    resampling = results.resampling
    caption = (
        f"Agreement of methods and {results.who} ({results.ratings.raters} counted) on "
        f"{len(results.items)} items. Brackets are 95% intervals from {resampling.resamples} "
        f"resamples of {INTERVALS[resampling.interval]}."
    )
    lines = [
        r"% Needs \usepackage{booktabs,longtable}. Names in other scripts need LuaLaTeX.",
        r"\begingroup\footnotesize\setlength{\tabcolsep}{3pt}",
        r"\begin{longtable}{@{}p{\dimexpr\linewidth-30.5em}lll@{}}",
        rf"\caption{{{caption.translate(ESCAPES)}}} \\",
        *(r"\toprule", TITLES, r"\endfirsthead", r"\toprule", TITLES, r"\midrule\endhead"),
    ]
    for heading, rows in whole_table(results).items():
        lines += [r"\midrule", rf"\multicolumn{{4}}{{l}}{{\emph{{{heading}}}}} \\*"]
        for row in rows:
            name = label_of(results, row)
            if row.a != PEOPLE and row.b in {PEOPLE, MAJORITY}:  # the heading says against whom
                name = results.labels[row.a]
            label = r"\raggedright " + name.translate(ESCAPES)
            lines.append(" & ".join([label, *map(_cell, row.agreement.estimates)]) + r" \\")
    return "\n".join([*lines, r"\bottomrule", r"\end{longtable}", r"\endgroup", ""])


def _cell(estimate: Estimate) -> str:
    if estimate.value is None:
        return "undefined" if estimate.reason else "--"
    interval = "" if estimate.low is None else rf"\,[{estimate.low:.2f}, {estimate.high:.2f}]"
    return f"${estimate.value:.3f}{interval}$"
