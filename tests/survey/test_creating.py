import random
import tomllib
from itertools import product

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from generator.errors import InputError
from generator.families import Family
from survey.design.problems import DesignError
from survey.design.schema import Settings
from survey.design.study_file import as_toml, read_study
from survey.design.validation import check
from survey.models import Design, Study
from tests.support import EVERYTHING, form_of, take_part, text_of


def one_item(parameters):
    return f'title = "t"\nitems = [{{ name = "a", {parameters} }}]'


def test_a_study_is_a_draft_until_opened_and_its_slug_is_taken_once(command, study, tmp_path):
    command("create_study", tmp_path / "small.toml", "--slug", "copy")
    assert Study.objects.get(slug="copy").state == "draft"
    with pytest.raises(InputError, match=r"exists already.*another slug"):
        command("create_study", tmp_path / "small.toml")
    with pytest.raises(InputError, match="cannot be part of a link"):
        command("create_study", tmp_path / "small.toml", "--slug", "a/b")
    with pytest.raises(
        InputError, match=r"neither a file nor a built-in study \(.*everyday, published"
    ):
        command("create_study", "publishd")


def test_only_the_items_of_a_page_share_their_y_axis(make_study):
    items = [("low", 10), ("high", 500), ("low again", 10)]
    text = 'title = "t"\nitems_per_page = 2\n' + "".join(
        f'[[items]]\nname = "{name}"\nfamily = "exponential"\nn = {n}\n' for name, n in items
    )
    alone = [item.picture for item in make_study("", text, "alone").items.all()]
    shared = [item.picture for item in make_study("share_y_axis = true\n", text).items.all()]
    assert [a == b for a, b in zip(alone, shared, strict=True)] == [False, True, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = ", "not valid TOML"),
        ('title = "t"\nlast_day = "05.01.2027"', "last_day: .*such as 2027-03-31"),
        ('title = "t"', "items: is missing; add it"),
        ('colour = 1\ntitle = "t"', "colour: unknown key.*allow_skip"),
        (one_item('family = "gauss", n = 5'), r"item 1 \('a'\), family: .*choose from uniform"),
        (
            one_item('family = "blobs", n = 5, centers = [1], sd = 1'),
            r"item 1 \('a'\), sd: unknown key.*std",
        ),
        (one_item('family = "exponential", n = 100001'), r"item 1 \('a'\), n: .*100000"),
        (
            one_item('family = "exponential", n = 5, scale = nan'),
            r"item 1 \('a'\), scale: .*finite",
        ),
        (one_item('family = "uniform", n = 5, blocks = [[2, 1]]'), "low below high"),
        (one_item('family = "lognormal", n = 5, mean = 9999'), r"item 1 \('a'\): .*beyond"),
        (one_item('family = "harmonic", n = 5, frequency = 0, level = 1e30'), "too close together"),
        (
            'title = "t"\n' + '[[items]]\nname="a"\nfamily="exponential"\nn=5\n' * 2,
            "already called",
        ),
        ('title = "t"\n' + "[[items]]\n" * 1001, "at most 1000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_and_nothing_is_stored(make_study, text, message):
    with pytest.raises(InputError, match=message):
        make_study(text=text)
    assert not Study.objects.exists()


def test_a_grid_gives_every_combination_in_order(make_study):
    grid = "grid = { std = [0.1, 0.5, 1, 2, 3], n = [10, 20], seed = [1, 2, 3] }"
    study = make_study(text=one_item(f'family = "blobs", centers = [0], tags = ["x"], {grid}'))
    items = list(study.items.all())
    assert [(i.recipe["std"], i.recipe["n"], i.recipe["seed"]) for i in items] == list(
        product([0.1, 0.5, 1, 2, 3], [10, 20], [1, 2, 3])
    )
    assert (items[7].name, items[7].tags) == ("a std=0.5 n=10 seed=2", ["x"])
    assert len({bytes(item.data) for item in items}) == 30


def test_a_column_of_a_file_under_several_bin_counts(make_study, tmp_path, export):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/people.csv").write_text("name;Age\nsomeone;31,5\nother;NA\nthird;40\n")
    study = make_study(
        text=one_item('file = "data/people.csv", column = "age", grid = { bins = [5, 50] }')
    )
    assert [(row["item"], row["value"]) for row in export("stimuli")] == [
        (f"a bins={bins}", value) for bins in (5, 50) for value in ("31.5", "40.0")
    ]
    assert len({item.picture for item in study.items.all()}) == 2
    assert "without 1 blank" in study.design.toml and "someone" not in study.design.toml


def test_a_study_file_reads_nothing_outside_its_folder(command, tmp_path):
    (secret := tmp_path / "secret.csv").write_text("x\n1\n2\n")
    (folder := tmp_path / "study").mkdir()
    (folder / "link.csv").symlink_to(secret)
    for name in ("../secret.csv", secret, "link.csv"):
        (folder / "s.toml").write_text(one_item(f"file = '{name}'"))
        with pytest.raises(InputError, match="outside the study file's folder"):
            command("create_study", folder / "s.toml")


def test_an_uploaded_study_file_reads_no_file(admin_client, tmp_path, monkeypatch):
    (tmp_path / "x.csv").write_text("x\n1\n2\n")
    monkeypatch.chdir(tmp_path)
    for name in ("x.csv", tmp_path / "x.csv"):
        file = SimpleUploadedFile("s.toml", one_item(f"file = '{name}'").encode())
        page = text_of(admin_client.post("/admin/new/", {"start": "empty", "file": file}))
        assert "reads no files" in page and not Study.objects.exists()


def test_all_mistakes_come_at_once_each_with_its_place_and_fix(make_study):
    text = """
        titel = "t"
        order = "shuffled"
        return_url = "javascript:alert(1)"
        options = ["a", "b"]
        min_consistency = 0.5
        words = { strat = "Los", page = "{page} von {total}" }
        items = [
          { name = "a", family = "gauss", bins = 0 },
          { name = "b", family = "blobs", n = "5", centers = [1], std = [1, 2], role = "check" },
          { name = "c", family = "mixture", centers = [0, 1], widths = [1, 2, 3], grid = { n = [5, 0] } },
          { name = "d", family = "lognormal", n = 5, mean = 9999 },
          { name = "D", family = "lognormal", n = 5, seed = 1, grid = { seed = [1], tags = [] } },
          { name = "e", file = "absent.csv" },
          7,
        ]
    """  # noqa: E501
    with pytest.raises(InputError) as raised:
        make_study(text=text)
    lines = str(raised.value).splitlines()[1:]
    expected = [
        ("title:", "add it"),
        ("titel:", "did you mean title?"),
        ("order:", "'fixed' or 'random', not 'shuffled'"),
        ("return_url:", "https://"),
        ("options:", "give 4 labels"),
        ("min_consistency:", "set repeats"),
        ("words, strat:", "did you mean start?"),
        ("words, page:", "{pages}"),
        ("item 1 ('a'), family:", "choose from"),
        ("item 1 ('a'), bins:", "equal to 1, not 0"),
        ("item 2 ('b'), n:", "an integer, not '5'"),
        ("item 2 ('b'), std:", "grid"),
        ("item 2 ('b'), expected:", "add it"),
        ("item 3 ('c'), widths:", "one for each of the 2 centers"),
        ("item 3 ('c'), n:", "not 0"),
        ("item 4 ('d'):", "smaller parameters"),
        ("item 5 ('D'), seed:", "keep one"),
        ("item 5 ('D'), tags:", "only bins"),
        ("item 5 ('D'), name:", "another name"),
        ("item 6 ('e'), file:", "check the name"),
        ("item 7:", "as a table"),
    ]
    for place, fix in expected:
        assert any(line.strip().startswith(place) and fix in line for line in lines), place
    assert len(lines) == len(expected)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        (
            "grid = {{ n = {0}, seed = {0}, scale = {0} }}",
            "1,000,000 items, and the limit is 1,000",
        ),
        ("n = 100_000, grid = {{ seed = {0}, bins = [1, 2] }}", "limit of 10,000,000 values"),
    ],
)
def test_a_limit_is_refused_before_anything_is_drawn(make_study, monkeypatch, parameters, message):
    monkeypatch.delattr(Family, "sample")
    with pytest.raises(InputError, match=message):
        make_study(text=one_item('family = "exponential", ' + parameters.format([*range(1, 101)])))


