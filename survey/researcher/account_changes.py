"""What a superuser can do to an account, and what they are told beforehand."""

from collections.abc import Callable
from dataclasses import dataclass

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet

from generator.errors import InputError, listed
from survey.teams import studies_of_no_one_else


@dataclass(frozen=True)
class AccountChange:
    button: str
    question: str
    done: str
    """Both texts have a place for the username. It is not first, where it would be capitalised."""
    applies: Callable[[User], bool]
    consequence: Callable[[User], str]
    make: Callable[[User], object]
    ends_a_superuser: bool = False

    def check(self, account: User) -> None:
        if self.ends_a_superuser and list(_superusers()) == [account]:
            raise InputError(
                f"The only active superuser is {account}, and someone must be able to manage "
                "the accounts. Make another account a superuser first."
            )

    @transaction.atomic
    def apply(self, account: User) -> None:
        list(_superusers().select_for_update())  # or two could each count on the other
        self.check(account)
        self.make(account)


def _superusers() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_active=True, is_staff=True).order_by("pk")


def _setting(**flags: bool) -> Callable[[User], object]:
    return lambda account: User.objects.filter(pk=account.pk).update(**flags)


def _studies(count: int) -> str:
    return "1 study" if count == 1 else f"{count} studies"


def _left_to_superusers(account: User) -> str:
    # Only a number: until it is done, the superuser may not see these studies.
    if not account.is_active or not (count := studies_of_no_one_else(account).count()):
        return ""
    return (
        f" {account} is the only active member of {_studies(count)}, which every superuser will "
        "then see, with the answers. To avoid that, have another member added first."
    )


def _what_returns(account: User) -> str:
    kept = studies_of_no_one_else(account).order_by("slug").values_list("slug", flat=True)
    text = f"{account} can log in again with the same password"
    text += ", as a superuser." if account.is_superuser else "."
    if kept:
        text += f" They get back {_studies(len(kept))} that superusers now see: {listed(kept)}."
    if lost := account.studies.count() - len(kept):
        text += f" They leave {_studies(lost)} with active members, who can add them again."
    return text


def _reactivate(account: User) -> None:
    """Reactivates the account, which leaves the teams that went on without it."""
    account.studies.set(list(studies_of_no_one_else(account)))
    _setting(is_active=True)(account)
    for session in Session.objects.all():  # or a browser of long ago would be logged in again
        if session.get_decoded().get(SESSION_KEY) == str(account.pk):
            session.delete()


CHANGES = {
    "promote": AccountChange(
        "Make superuser",
        "Make {} a superuser?",
        "The account {} is a superuser.",
        lambda account: account.is_active and not account.is_superuser,
        lambda account: (
            f"{account} can then add and delete accounts, set anyone’s password, and see every "
            "study that has no active member."
        ),
        _setting(is_superuser=True),
    ),
    "demote": AccountChange(
        "Drop superuser status",
        "Drop the superuser status of {}?",
        "The account {} is no longer a superuser.",
        lambda account: account.is_superuser,
        lambda account: (
            f"{account} can then no longer manage accounts, and sees only the studies of which "
            "they are a member."
        ),
        _setting(is_superuser=False),
        ends_a_superuser=True,
    ),
    "deactivate": AccountChange(
        "Deactivate",
        "Deactivate {}?",
        "The account {} is deactivated.",
        lambda account: account.is_active,
        lambda account: (
            f"{account} will be logged out and unable to log in. No study or answer is deleted."
            + _left_to_superusers(account)
        ),
        _setting(is_active=False),
        ends_a_superuser=True,
    ),
    "reactivate": AccountChange(
        "Reactivate",
        "Reactivate {}?",
        "The account {} is active again.",
        lambda account: not account.is_active,
        _what_returns,
        _reactivate,
    ),
    "delete": AccountChange(
        "Delete account",
        "Delete the account {}?",
        "The account {} is deleted.",
        lambda account: True,
        lambda account: (
            "This cannot be undone. No study or answer is deleted." + _left_to_superusers(account)
        ),
        lambda account: User.objects.filter(pk=account.pk).delete(),
        ends_a_superuser=True,
    ),
}
