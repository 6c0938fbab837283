"""Which methods a study compares: the chosen built-in ones, its own, or none."""

import io
import re
import subprocess
import sys
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.methods.registry import METHODS
from analysis.models import Computed, OwnMethod
from analysis.study.picks.method_names import is_items_column, why_reserved
from analysis.study.stored.own_methods import add_method
from generator.errors import InputError
from generator.files.disk import UserFile
from generator.files.tables import read_table
from survey.count_labels import read_as_counts
from survey.design.study_file import stored_content
from survey.models import Design
from tests.support import form_of, package_from, records, text_of
from tests.usual_parts import SECTIONS

STUDY = "/admin/studies/small/"
PICKS = "item,k\nflat,1\npair,2\ntrio,3\n"
ANSWERS = "flat,pair,trio\n1,2,3\n1,2,3\n1,3,3\n2,2,3\n"
SHAPES = 'highest_option = 3\noptions = ["uniform", "normal", "bimodal"]\n'


def upload(study, name, text=PICKS):
    return add_method(study, name, read_table(UserFile("picks.csv", text.encode())))


@pytest.mark.further
def test_only_the_chosen_methods_run_and_appear(make_study, import_table, admin_client, export):
    study = make_study('methods = ["ncd", "dbscan"]\n')
    import_table(ANSWERS)
    assert {row["method"] for row in export("choices")} == {"ncd", "dbscan"}
    assert set(Computed.objects.values_list("method", flat=True)) & set(METHODS) == {
        "ncd",
        "dbscan",
    }
    assert {row["method"] for row in export("robustness")} == {"ncd"}
    assert "threshold" not in (page := admin_client.get(STUDY).text) and "Valleys" not in page
    assert admin_client.get(STUDY + "results/threshold/").url == STUDY
    with pytest.raises(InputError, match="needs the method sc_plus"):
        export("threshold")

    admin_client.post(STUDY + "methods/", {"choose": "", "compared": ["valleys", "nonsense"]})
    assert "DBSCAN" not in (page := admin_client.get(STUDY).text) and "Valleys" in page
    assert stored_content(study)["methods"] == ["valleys"]
    admin_client.post(STUDY + "methods/", {"choose": "", "compared": list(METHODS)})
    assert "methods" not in stored_content(study)


def test_an_unknown_method_in_a_study_file_is_refused(make_study):
    with pytest.raises(InputError, match=r"methods: there is no method 'sc\+'; choose from sc, "):
        make_study('methods = ["sc+"]\n')


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Typical person", "for respondents"),
        ("typical_simulated  RESPONDENT", "for respondents"),
        ("mixture by bic", "a built-in method"),
        ("ＳＣ+", "a built-in method"),
        ("Bins", "heads a column"),
        ("Mine (in-sample)", "tuned methods"),
        ("MINE", "differs from your method 'Mine' only in case"),
    ],
)
def test_a_confusing_name_is_refused(study, name, cause):
    upload(study, "Mine")
    with pytest.raises(InputError, match=cause):
        upload(study, name)
    assert upload(study, "Mine") == OwnMethod.objects.get().name


def test_no_column_of_the_items_table_is_a_name_or_picks(study, export):
    # A parameter's column gives way to a method of its name.
    titles = export("items", "--include-excluded")[0].keys() - {"centers"}
    assert all(why_reserved(title) and is_items_column(title) for title in titles)
    for title in ("bins", "centers"):
        with pytest.raises(InputError, match=f"'{title}' is one of the exported items table"):
            upload(study, "Mine", PICKS.replace(",k", f",{title}"))


def test_methods_stored_under_names_now_reserved_stay_distinct(study, admin_client, export):
    upload(study, "mine", "item,k\nflat,7\npair,7\ntrio,7\n")
    picks = OwnMethod.objects.get().picks
    for name in ("Mine", "valleys", "valleys (own)", "Typical person"):
        OwnMethod.objects.create(study=study, name=name, picks=picks)
    row = export("items")[1]
    assert row["valleys"] == "2" and {title for title in row if row[title] == "7"} == {
        *("mine", "Mine", "valleys (own)", "valleys (own) (own)", "Typical person (own)")
    }
    assert "?remove=Typical+person" in admin_client.get(STUDY + "methods/").text