@pytest.mark.parametrize("seed", range(150))
def test_any_value_under_any_key_is_taken_or_refused(seed):
    choose = random.Random(seed).choice
    odd = [
        0,
        -1,
        2,
        1e308,
        float("nan"),
        10**30,
        True,
        "",
        "check",
        " Mixture ",
        [],
        [[]],
        [1, "a"],
        {},
        {"n": 1},
    ]
    content = tomllib.loads(EVERYTHING)
    entry = choose(content["items"])
    table, keys = choose(
        [
            (content, Settings.model_fields),
            (entry, [*entry, "grid"]),
            (entry.get("grid", {}), entry),
        ]
    )
    table[choose(list(keys))] = choose(odd)
    try:
        items = check(content, "t").items
        assert all(np.isfinite(item.values).all() for item in items)
        assert len({item.recipe.place for item in items}) == len(content["items"])
    except DesignError as error:
        assert all(problem.place or problem.key for problem in error.problems)


def test_the_built_in_studies(command, export):
    command("create_study", "worked-examples")
    rows = export("items", slug="worked-examples")
    assert [row["item"] for row in rows] == ["blobs std=0.1", "blobs std=0.3", "blobs std=1"]
    assert (rows[1]["sc"], rows[1]["ncdc"]) == ("2", "3"), "as in the paper's Figure 3"
    everyday = read_study("everyday")[1].items
    tags = {tag for item in everyday for tag in item.recipe.settings.tags}
    assert len(everyday) == 60 and tags >= {"skew", "tails", "rounding", "uneven groups"}


