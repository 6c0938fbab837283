"""The Questions page of a design, and the pages of its background questions."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from generator.errors import InputError, counted
from survey.design.asking import MAX_BACKGROUND, Asking, BackgroundQuestion
from survey.design.validation import Content
from survey.models import Study
from survey.questions.registry import KINDS
from survey.researcher.editor import Editor
from survey.researcher.merging_form import MergingForm, fingerprint
from survey.researcher.responses import confirmation
from survey.researcher.schema_form import schemas_of

GONE = (
    "That question has been changed or removed since the page was opened. Nothing more was changed."
)
FULL = f"A study can have {MAX_BACKGROUND} background questions. Remove one first."


def questions_view(request: HttpRequest, study: Study) -> HttpResponseBase:
    editor = Editor(request, study)
    asked = Asking(ask=editor.content.get("ask", Asking().ask)).ask
    kinds = {key: kind for key, kind in KINDS.items() if kind.is_about_items}
    schemas, groups = {key: {"type": "boolean"} for key in kinds}, {"About each item": kinds}
    form = MergingForm(
        editor.sent, schemas, groups, dict.fromkeys(asked, True), lambda key: editor.frozen
    )
    for key, kind in kinds.items():
        form[key].label = kind.description
    if form.is_valid():
        ticked = [key for key in kinds if form.cleaned_data[key]]
        try:
            if not any(kinds[key].gives_count for key in ticked):
                needed = (f"“{kind.description}”" for kind in kinds.values() if kind.gives_count)
                raise InputError(f"Results need a count. Tick {' or '.join(needed)}.")
            content = editor.content | ({"ask": ticked} if form.edited else {})
            return editor.save(content, "The questions are saved.", "questions")
        except InputError as error:
            form.show(error)
    background = [(each, fingerprint(each)) for each in _background(editor)]
    return editor.page(
        "questions",
        "Questions",
        form=form,
        background=background,
        most=MAX_BACKGROUND,
        has_own_instructions="instructions" in editor.content,
    )


def background_view(
    request: HttpRequest, study: Study, number: int | None = None
) -> HttpResponseBase:
    """Adds or edits one. Its form names it, since another may have taken its number by now."""
    editor = Editor(request, study)
    questions = _background(editor)
    names = [each["name"].strip() for each in questions]
    if editor.sent is not None:
        known_as = editor.sent.get("known_as", "")
    elif number is None or 1 <= number <= len(names):
        known_as = names[number - 1] if number else ""
    else:
        return redirect("admin:questions", study.slug)  # Back, after removing it
    index = names.index(known_as) if known_as in names else len(names)
    stored = questions[index] if known_as in names else {}
    no_room = "" if stored else editor.frozen or FULL * (len(names) >= MAX_BACKGROUND)
    if no_room and editor.sent is None:
        return _refused(editor, no_room)
    schemas = schemas_of(BackgroundQuestion)
    form = MergingForm(
        editor.sent,
        schemas,
        {"A question about the respondent": ["question", "choices", "name"]},
        stored,
        lambda key: editor.frozen if stored and key != "question" else "",
        is_new=not stored,
    )
    if form.is_valid():
        try:
            if no_room:
                raise InputError(no_room)
            if known_as and not stored:
                raise InputError(
                    "This question was renamed or removed elsewhere meanwhile. "
                    "Save again to add it anew."
                )
            edited = form.applied_to(stored)
            changed = [*questions[:index], edited, *questions[index + 1 :]]
            return _save(editor, changed, f"The question {edited.get('name')} is saved.")
        except InputError as error:
            form.show(error, f"background {index + 1}")
    title = f"Edit {known_as}" if stored else "Add a background question"
    return editor.page("background", title, form=form, known_as=known_as if stored else "")


def remove_background_view(request: HttpRequest, study: Study, number: int) -> HttpResponseBase:
    editor = Editor(request, study)
    questions = _background(editor)
    kept = [each for each in questions if fingerprint(each) != request.GET.get("question")]
    if kept == questions and editor.sent is None:  # Back, after removing it
        return redirect("admin:questions", study.slug)
    if kept == questions or editor.frozen:
        return _refused(editor, editor.frozen or GONE)
    [name] = [each["name"] for each in questions if each not in kept]
    if editor.sent is not None:
        try:
            return _save(editor, kept, f"The question {name} is removed.")
        except InputError as error:
            return _refused(editor, str(error))
    consequence = "This takes the question and its choices out of the design, and cannot be undone."
    if editor.under_way:
        waiting = counted(editor.under_way, "respondent")
        consequence += f" {waiting} on the first page will have to start again."
    back = reverse("admin:questions", args=[study.slug])
    return confirmation(request, study, f"Remove {name}?", consequence, "Remove", back)


def _background(editor: Editor) -> list[Content]:
    return list(editor.content.get("background", []))


def _save(editor: Editor, questions: list[Content], done: str) -> HttpResponseBase:
    content = editor.content | {"background": questions}
    if not questions:
        del content["background"]
    return editor.save(content, done, "questions")


def _refused(editor: Editor, reason: str) -> HttpResponse:
    messages.error(editor.request, reason)
    return redirect("admin:questions", editor.study.slug)
