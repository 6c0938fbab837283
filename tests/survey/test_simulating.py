import pytest

from generator.errors import InputError
from survey.models import Respondent


def test_simulated_respondents_see_plain_clusters(study, command, export):
    command("simulate", "small", "--respondents", 300)
    items = export("items")
    assert [row["majority"] for row in items] == ["1", "2", "3"]
    assert any(int(row["votes_4"]) for row in items)


def test_a_seed_repeats_the_answers(make_study, command, export):
    answers = []
    for slug, seed in [("a", 1), ("b", 1), ("c", 2)]:
        make_study(slug=slug)
        command("simulate", slug, "--respondents", 100, "--seed", seed)
        answers.append(export("items", slug=slug))
    assert answers[0] == answers[1] != answers[2]


def test_they_are_called_simulated_everywhere(study, command, export, admin_client):
    command("simulate", "small", "--respondents", 3)
    assert {row["source"] for row in export("responses")} == {"simulated"}
    assert {row["respondent"][:9] for row in export("ratings")} == {"simulated"}
    assert {row["simulated"] for row in export("agreement") + export("items")} == {"true"}
    for path in ("", "studies/small/", "studies/small/items/1/"):
        assert "Simulated" in admin_client.get(f"/admin/{path}").text


def test_they_never_mix_with_real_ones(study, command, client, admin_client, import_table):
    command("simulate", "small", "--respondents", 3)
    assert client.post("/s/small/").status_code == 403
    with pytest.raises(InputError, match="simulated"):
        import_table("flat,pair,trio\n1,2,3\n")

    admin_client.post("/admin/studies/small/simulated/remove/")
    client.post("/s/small/")
    with pytest.raises(InputError, match="has real respondents"):
        command("simulate", "small", "--respondents", 3)
    assert Respondent.objects.get().source == "collected"


@pytest.mark.parametrize("count", [0, -1, 10**9])
def test_an_impossible_number_is_refused(study, command, count):
    with pytest.raises(InputError, match="respondents"):
        command("simulate", "small", "--respondents", count)
