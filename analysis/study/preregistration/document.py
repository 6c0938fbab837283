"""The text of a preregistration, which answers AsPredicted's eight questions in their order."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from analysis.agreement.least_evidence import LEAST_SAMPLES, LEAST_VOTES
from analysis.study.item_kinds import COLUMN, SCATTER
from analysis.study.preregistration.record import (
    APPENDIX,
    Facts,
    Frozen,
    main_names,
    registered_kind,
    sha256,
)
from generator.charts import noun_for
from generator.errors import counted

COUNTED = {COLUMN: "modes", SCATTER: "clusters"}


def document(frozen: Frozen, options: Sequence[str], replaced: list[str]) -> str:
    """Returns the text. `replaced` has the hashes of the study's earlier documents."""
    parts = {
        "Do any data exist yet?": [_existing_answers(frozen)],
        "What is the question or hypothesis?": _question(frozen),
        "What is measured, and how?": _measure(frozen, options),
        "What do respondents see?": _design(frozen),
        "Which analysis answers the question?": _analysis(frozen),
        "Who is left out?": _exclusions(frozen),
        "How many will take part?": _sample_size(frozen),
        "What else is fixed?": _rest(frozen, replaced),
    }
    lines = [
        f"Preregistration: {frozen['words']['title']}",
        f"Made on {frozen['day']} (UTC) with modesurvey {frozen['modesurvey']}.",
    ]
    for number, (heading, sentences) in enumerate(parts.items(), 1):
        lines += [f"{number}. {heading}", " ".join(sentences)]
    return "\n\n".join(lines) + APPENDIX + json.dumps(frozen, indent=1, ensure_ascii=False) + "\n"


def real_respondents(facts: Facts) -> str:
    """Returns a clause on those who had answered by then, or nothing if no one had."""
    wording = {
        "answered": "had answered",
        "deleted": "had been imported and deleted again",
        "withdrawn": "had withdrawn",
    }
    people = facts["respondents"]
    return ", and ".join(
        f"{counted(people[key], 'respondent')} {did}" for key, did in wording.items() if people[key]
    )


def _existing_answers(facts: Facts) -> str:
    if clause := real_respondents(facts):
        return f"Yes. When this was made, {clause}, and the researchers could see the results."
    return "No. When this was made, no real answer had been collected in or imported to this study."


def compared(frozen: Frozen) -> tuple[str, str]:
    """Returns the names of the primary comparison's two sides."""
    first, *second = (frozen["methods"][key]["label"] for key in frozen["primary"])
    return first, second[0] if second else "the typical person"


def _noun(frozen: Frozen) -> str:
    names = main_names(frozen, registered_kind(frozen))
    return noun_for(frozen["items"][name].get("chart", "histogram") for name in names)


def _question(frozen: Frozen) -> Iterator[str]:
    yield (
        "Do {} and {} differ in how well they agree with the number of {} that people see in a {}?"
    ).format(*compared(frozen), COUNTED[registered_kind(frozen)], _noun(frozen))
    if hypothesis := frozen["hypothesis"]:
        yield f"The researchers’ hypothesis: {hypothesis}"


def _measure(frozen: Frozen, options: Sequence[str]) -> Iterator[str]:
    labels = ", ".join(f"“{label}”" for label in options)
    asked = [kind.strip().lower() for kind in frozen["settings"].get("ask", ["count"])]
    if "splits" in asked:
        yield "Respondents mark on the picture where one group ends and the next begins."
    if "count" in asked:
        yield f"Respondents answer “{frozen['words']['question']}” with one of {labels}."
    else:
        yield f"Their answer is the number of groups that they mark, up to {len(options)}."
    groups = COUNTED[registered_kind(frozen)]
    yield f"A method’s number of {groups} counts as at most {len(options)}."
    if frozen["primary"][1:]:
        yield "The measure is Fleiss’ κ between a method and each item’s majority answer."
    else:
        yield (
            "The measure is Fleiss’ κ with the majority of the other respondents, averaged over "
            "respondents: of each one’s own answers for the typical person, and of the method’s "
            "on the same items."
        )
    yield f"A majority needs {LEAST_VOTES} votes, and a tie goes to the smaller answer."


