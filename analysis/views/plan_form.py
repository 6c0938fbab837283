"""The forms of the Plan tab."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from django.http import QueryDict

from analysis.planning.request import RANGES, USUAL_HALF_WIDTH, USUAL_RATE, PlanRequest
from analysis.study.picks.registries import label_on
from analysis.study.stored.items import method_keys
from generator.errors import InputError
from survey.models import Respondent, Study

BEST_TWO = "As preregistered, or the pilot’s best"


def _within(name: str) -> dict[str, Any]:
    return dict(zip(["min_value", "max_value"], RANGES[name], strict=True))


class WholeNumbers(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, max_length=200, **options)

    def clean(self, value: Any) -> list[int]:
        words = super().clean(value).replace(", ", " ").split()
        if not all(word.isdecimal() for word in words):
            raise forms.ValidationError("Give whole numbers with spaces between, such as 50 1000.")
        return list(map(int, words))


class PlanForm(forms.Form):
    half_width = forms.FloatField(
        label="Know people’s agreement to within ±",
        required=False,
        initial=USUAL_HALF_WIDTH,
        help_text="Agreement, κ, runs from 0 (chance) to 1. With ±0.1, a κ of 0.6 is reported as "
        "0.5 to 0.7.",
        **_within("half_width"),
    )
    power = forms.IntegerField(
        label="Chance to tell two methods apart, in %",
        required=False,
        min_value=1,
        max_value=99,
        help_text="Also called power; 80 is usual. Leave it empty if that is not your aim.",
    )
    hourly_rate = forms.FloatField(
        label="Pay for an hour",
        initial=USUAL_RATE,
        help_text="In any currency. With 0, the design with the fewest answers wins.",
        **_within("hourly_rate"),
    )
    first = forms.ChoiceField(label="First method", required=False)
    second = forms.ChoiceField(label="Second method", required=False)
    primary = forms.BooleanField(
        label="This is the primary comparison that I preregister",
        required=False,
        help_text="It is then judged alone, and needs fewer items.",
    )
    pilot = forms.ModelChoiceField(
        Study.objects.none(),
        label="Expect answers like those of",
        required=False,
        to_field_name="slug",
        empty_label="This study",
        help_text="The pilot. If this study has too few answers, simulated respondents stand in.",
    )
    items = WholeNumbers(label="Items", help_text="Such as 30 60 120.")
    respondents = WholeNumbers(label="Respondents")
    items_each = WholeNumbers(label="Items for each respondent")

    GOAL, PAIR = ("half_width", "power", "hourly_rate", "pilot"), ("first", "second", "primary")
    SIZES = ("items", "respondents", "items_each")

    def __init__(
        self, study: Study, visible: QuerySet[Study], sent: QueryDict | None, kind: str
    ) -> None:
        super().__init__(sent, label_suffix="")
        fields: dict[str, Any] = self.fields
        answered = Exists(Respondent.objects.filter(study=OuterRef("pk"), finished=True))
        fields["pilot"].queryset = visible.filter(answered).exclude(pk=study.pk).order_by("slug")
        fields["pilot"].label_from_instance = lambda each: (
            f"{each}{' (simulated)' * each.simulated}"
        )
        self.kind = kind
        self.methods = [(key, label_on(kind, key)) for key in method_keys(study, kind)]
        fields["first"].choices = fields["second"].choices = [("", BEST_TWO), *self.methods]

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        try:
            self.request = PlanRequest(
                kind=self.kind,
                power=given["power"] and given["power"] / 100,
                methods=[given[name] for name in self.PAIR[:2] if given[name]],
                **{
                    name: given[name]
                    for name in ("half_width", "primary", "hourly_rate", *self.SIZES)
                },
            )
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


class SizeForm(forms.Form):
    items = forms.IntegerField(**_within("items"))
    respondents = forms.IntegerField(**_within("respondents"))
    items_each = forms.IntegerField(**_within("items_each"))
