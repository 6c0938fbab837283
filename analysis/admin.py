"""Django's own pages for accounts are left out; survey.researcher.accounts takes their place."""

import django.contrib.auth.admin  # noqa: F401  (it registers them)
from django.contrib import admin
from django.contrib.auth.models import Group, User

admin.site.unregister([Group, User])