def _design(frozen: Frozen) -> Iterator[str]:
    settings, roles = frozen["settings"], Counter(each["role"] for each in frozen["items"].values())
    subset = settings["items_per_respondent"]
    count = len(main_names(frozen, registered_kind(frozen)))
    yield f"The study has {counted(count, _noun(frozen))} to analyse."
    if others := roles["main"] - count:
        yield f"Beside them, it shows {counted(others, 'item')} of another kind, analysed apart."
    between, once = settings.get("between", ""), settings.get("each_sample_once", False)
    if between:
        yield (
            f"The factor {between} is between respondents: each is given the level with the "
            "fewest who have finished or are under way, and sees no main item of another. The "
            "primary comparison is over all levels together."
        )
    if once:
        yield "Of items with the same values, each respondent is given one."
    every = "all that they are given" if between or once else "all of them"
    yield (
        f"Each respondent sees {f'a balanced subset of {subset}' if subset else every}, up to "
        f"{settings['items_per_page']} on a page, in {settings['order']} order, and "
        f"{'may' if settings['allow_skip'] else 'cannot'} skip them."
    )
    extras = {
        "practice item": roles["practice"],
        "attention check": roles["check"],
        "repeated item": settings["repeats"],
    }
    if met := ", ".join(counted(count, kind) for kind, count in extras.items() if count):
        who = "The levels together have" if between else "They also meet"
        yield f"{who} these, which are not analysed: {met}."
    if "confidence" in settings.get("ask", ()):
        yield "They also rate their confidence in each answer; the primary comparison ignores it."
    if background := settings.get("background"):
        yield (
            "A last page asks about the respondent, for exploratory subgroups: "
            f"{', '.join(background)}. Each question may be declined."
        )
    digests = "".join(each["values"] + each["picture"] for each in frozen["items"].values())
    yield f"The items’ values and pictures have the digest {sha256(digests)}."


def _analysis(frozen: Frozen) -> Iterator[str]:
    yield (
        "The one primary comparison is the κ of {} less that of {}. Its 95% interval is two-sided, "
        "paired and not adjusted. It comes from a jackknife over samples and respondents, in which "
        "items with the same values are one sample."
    ).format(*compared(frozen))
    chance = ", and the higher one agrees better than chance" if frozen["primary"][1:] else ""
    yield (
        f"The two differ if that interval leaves out 0{chance}. A verdict needs {LEAST_SAMPLES} "
        "samples with a majority, and majorities that are not all the same."
    )
    for method in (frozen["methods"][key] for key in frozen["primary"]):
        if method["in_sample"]:
            yield (
                f"{method['label']} was made with some of these items in view, so a lead of it "
                "gets no verdict."
            )
    yield "Every other result is exploratory."


def _exclusions(frozen: Frozen) -> Iterator[str]:
    yield "Respondents who do not finish are left out."
    if rules := frozen["exclusion_rules"]:
        yield f"So is a respondent who {', or '.join(rules)}."
    else:
        yield "No rule excludes anyone else."


def _sample_size(frozen: Frozen) -> Iterator[str]:
    quota, last_day = frozen["settings"]["quota"], frozen["settings"]["last_day"]
    yield f"{frozen['sample_size']:,} respondents who finish and are not excluded."
    if quota == frozen["sample_size"]:
        yield "The study closes by itself at that number; those under way may still finish."
    else:
        yield "The researchers close the study at that number."
    if last_day:
        yield f"No one can start after {last_day}."


def _rest(frozen: Frozen, replaced: list[str]) -> Iterator[str]:
    methods = ", ".join(
        f"{each['label']} (version {each['version']})"
        if "version" in each
        else f"{each['label']} (the researchers’ own picks)"
        for each in frozen["methods"].values()
    )
    yield f"The methods are {methods}."
    yield "The appendix has every setting, word and item. The report will list each departure."
    if replaced:
        yield f"Before any real answer, this replaced the SHA-256 {', and '.join(replaced)}."
