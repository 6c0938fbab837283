"""Who may see a study."""

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from generator.errors import InputError
from survey.models import Job, Study


def _active_members() -> QuerySet[User]:
    return User.objects.filter(studies=OuterRef("pk"), is_active=True)


def studies_of(user: User) -> QuerySet[Study]:
    """Returns the user's studies. A superuser also has those without an active member."""
    members = _active_members()
    own = Exists(members.filter(pk=user.pk))
    return Study.objects.filter(own | ~Exists(members) if user.is_superuser else own)


def studies_of_no_one_else(user: User) -> QuerySet[Study]:
    """Returns those of their studies that have no other active member."""
    return user.studies.filter(~Exists(_active_members().exclude(pk=user.pk)))


def jobs_of(user: User) -> QuerySet[Job]:
    """Returns the jobs of the user's studies, and those that will create one for them."""
    theirs = Q(study__in=studies_of(user)) | Q(study=None, owner=user)
    return Job.objects.filter(theirs).defer("arguments").order_by("pk")


def researcher_named(username: str) -> User:
    if not (user := User.objects.filter(username=username.strip()).first()):
        raise InputError(f"There is no active account {username!r}. A superuser can add one.")
    if not user.is_active:
        raise InputError(f"{user} is deactivated. A superuser can reactivate that account.")
    return user


def member_named(study: Study, username: str) -> User:
    """Returns a member, who may be deactivated."""
    if member := study.members.filter(username=username.strip()).first():
        return member
    raise InputError(f"{username!r} is not a member of {study}.")
