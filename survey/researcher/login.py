"""Slowing the guessing of passwords, by account and without anyone's address."""

import math
from datetime import timedelta
from typing import Any

from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from survey.models import FailedLogins

FREE_TRIES = 5
FIRST_WAIT, LONGEST_WAIT = 30, 15 * 60  # seconds; it doubles with each further failure
KEPT = timedelta(days=1)


class ThrottledLoginForm(AdminAuthenticationForm):
    def clean(self) -> dict[str, Any]:
        if self.errors:  # no password will be checked
            return self.cleaned_data
        username = self.cleaned_data["username"]
        # With the password's hash, so that `changepassword` ends a wait.
        current = User.objects.filter(username=username).values_list("password", flat=True).first()
        account = salted_hmac("login", f"{username} {current}", algorithm="sha256").hexdigest()
        _count_try(account)
        cleaned = super().clean()
        FailedLogins.objects.filter(account=account).delete()
        return cleaned


@transaction.atomic
def _count_try(account: str) -> None:
    """Counts a try before its password is checked, so that tries made at once all count."""
    now = timezone.now()
    FailedLogins.objects.filter(last__lt=now - KEPT).delete()
    rows = FailedLogins.objects.select_for_update()
    failed = rows.get_or_create(account=account, defaults={"last": now})[0]
    if failed.count >= FREE_TRIES:
        wait = min(FIRST_WAIT * 2 ** (failed.count - FREE_TRIES), LONGEST_WAIT)
        if (left := wait - (now - failed.last).total_seconds()) > 0:
            raise ValidationError(
                f"Too many failed logins. Try again in {math.ceil(left)} seconds."
            )
    failed.count, failed.last = failed.count + 1, now
    failed.save()
