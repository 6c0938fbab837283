import re

from django import template
from django.template.defaultfilters import urlize
from django.utils.safestring import SafeString, mark_safe

from survey.respondent import words

# How many letters fit a narrow phone side by side, and how many a label's frame takes.
LETTERS_ACROSS, FRAME = 32, 2

register = template.Library()


@register.simple_tag(takes_context=True)
def say(context: template.Context, key: str, **numbers: int) -> str:
    """Returns the study's wording, or the English on an error page that knows no study."""
    if not (study := context.get("study")):
        return words.say({}, key, **numbers)
    return str(study.say(key, context.get("shown", 0), **numbers))


@register.filter
def linked(text: str) -> SafeString:
    """Returns the text with its addresses as links, which read left to right in any language."""
    # urlize would take other scripts' punctuation for a part of the address.
    parts = (urlize(part, autoescape=True) for part in re.split("([،؛؟。，])", text))
    return mark_safe("".join(parts).replace("<a ", '<a dir="ltr" '))


@register.filter
def across(labels: list[str]) -> int:
    """Returns how many options stand in a row: one, where more would break a word."""
    usual = {6: 3, 7: 4, 8: 4, 9: 3, 10: 5}.get(len(labels), len(labels))
    longest = max(len(word) for label in labels for word in label.split())
    return usual if usual * (longest + FRAME) <= LETTERS_ACROSS else 1
