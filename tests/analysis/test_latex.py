import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from analysis.methods.registry import METHODS
from analysis.study.dataset import Answers, Dataset, RatedItem, Respondents
from analysis.study.latex import LATEX_TABLES, agreement_latex
from analysis.study.latex_text import as_latex
from analysis.study.result_options import Options
from analysis.study.results import Results
from analysis.study.stored.own_methods import MAX_METHODS
from tests.support import program

AWKWARD = [
    *(
        "Dip ≥ 0.05",
        "[a] *b ?`",
        r"#$%&_{}~^\<>|" + '"',
        "Жук 峰 مرحبا 🙂 ą þ",
        "é ő ß κ Σ ± ∑ µ ²",
    ),
    *("W" * 40, "\\" * 40, "峰" * 20, "a long name for a kernel density method"),
]


def results_with(names, methods=("ncdc", "sc_plus"), options=None):
    rng, items, people = np.random.default_rng(0), 12, 6
    truth = np.arange(items) % 3 + 1
    values = [rng.normal(size=30) + 30 * (np.arange(30) % k) for k in truth]
    table = np.where(rng.random((people, items)) < 0.2, 4, truth)
    who, item = table.nonzero()
    counts = Answers(who, item, table[who, item], np.zeros(len(who), bool))
    charts, bins = ["histogram", "strip"] * (items // 2), [20, 0] * (items // 2)
    dataset = Dataset(
        [
            RatedItem(str(at), at, values[at], bins[at], {"family": "values"}, chart=charts[at])
            for at in range(items)
        ],
        list("1234"),
        Respondents(*(np.full(people, each) for each in (True, "", "imported", 0))),
        counts,
        own_methods={name: rng.integers(1, 5, items).tolist() for name in names},
        tuned_methods=names[-3:],
        methods=methods,
        others={"splits": replace(counts, marks=rng.uniform(0, 30, (len(who), 1)).tolist())},
        own_breaks={name: [[15]] * items for name in names},
    )
    return Results(dataset, options or Options())


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("p ≥ 5%", r"p $\geq$ 5\%"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("Me\u0301thode", r"M\'{e}thode"),
        ("Жук", r"\ifdefined\Umathchar Жук\else Zhuk\fi{}"),
    ],
)
def test_text_stays_text(text, latex):
    assert as_latex(text) == latex


@pytest.mark.further
def test_table_1_is_the_papers(shared, command, admin_client):
    command("create_study", "published")
    command("import_responses", "published", shared / "published-study/ratings.csv")
    chosen = {"choose": "", "compared": ["ncdc", "sc_plus"]}
    admin_client.post("/admin/studies/published/methods/", chosen)
    latex = command("export", "published", "agreement", "--latex")
    assert re.findall(r"1em (.+?) & \$(\S+)\$ & \S+ & \S+ & \$(\S+)\$", latex) == [
        ("People among themselves", "0.589", "0.590"),
        ("NCDC and SC+", "0.549", "0.560"),
        ("SC+", "0.922", "0.924"),
        ("NCDC", "0.471", "0.484"),
    ]


def test_a_table_has_a_label_and_says_who_is_counted():
    latex = agreement_latex(results_with([], options=Options(excluded=True)))
    assert r"\label{tab:agreement-excluded}" in latex
    assert re.search(r"\\caption\{.*Excluded respondents are counted too", latex)


@pytest.mark.further
@pytest.mark.parametrize(
    ("names", "methods"),
    [
        (AWKWARD, list(METHODS)),
        ([f"{at} {AWKWARD[-1]}"[:40] for at in range(MAX_METHODS)], list(METHODS)),
        ([], []),
    ],
    ids=["awkward names", "the most methods", "people only"],
)
def test_each_table_compiles_to_one_page_in_one_column_and_in_two(names, methods, tmp_path):
    pdflatex, results = program("pdflatex"), results_with(names, methods, Options(True, True))
    for layout in ("onecolumn", "twocolumn"):
        for name, table in LATEX_TABLES.items():
            (tmp_path / "table.tex").write_text(table(results), "utf-8")
            (tmp_path / "paper.tex").write_text(
                rf"\documentclass[{layout}]{{article}}\usepackage{{booktabs}}"
                r"\begin{document}\input{table}\end{document}"
            )
            command = [pdflatex, "-interaction=nonstopmode", "-no-shell-escape", "paper"]
            run = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
            log = (tmp_path / "paper.log").read_text("latin-1")
            assert run.returncode == 0 and "(1 page" in log, (layout, name, log)
            assert not re.findall(".*(?:Overfull|too large|Missing character).*", log), layout
