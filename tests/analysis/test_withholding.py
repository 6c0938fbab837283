"""The replication package holds no code or link with which someone could claim a payment."""

import io
import tomllib
import zipfile

import pytest
from django.utils import timezone

from analysis.study.report import package
from analysis.study.report.withholding import Withheld
from survey.design.validation import check
from survey.models import Study
from tests.support import form_of, package_from, take_part

STUDY = "/admin/studies/small/"
PAID = """
title = "Peaks (PAY111)"
instructions = "Afterwards enter pay111, or go to panel.example/done?cc=PAY222."
question = "How many? 代码PAY111です"
consent = "If you fail a check, use PAY333 at https://panel.example/PAY444"
completion_code = "PAY111"
return_url = "https://panel.example/done?cc=PAY222"
excluded_code = "PAY333"
excluded_url = "https://panel.example/PAY444"
words = { thanks = "Thanks: PAY222", completion_code = "Your code" }
[[items]]
name = "a"
family = "exponential"
n = 30
question = "Remember PAY111"
source = "Asked with PAY111"
grid = { seed = [1, 2] }
"""


def test_no_file_holds_a_code_and_the_study_can_be_made_again(
    make_study, client, admin_client, monkeypatch
):
    monkeypatch.setattr(package, "FIGURES", {})  # slow, and they show no text of the design
    make_study(text=PAID)
    take_part(client, consent="yes")
    form = form_of(admin_client.get(path := STUDY + "design/settings/"))
    admin_client.post(path, form | {"completion_code": "PAY555", "title": "Modes (PAY555)"})

    archive = zipfile.ZipFile(io.BytesIO(package_from(admin_client)))
    texts = {name: archive.read(name).decode("utf-8", "replace") for name in archive.namelist()}
    secrets = ["panel.example", *(f"pay{digit * 3}" for digit in "12345")]
    assert [name for name in texts if any(each in texts[name].lower() for each in secrets)] == []
    assert (
        f"corrected: on {timezone.now().date()}, the title (“Peaks ([…])” became “Modes ([…])”), "
        "the completion code."
    ) in texts["methods.txt"]
    again = make_study(text=texts["study.toml"].replace('"small"', '"again"'), slug="again")
    assert again.item_count == 2 and again.say("completion_code") == "Your code"
    own = admin_client.get(STUDY + "design/study.toml").text
    assert all(f"PAY{digit * 3}" in own for digit in "12345")


@pytest.mark.parametrize(("code", "left"), [("1", "… 12 Small"), ("all", "1 12 Small")])
def test_a_short_code_spoils_no_other_word_or_number(make_study, code, left):
    make_study(f'completion_code = "{code}"\nquestion = "{"1 " * 149}1"\n')
    withheld = Withheld(Study.objects.get())
    assert withheld.hidden("1 12 Small") == left
    assert len(check(tomllib.loads(withheld.study_file()), "t").items) == 3
