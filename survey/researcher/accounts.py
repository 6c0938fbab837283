"""The Accounts pages, for superusers, and everyone's change of their own password."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from generator.errors import InputError
from survey.researcher import account_forms
from survey.researcher.account_changes import CHANGES
from survey.researcher.responses import page, researcher

View = Callable[..., HttpResponse]


def _for_superusers(view: View) -> View:
    """Gives a view the account in the place of its number."""

    @wraps(view)
    def guarded(request: HttpRequest, number: int | None = None, **arguments: Any) -> HttpResponse:
        if not researcher(request).is_superuser:
            refusal = page(request, "researcher/accounts", "Accounts")
            refusal.status_code = 403
            return refusal
        if number is None:
            return view(request, **arguments)
        if account := User.objects.filter(pk=number).first():
            return view(request, account, **arguments)
        messages.info(request, "That account no longer exists.")
        return redirect("admin:accounts")

    return guarded


def _sent(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def _form_page(
    request: HttpRequest, title: str, button: str, back: str, **context: Any
) -> HttpResponse:
    return page(request, "researcher/account_form", title, button=button, back=back, **context)


@_for_superusers
def accounts_view(request: HttpRequest) -> HttpResponse:
    accounts = User.objects.order_by("-is_active", "username")
    return page(request, "researcher/accounts", "Accounts", accounts=accounts)


@_for_superusers
def new_account_view(request: HttpRequest) -> HttpResponse:
    form = account_forms.NewAccountForm(_sent(request), instance=User(is_staff=True))
    if form.is_valid():
        account = form.save()
        messages.success(request, f"Added {account}. A study’s members can add them on Manage.")
        return redirect("admin:account", account.pk)
    return _form_page(request, "New account", "Add account", reverse("admin:accounts"), form=form)


@_for_superusers
def account_view(request: HttpRequest, account: User) -> HttpResponse:
    username = account.username  # the form writes a refused one into the account too
    form = account_forms.UsernameForm(_sent(request), instance=account)
    if form.is_valid():
        account.save(update_fields=["username"])
        messages.success(request, f"The username is {account}.")
        return redirect("admin:account", account.pk)
    changes = {key: change for key, change in CHANGES.items() if change.applies(account)}
    return page(
        request, "researcher/account", username, account=account, form=form, changes=changes
    )


@_for_superusers
def account_password_view(request: HttpRequest, account: User) -> HttpResponse:
    if account == request.user:
        return redirect("admin:password_change")
    form = account_forms.SetPasswordForm(account, _sent(request))
    back = reverse("admin:account", args=[account.pk])
    if form.is_valid():
        form.save()
        messages.success(request, f"The password is set, and {account} is logged out everywhere.")
        return redirect(back)
    return _form_page(request, f"A new password for {account}", "Set password", back, form=form)


@_for_superusers
def change_account_view(request: HttpRequest, account: User, key: str) -> HttpResponse:
    if not (change := CHANGES.get(key)):
        raise Http404
    back = reverse("admin:account", args=[account.pk])
    if not change.applies(account):  # done already, as after Back
        return redirect(back)
    try:
        if request.method == "POST":
            change.apply(account)
            messages.success(request, change.done.format(account))
            return redirect("admin:index" if account == request.user else "admin:accounts")
        change.check(account)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(back)
    consequence = "This is your own account. " * (account == request.user)
    consequence += change.consequence(account)
    question = change.question.format(account)
    return _form_page(request, question, change.button, back, consequence=consequence)


def password_change_view(request: HttpRequest) -> HttpResponse:
    form = account_forms.OwnPasswordForm(researcher(request), _sent(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed. Other browsers are logged out.")
        return redirect("admin:index")
    back = reverse("admin:index")
    return _form_page(request, "Change your password", "Change password", back, form=form)
