"""What each file of the package holds, and what each column means."""

import re
from collections.abc import Mapping

from analysis.study.item_kinds import COLUMN, folder_of
from analysis.study.report.split_codes import SPLIT_COLUMNS, SPLIT_FILES
from analysis.study.result_tables import parameter_columns
from analysis.study.results import Results
from analysis.study.stored.exports import TABLES
from generator.files.writing import safe_value
from survey.questions.registry import KINDS

FILES = """# Codebook

- `report.html`: all results, in one page that needs no other file.
- `methods.txt`: a methods paragraph, filled in from what was done.
- `study.toml`: the design. `modesurvey create_study study.toml` makes the same stimuli.
  A panel's codes and links are left out, and `[…]` stands where a text repeated one.
- `stimuli/N.svg`: the picture that respondents saw of the design's Nth item.
- `figures/`: the report's figures, and in `items.pdf` each item's centres and methods' reasons.
- `run.json`: versions, seeds, methods and options.
- `dataset.json`: each item's recipe, and all else that `modesurvey.load_study` needs.
- `recompute.py`: recomputes the point estimates without modesurvey, and compares them.
- `tables/`: CSV in UTF-8. A blank is a missing or undefined value. Text that starts with
  `=`, `+`, `-` or `@` has a leading `'`. Answers' dates and durations are withheld.
  The `.tex` files are for a paper, and need `booktabs`.
"""

BOTH_KINDS = """The study has two kinds of items. Here, the figures and the tables of results are on
its one-column charts, and `scatter/` has those on its scatter plots. The tables `stimuli`,
`responses` and `respondents`, the report and the methods paragraphs hold both.
"""

SCATTER_FOLDER = """# Codebook of the scatter plots

This folder has the figures, the tables of results, `run.json` and `dataset.json` of the study's
scatter plots. The codebook above it explains the files, and the tables that hold both kinds.
"""

PREREGISTRATION = """## Preregistration

- `preregistration.txt`: the document. `sha256sum` gives its hash. Its appendix has the SHA-256 of
  each item's `stimuli/N.svg`, and of its values as little-endian 64-bit floats.
- `preregistration-replaced-N.txt`: any versions that it replaced before the first real answer.
- `preregistration.json`: their hashes, the changes to the design since, and later notes.
  `methods.txt` and the report list every departure.
"""

