"""Django's forms for accounts, in this product's words."""

from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.contrib.auth.models import User

USERNAME_HINT = "Letters, digits and @ . + - _, without spaces."
PASSWORD_HINT = "At least 8 characters. Not only digits, and not a common password."
TAKEN = "An account with that username exists already."


class InOurWords(forms.BaseForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        for name, field in self.fields.items():
            if name == "username":
                field.help_text = USERNAME_HINT
            elif name.endswith("password1"):
                field.help_text = PASSWORD_HINT
            elif name.endswith("password2"):
                field.label, field.help_text = "The same password again", ""


class UsernameForm(InOurWords, forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": auth.UsernameField}

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=username).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(TAKEN)
        return username


class NewAccountForm(UsernameForm, auth.BaseUserCreationForm):  # type: ignore[type-arg]
    pass


class SetPasswordForm(InOurWords, auth.SetPasswordForm):  # type: ignore[type-arg]
    pass


class OwnPasswordForm(InOurWords, auth.PasswordChangeForm):
    pass
