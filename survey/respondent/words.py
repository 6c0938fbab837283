"""Every word that a respondent sees, in English. A study can replace each one."""

import re
from collections.abc import Mapping

from survey.questions.registry import KINDS
from survey.respondent.word_entry import BACKGROUND, FIRST_PAGE, ITEMS, Word

# Such as {minutes}, or with plural forms {minutes|# minute|# minutes}.
PLACEHOLDER = re.compile(r"\{(\w+)(?:\|[^{}]*)?\}")


def _of_questions(place: str) -> dict[str, Word]:
    return {
        key: word._replace(needs=kind.key)
        for kind in KINDS.values()
        for key, word in kind.words.items()
        if word.place == place
    }


WORDS_BY_PLACE = {
    FIRST_PAGE: {
        "instructions": Word(
            "You will see {items|# histogram|# histograms}. For each, say how many clusters, or "
            "modes, you see. It takes about {minutes|# minute|# minutes}.\n\n"
            "A histogram shows how often values occur: the taller a bar, the more values fall "
            "there. There are no right or wrong answers. We compare people’s impressions with "
            "those of algorithms."
        ),
        "may_skip": Word("You may skip any histogram.", "allow_skip"),
        "stored": Word("What is stored"),
        "stored_answers": Word(
            "Your answers and their date, under a random label. "
            "Each page is saved as you go, even if you stop early."
        ),
        "stored_order": Word("Which histograms you saw, and in which order.", "varies"),
        "stored_seconds": Word("How many seconds you spend on each page.", "record_seconds"),
        **_of_questions(FIRST_PAGE),
        "stored_nothing_else": Word("No name, network address, browser details or time of day."),
        "stored_cookies": Word(
            "Two cookies in your browser, for a year: one protects the form, "
            "and one keeps your place."
        ),
        "consent_heading": Word("Consent", "consent"),
        "consent_agree": Word("I have read this and agree to take part.", "consent"),
        "consent_needed": Word("To take part, tick this box. If not, close this page.", "consent"),
        "start": Word("Start"),
    },
    ITEMS: {
        "page": Word("Page {page} of {pages}"),
        "practice": Word("Practice: these answers do not count.", "has_practice"),
        "picture": Word("Histogram {number} of {items}"),
        **_of_questions(ITEMS),
        "skip": Word("Skip this one", "allow_skip"),
        "next": Word("Next"),
        "finish": Word("Finish"),
        "back": Word("Back to page {page}"),
    },
    BACKGROUND: _of_questions(BACKGROUND),
    "The last page": {
        "thanks": Word("Thank you"),
        "finished": Word(
            "Your answers are saved, and you have finished the study. "
            "Answers can no longer be changed."
        ),
        "completion_code": Word("Your completion code", "has_panel_code"),
        "return_link": Word("Return to the panel", "has_panel_link"),
        "withdrawal_code": Word("Your withdrawal code"),
        "withdrawal_advice": Word(
            "Keep this code and the address below. With them you can delete your answers later, "
            "from any device, without saying who you are."
        ),
        "next_person": Word("Start as a new person", "shared_device"),
        "next_person_advice": Word(
            "You have not finished, and cannot go on afterwards. The pages that you have sent "
            "stay stored.",
            "shared_device",
            stand_in="stored_answers",
        ),
    },
    "Withdrawing": {
        "withdraw": Word("Withdraw your answers"),
        "withdraw_advice": Word("This deletes all of your answers. It cannot be undone."),
        "withdraw_button": Word("Delete my answers"),
        "withdraw_unknown": Word(
            "No answers have this code. Check it; they may also be deleted already."
        ),
        "withdrawn": Word("Your answers are deleted."),
        "to_study": Word("Back to the study", stand_in="next"),
    },
    "When something is wrong": {
        "not_saved": Word("This page is not saved yet"),
        "needs_answer": Word("Histogram {number} needs an answer"),
        "choose": Word("Choose an answer."),
        "expired": Word("The form had expired. Your choices are kept: please send them again."),
        "no_cookie": Word(
            "The form has expired, or its cookie is blocked. Allow cookies for this site, go "
            "back, reload the page and send it again. Your earlier pages are safe."
        ),
        "unavailable": Word(
            "The server could not store it just now. Your choices are kept: please wait a moment, "
            "and send them again."
        ),
        "send_again": Word("Send again"),
        "failed": Word("Something went wrong"),
        "failed_advice": Word(
            "If you were sending a page, it may not be saved. Reload in a moment to send it "
            "again. Your earlier pages are safe."
        ),
        "too_late": Word(
            "Your last change came after you had finished, and was not saved.",
            stand_in="not_saved",
        ),
        "changed": Word(
            "The study has changed since you started. Please start again.", stand_in="failed"
        ),
        "not_found": Word("There is no page at this address", stand_in="failed"),
        "refused": Word("This could not be sent, and was not saved", stand_in="failed"),
        "not_open": Word("This study is not open"),
        "not_started": Word("It has not started yet. Please come back later."),
        "closed": Word("It has closed. Thank you for your interest."),
        "simulated": Word("It holds simulated respondents, and takes no real answers."),
    },
}
WORDS = {key: word for words in WORDS_BY_PLACE.values() for key, word in words.items()}


def option_labels(highest: int = 4) -> list[str]:
    return ["1 (or none)", *map(str, range(2, highest)), f"{highest} or more"]


def is_own(own: Mapping[str, str], key: str) -> bool:
    return own.get(key, WORDS[key].text) != WORDS[key].text


def say(own: Mapping[str, str], key: str, **numbers: int | tuple[int, int]) -> str:
    """Returns a study's `own` word, or else the English one, with its numbers or ranges."""

    def fill(found: re.Match[str]) -> str:
        name, *forms = found[0][1:-1].split("|")
        if name not in numbers:
            return found[0]
        number = numbers[name]
        low, high = number if isinstance(number, tuple) else (number, number)
        # The forms are for 1, 2, …, and the last is for all other numbers too.
        form = forms[min(high, len(forms)) - 1] if forms else "#"
        return form.replace("#", str(high) if low == high else f"{low}–{high}")

    return PLACEHOLDER.sub(fill, own.get(key, WORDS[key].text))
