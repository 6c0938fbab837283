"""Whether the labels of a study's options read as the counts 1, 2, …, in whatever language."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

from unicode_rbnf import RbnfEngine

# As in "2. normal" or "2 = normal", where the number only names the option's place.
NUMBERING = re.compile(r"^\(?\d+\s*[.):=–—-]\s*(?=[^\W\d])")
# Words for an open end. CLDR has none, so only some languages are here.
MORE = """
more many several multiple multimodal  mehr mehrere viele  plus plusieurs davantage beaucoup
más varios varias muchos muchas  mais muitos muitas  più molti molte diversi  meer meerdere veel
mer mere fler flere flera mange många  enemmän useita useampi  więcej wiele kilka  více viac više
več több  multe  fazla çok  lebih banyak  nhiều  больше более много несколько більше багато повече
περισσότερα περισσότερες πολλά  أكثر  بیشتر  יותר  अधिक ज़्यादा  多 以上 มากกว่า  이상 여러
"""
OF_MODES = {1: {"single", "unimodal"}, 2: {"bimodal"}, 3: {"trimodal"}}
# Thai, Lao, Burmese, Khmer, Chinese and Japanese put no space around a number.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]")


def read_as_counts(labels: Sequence[str], language: str) -> bool:
    """Tells whether most labels, the last among them, name their own number.

    In a language without known number words, nothing speaks against counts, so they pass.
    """
    texts = [_plain(NUMBERING.sub("", label)) for label in labels]
    known, own = RbnfEngine.get_supported_languages(), language.split("-")[0].lower()
    if own not in known:
        return True
    # A study may have translated its labels without naming its language.
    return any(_count_up(texts, each) for each in [own, *known])


def _count_up(texts: list[str], language: str) -> bool:
    *earlier, last = (_names(text, number, language) for number, text in enumerate(texts, 1))
    ends_well = last or _holds(texts[-1], _plain(MORE).split())
    return ends_well and 2 * (sum(earlier) + 1) > len(texts)


def _names(text: str, number: int, language: str) -> bool:
    if digits := re.search(r"\d+", text):
        return int(digits[0]) == number
    return _holds(text, _words(number, language))


def _holds(text: str, words: Iterable[str]) -> bool:
    return any(
        word in text if UNSPACED.match(word) else f" {word} " in f" {text} " for word in words
    )


@cache
def _words(number: int, language: str) -> set[str]:
    """Returns the number's forms in each gender and case, from Unicode's CLDR."""
    forms = _engine(language).format_number(number).text_by_ruleset.values()
    return set(map(_plain, forms)) | OF_MODES.get(number, set())


@cache
def _engine(language: str) -> RbnfEngine:
    return RbnfEngine.for_language(language)


def _plain(text: str) -> str:
    """Returns its letters and digits in lower case, without accents, and spaces for the rest."""
    signs = unicodedata.normalize("NFKD", text.casefold())
    unmarked = "".join(sign for sign in signs if unicodedata.category(sign)[0] != "M")
    return re.sub(r"[\W_]+", " ", unmarked)