def test_shuffled_items_all_share_one_y_axis(make_study):
    text = one_item('family = "exponential", grid = { n = [10, 500] }')
    settings = "share_y_axis = true\nitems_per_page = %d\norder = '%s'\n"
    together, shuffled = (
        [item.picture for item in make_study(settings % each, text, each[1]).items.all()]
        for each in [(2, "fixed"), (1, "random")]
    )
    assert together == shuffled


@pytest.mark.parametrize("family", ["mixture ", " Mixture", "mixture\\u00a0"])
def test_spaces_around_a_family_lose_no_item(make_study, family):
    text = one_item(f'family = "{family}", n = 9, centers = [0]')
    with pytest.raises(InputError, match="centres: unknown key"):
        make_study(text=text.replace("centers", "centres"))
    assert make_study(text=text).items.get().recipe["family"] == "mixture"


def test_column_zero_is_not_taken_for_no_column(make_study, tmp_path):
    (tmp_path / "t.csv").write_text("who,age\na,1\nb,2\n")
    with pytest.raises(InputError, match="'0'"):
        make_study(text=one_item('file = "t.csv", column = 0'))


@pytest.mark.parametrize("answered", [False, True])
def test_an_item_that_was_lost_returns_unless_people_answered_without_it(
    study, client, admin_client, answered
):
    content = tomllib.loads(study.design.toml)
    content["items"].insert(0, {"name": "lost", "family": "exponential ", "n": 9})
    Design.objects.update(toml=as_toml(content))
    take_part(client, pages=int(answered))
    design = "/admin/studies/small/design/"
    assert ("Not drawn yet" in admin_client.get(design).text) != answered
    form = form_of(admin_client.get(design + "settings/")) | {"title": "New"}
    assert admin_client.post(design + "settings/", form).status_code == 302
    assert study.items.count() == Study.objects.get().item_count == (3 if answered else 4)


@pytest.mark.parametrize(
    ("title", "slugs"),
    [
        ("Сколько кластеров?", ["skolko-klasterov", "skolko-klasterov-2"]),
        ("直方图 2027", ["zhifangtu-2027", "zhifangtu-2027-2"]),
        ("?!", ["study", "study-2"]),
        ("Größe", ["grosse", "grosse-2"]),
        ("a" * 60, ["a" * 50, "a" * 48 + "-2"]),
    ],
)
def test_any_title_gives_a_free_slug(admin_client, title, slugs):
    for slug in slugs:
        made = admin_client.post("/admin/new/", {"title": title, "start": "empty"}, follow=True)
        assert f"Its link will end in /s/{slug}/" in text_of(made)
    taken = admin_client.post("/admin/new/", {"title": title, "start": "empty", "slug": slug})
    assert "exists already" in taken.context["form"].errors["slug"][0]