@pytest.mark.further
def test_a_tuned_method_is_in_sample(study, import_table, admin_client, command, export, tmp_path):
    def in_sample():
        return {row["method"] for row in export("ranking") if row["in_sample"] == "true"}

    import_table(ANSWERS)
    file = SimpleUploadedFile("p.csv", PICKS.encode())
    admin_client.post(STUDY + "methods/", {"method": "Mine", "file": file, "tuned": "on"})
    assert in_sample() == {"Mine"}
    for path in ("", "results/items/", "items/1/", "ranking.tex", "figures/confusion.svg"):
        assert "Mine (in-sample)" in admin_client.get(STUDY + path).text
    (path := tmp_path / "p.csv").write_text(PICKS)
    command("own_method", "small", "Mine", path)
    command("own_method", "small", "Other", path, "--tuned")
    assert in_sample() == {"Other"} and "Mine (in-sample)" not in admin_client.get(STUDY).text


@pytest.mark.parametrize(
    ("labels", "language", "expected"),
    [
        ("one, two, three or more", "en", True),
        ("none or one, 2 peaks, 3+", "en", True),
        ("unimodal, bimodal, multimodal", "en", True),
        ("one, two, many", "en", True),
        ("eins, zwei, mehr", "de", True),
        ("uno, dos, más de dos", "es", True),
        ("один, два, больше", "ru", True),
        ("一个, 两个, 更多", "zh", True),
        ("eins, zwei, weiß nicht", "de", False),
        ("weniger, gleich, mehr", "de", False),
        ("eine Häufung, zwei Häufungen, drei oder mehr", "en", True),
        ("un seul, deux, trois ou plus", "fr-CA", True),
        ("одна, две, три, четыре и более", "ru", True),
        ("一个, 两个, 三个或更多", "zh", True),
        ("एक, दो, तीन या अधिक", "hi", True),
        ("واحد, اثنان, ٣ أو أكثر", "ar", True),
        ("bat, bi, hiru edo gehiago", "eu", True),
        ("uniform, normal, bimodal", "en", False),
        ("1. uniform, 2. normal, 3. bimodal", "en", False),
        ("gleichverteilt, normal, zweigipflig", "de", False),
        ("均匀, 正态, 双峰", "zh", False),
        ("none, one, two or more", "en", False),
        ("one peak, two peaks, cannot tell", "en", False),
        ("easy to say, hard to say", "en", False),
    ],
)
def test_labels_tell_whether_answers_are_counts(labels, language, expected):
    assert read_as_counts(labels.split(", "), language) == expected


@pytest.mark.further
def test_categories_get_agreement_among_people_only(
    make_study, import_table, admin_client, export, tmp_path
):
    study = make_study(SHAPES)
    import_table(ANSWERS)
    assert "not counts , to judge by their labels" in text_of(admin_client.get(STUDY))
    paths = [*(f"results/{key}/" for key in SECTIONS), "items/1/", "methods/", "agreement.tex"]
    shown = [text_of(admin_client.get(STUDY + path, follow=True)) for path in paths]
    archive = ZipFile(io.BytesIO(package_from(admin_client)))
    report = re.sub(r"(?s)<style>.*</style>|<[^>]+>", " ", archive.read("report.html").decode())
    presuming = r"(?i)\b(sc|ncdc|valleys|ranking|ordinal|closest|k-means|dip|picks)\b"
    assert [found for text in [*shown, report] for found in re.findall(presuming, text)] == []
    assert not re.findall("ranking|confusion|threshold|choices|metrics", str(archive.namelist()))
    rows = records(archive.read("tables/agreement.csv").decode())
    assert rows[0]["kappa"] and {(row["a"], row["alpha_ordinal"]) for row in rows} == {
        ("people", "")
    }
    archive.extractall(tmp_path)
    assert subprocess.run([sys.executable, "-I", tmp_path / "recompute.py"]).returncode == 0
    for refused in (lambda: export("ranking"), lambda: upload(study, "Mine")):
        with pytest.raises(InputError, match="not counts"):
            refused()
    assert admin_client.get(STUDY + "figures/ranking.png").status_code == 404


def test_the_answer_type_can_change_after_answers(study, import_table, admin_client, export):
    import_table(ANSWERS)
    upload(study, "Mine")
    url = STUDY + "design/settings/"
    for kind, has_methods in [("categories", False), ("counts", True)]:
        admin_client.post(url, form_of(admin_client.get(url)) | {"answer_type": kind})
        assert ({"Mine", "sc"} <= export("items")[0].keys()) == has_methods
    assert len(export("ratings")) == 4 and Design.objects.get().corrections == []