OF_LEVELS = {
    "factor": "The factor between respondents, or `chart`",
    "level": "The factor's level",
    "measure": "`kappa` (among people, or of a method with the majority), `more_than_one` (the "
    "share of an item's answers above 1, averaged over items) or `turning_point`",
    "along": "The factor of a turning point",
    "estimate": "The measure on this level's items",
    "items": "This level's items that have an answer",
    "starters": "How many were given this level, if the factor is between respondents",
    "finishers": "How many of those finished, counted or not",
    "a": "One level",
    "b": "Another level",
    "difference": "The measure at `a`, less that at `b`",
    "simultaneous_low": "Its lower limit, in an interval for all pairs of levels at once, and for "
    "a method, for all methods too",
    "verdict": "`separated` where the simultaneous interval leaves out 0",
}
# A key with a table's name in front holds for that table alone.
COLUMNS = {
    "subset": "`all`, `with_excluded`, `sure` (answers with a confidence of 3 or 4), or a "
    "subgroup by background.csv, or by a factor, `tag`, `source` or `wave`",
    "agreement.a": "A method, or `people`",
    "agreement.b": "A method, `people` or `majority`. A method with `people` is the mean over "
    "single people; `people` with `majority` is the typical person, against the others' majority",
    "a": "The method ranked higher",
    "b": "The method ranked lower",
    "agreement.items": "Items with two ratings to compare",
    "respondents": "Respondents behind the figure; 0 for two methods",
    "agreement.kappa": "Fleiss' κ, in Gwet's form where items have unequal numbers of answers",
    "kappa": "Fleiss' κ with the majority",
    "alpha": "Krippendorff's nominal α",
    "alpha_ordinal": "Krippendorff's ordinal α; blank for means over people, and for categories",
    "raw_agreement": "The share of pairs of ratings that agree; blank for means over people",
    "ac1": "Gwet's AC1; blank for means over people",
    "kappa_band": "The word for κ, after Landis and Koch (1977); blank without an interval",
    "alpha_band": "Krippendorff's word for α: `tentative` from 0.667, `reliable` from 0.800",
    "samples": "The different samples that those items show",
    "sample": "A number shared by the items with the same values",
    "note": "What keeps the figures from being misread",
    "ties": "Items whose majority is tied, and went to the smaller answer",
    "undefined_because": "Why a coefficient or its interval is blank, or a verdict is withheld",
    "simulated": "Whether the respondents are simulated",
    "interval": "What the intervals allow for: `both` other samples and respondents, or `items`",
    "left_out": "Of a mean over people, those without a coefficient of their own",
    "in_sample": "Whether the method was made with some of these items in view",
    "rank": "By κ with the majority; blank if in-sample, or if no method is shown to beat chance",
    "ranking.method": "A method, or `people` for the typical person",
    "method": "A method",
    "ranking.majority": "κ with the majority",
    "single_people": "κ with one person, averaged over people",
    "others_majority": "κ with the majority of the others on one person's items, averaged",
    "lead_over_person": "`others_majority`, less the typical person's",
    "difference": "κ with the majority of `a`, less that of `b`",
    "verdict": "`separated` where the simultaneous interval leaves out 0 and `a` beats chance",
    "ranking.verdict": "`better` or `worse` than the typical person, by the simultaneous interval",
    "simultaneous_low": "The difference's lower limit, in an interval for all rows at once",
    "majority": "The commonest answer, on an item with 3 votes or more",
    "responses.answer": "The respondent's answer; blank if skipped",
    "answer": "The method's pick, at most the highest option",
    "items": "The number of items",
    "kind": "`fixed`, or `cross_validated`: each sample at the threshold best for the others",
    "threshold": "SC+'s threshold; in the last row, the one that fits all items best",
    "seed": "Of scikit-learn's KMeans, or `exact`",
    "items_changed": "Items whose pick differs from the exact one",
    "ks": "The picks, in the items' order",
    "factor": "What varies along the curve",
    "panel": "`all`, or the level of a second factor to which the row is confined",
    "level": "The factor's value; past 30 of them, the mean of some neighbours",
    "who": "`people`, or a method",
    "share": "`more_than_one` over `answers`",
    "more_than_one": "The answers, or the method's picks, above 1",
    "answers": "All answers at this level; a method gives one for each item",
    "fitted": "The share on the fitted curve; blank without a turning point",
    "point": "The level at which the fitted curve is one half",
    "distance": "The method's `point`, less people's",
    "direction": "Whether the share is `rising` or `falling` along the factor",
    "scale": "Whether the curve is fitted to the levels (`linear`) or their logarithms (`log`)",
    "turning_points.undefined_because": "Why the point, or a limit of its interval, is blank",
    "confidence.answers": "The counted answers that have both a count and a confidence",
    "mean_confidence": "Their mean confidence, from 1 to 4",
    "disagreement": "The share of pairs of them with different counts",
    "r": "Pearson's correlation of `disagreement` and `mean_confidence`, over items with 3 answers",
    "background.respondent": "A random label. The unfinished and the excluded are not listed",
    **{
        f"{table}.{title}": meaning
        for table in ("levels", "level_differences")
        for title, meaning in OF_LEVELS.items()
    },
    "respondents.level": "The level of the factor between respondents that this one met",
    "measure": "What is counted",
    "detail": "The page, check, group or reason",
    "count": "How many",
    "of": "Of how many",
    "item": "The item's name",
    "family": "The family that its values come from",
    "n": "The number of values",
    "bins": "The number of bins, if its chart has any",
    "tied": "Whether the majority is tied",
    "tags": "The item's tags, with `; ` between them",
    "pairs_agreeing": "The share of pairs of respondents with the same answer",
    "k": "The number of clusters",
    "centers": "The clusters' means; for a scatter plot, the x and then the y of each",
    "metrics.sc": "The mean silhouette",
    "metrics.ncd": "The normalised centroid distance",
    "metrics.ncdc": "K × NCD",
    "dip": "Hartigan's dip statistic",
    "dip_p": "Its p-value, which `sc_dip` reads. Rounding alone can make it small",
    "unrounded_dip_p": "The p-value with equal values spread over their rounding step",
    "value": "One value of the sample",
    "stimuli.y": "For a scatter item, the y of the point whose x is `value`",
    "respondent": "A random label",
    "finished": "Whether the respondent finished",
    "source": "`collected`, `imported` or `simulated`",
    "excluded": "The exclusion rules that apply: `failed_checks`, `inconsistent`, `too_fast`",
    "role": "`main`, `practice`, `check` or `repeat`; only `main` is analysed",
    "order": "The item's place in the respondent's sequence",
    "page": "Its page",
    "splits.position": "The mark, in the item's units; blank for an answer of one group",
    "splits.groups": "How many groups the respondent's marks on this item make",
    "wave": "The name of the import that the respondent came in",
    "pages_saved": "How many pages the respondent sent",
    "item_kind": "The items that the table is on: `column` for one-column charts, or `scatter`",
    **SPLIT_COLUMNS,
    "also_counted": "Who is counted beside the usual respondents: `unfinished`, `excluded` or both",
}
PARAMETER = (
    "A parameter that varies between items, or with _2 the second number in its list, and so on; "
    "blank where the family has none such"
)
BACKGROUND = (
    "The choice, for the question of this name in study.toml. A row is blank if fewer than five "
    "of its wave and level share it, or if it was blanked too so that the blank rows number five"
)
ENDINGS = {
    "low": "The lower limit of the 95% interval",
    "high": "The upper limit",
}


