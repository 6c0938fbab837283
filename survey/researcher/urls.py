"""The researcher's pages of this app. modesurvey.site puts them behind the login and the team."""

from collections.abc import Callable

from django.http.response import HttpResponseBase

from survey.researcher import (
    accounts,
    design,
    entries,
    ethics,
    imports,
    job_pages,
    manage,
    members,
    new_study,
    preview,
    question_pages,
    settings_and_words,
    share,
    simulated,
    state,
)

# A page's route, its view and its name.
Route = tuple[str, Callable[..., HttpResponseBase], str]

PAGES: list[Route] = [
    ("new/", new_study.new_study_view, "new_study"),
    ("jobs/<int:number>/", job_pages.job_view, "job"),
    ("password_change/", accounts.password_change_view, "password_change"),
    ("auth/user/", accounts.accounts_view, "accounts"),
    ("auth/user/add/", accounts.new_account_view, "new_account"),
    ("auth/user/<int:number>/change/", accounts.account_view, "account"),
    ("auth/user/<int:number>/password/", accounts.account_password_view, "account_password"),
    ("auth/user/<int:number>/<slug:key>/", accounts.change_account_view, "change_account"),
]
# These are below a study's address, and their views get that study.
STUDY_PAGES: list[Route] = [
    ("design/", design.design_view, "design"),
    ("design/study.toml", design.study_file_view, "study_file"),
    ("design/settings/", settings_and_words.settings_view, "settings"),
    ("design/words/", settings_and_words.words_view, "words"),
    ("design/questions/", question_pages.questions_view, "questions"),
    ("design/questions/add/", question_pages.background_view, "background"),
    ("design/questions/<int:number>/", question_pages.background_view, "background"),
    (
        "design/questions/<int:number>/remove/",
        question_pages.remove_background_view,
        "remove_background",
    ),
    ("design/add/<slug:family>/", entries.entry_view, "entry"),
    ("design/<int:number>/", entries.entry_view, "entry"),
    ("design/<int:number>/arrange/", entries.arrange_view, "arrange"),
    ("design/<int:number>/remove/", entries.remove_entry_view, "remove_entry"),
    ("preview/", preview.preview_view, "preview"),
    ("preview/<slug:step>/", preview.preview_view, "preview"),
    ("preview/pictures/<slug:digest>.svg", preview.picture_view, "picture"),
    ("ethics/", ethics.ethics_view, "ethics"),
    ("import/", imports.import_view, "import"),
    ("import/<int:number>/delete/", imports.delete_import_view, "delete_import"),
    ("manage/", manage.manage_view, "manage"),
    ("delete/", manage.delete_study_view, "delete_study"),
    ("members/<int:number>/remove/", members.remove_member_view, "remove_member"),
    ("change/", state.change_study_view, "change_study"),
    ("simulated/add/", simulated.add_simulated_view, "add_simulated"),
    ("simulated/remove/", simulated.remove_simulated_view, "remove_simulated"),
    ("share/", share.share_view, "share"),
]
