from django.contrib import admin
from django.contrib.auth import admin as _registers_accounts  # noqa: F401
from django.contrib.auth.models import Group

# Every staff account is a researcher, so groups would have nothing to decide.
admin.site.unregister(Group)