def codebook(results: Results, headers: Mapping[str, list[str]]) -> str:
    lines = [
        SCATTER_FOLDER if folder_of(results.options.kind) else FILES,
        *[BOTH_KINDS] * (results.options.kind == COLUMN),
        *[PREREGISTRATION] * bool(results.dataset.preregistered),
        *[SPLIT_FILES] * ("split_ranking" in headers),
        *["## Methods\n"] * bool(results.ks),
    ]
    for key, label in results.labels.items():
        method = results.registry.get(key)
        rule = method.rule if method else "Picks that the researchers supplied"
        lines.append(f"- `{key}`: {label}. {rule}.")
    methods = set(map(safe_value, results.ks))
    for table, titles in headers.items():
        lines += [f"\n## {table}.csv\n", f"{TABLES[table]}.\n"]
        if table == "ratings":
            titles = titles[:1]
        if table == "items":
            titles = [title for title in titles if title not in methods]
        own = dict.fromkeys(parameter_columns(results) if table == "items" else [], PARAMETER)
        lines += [f"- `{title}`: {own.get(title) or _meaning(table, title)}." for title in titles]
        if table == "ratings" or (table == "items" and methods):
            lines.append(
                f"- The others: {'each method’s K' if table == 'items' else 'the answers'}."
            )
    return "\n".join(lines) + "\n"


def _meaning(table: str, title: str) -> str:
    if table == "responses" and title in KINDS:
        return f"The answer to `{title}`: {KINDS[title].stored}"
    if table == "background" and title != "respondent":
        return BACKGROUND
    if level := re.fullmatch(r"confidence_(\d)", title):
        return f"How many of them have the confidence {level[1]}"
    table = table.removeprefix("sure_")
    if votes := re.fullmatch(r"votes_(\d+)", title):
        return f"How many answered {votes[1]}"
    return COLUMNS.get(f"{table}.{title}") or COLUMNS.get(title) or ENDINGS[title.split("_")[-1]]
