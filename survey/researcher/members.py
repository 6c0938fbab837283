"""Removing a member from a study."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from survey.models import Study
from survey.researcher.responses import confirmation


def remove_member_view(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    back = reverse("admin:manage", args=[study.slug])
    with transaction.atomic():
        members = study.locked().members
        if not (member := members.filter(pk=number).first()):  # removed already, as after Back
            return redirect(back)
        if member.is_active and not members.filter(is_active=True).exclude(pk=number).exists():
            messages.error(request, "A study needs a member. Add another one first.")
            return redirect(back)
        is_oneself = member == request.user
        if request.method == "POST":
            members.remove(member)
            done = f"You have left {study}." if is_oneself else f"Removed {member}."
            messages.success(request, done)
            return redirect("admin:index" if is_oneself else back)
    if is_oneself:
        consequence = "You will no longer see it. Only a member can add you again."
        return confirmation(request, study, f"Leave {study}?", consequence, "Leave study", back)
    consequence = "They will have no access to this study until a member adds them again."
    return confirmation(request, study, f"Remove {member}?", consequence, "Remove member", back)
