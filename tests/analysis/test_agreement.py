import json
import os
import subprocess
import sys
import tracemalloc

import krippendorff
import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from analysis.agreement.coefficients import alpha_band, band
from analysis.agreement.resampling import Estimate
from generator.errors import InputError
from modesurvey import agreement
from tests.support import workbook

TABLE = [[1, 2, 3, 1, None], [1, 2, 2, 1, 3], [1, 3, 3, 2, 3], [2, 2, 3, 1, 3]]


def values(result):
    return result.kappa, result.alpha, result.alpha_ordinal


def test_unequal_raters_use_gwets_form():
    # Observed agreement is (1 + 1/3) / 2; the shares are 5/9 and 4/9 over all three items.
    result = agreement([[1, 1, None, None], [1, 1, None, None], [None, 2, 2, None]])
    assert result.kappa == pytest.approx((2 / 3 - 41 / 81) / (1 - 41 / 81))
    assert (result.raters, result.items) == (3, 3)


@pytest.mark.parametrize("blank", [None, np.nan, "", " NA", pd.NA])
def test_statsmodels_trap_a_blank_is_no_category(blank):
    table = [[blank if cell is None else cell for cell in row] for row in TABLE]
    assert agreement(table) == agreement(TABLE) and agreement(table).categories == (1, 2, 3)


def test_statsmodels_trap_unequal_raters_are_checked_by_assert_alone():
    script = f"import modesurvey; print(modesurvey.agreement({TABLE}).kappa)"
    assert (
        float(subprocess.check_output([sys.executable, "-O", "-c", script]))
        == agreement(TABLE).kappa
    )


def test_krippendorff_trap_the_level_and_the_orientation():
    table = np.array(TABLE, dtype=float)
    result = agreement(table)
    for found, level in [(result.alpha, "nominal"), (result.alpha_ordinal, "ordinal")]:
        assert found == pytest.approx(krippendorff.alpha(table, level_of_measurement=level))
    assert abs(result.alpha - krippendorff.alpha(table)) > 0.1
    assert agreement(table[:, :4]).kappa == pytest.approx(
        fleiss_kappa(aggregate_raters(table[:, :4].T)[0])
    )


def test_krippendorff_trap_narrow_integers_overflow():
    table = np.repeat(np.int16([[1, 2], [2, 1]]), [900, 100], axis=0)
    assert agreement(table).alpha == pytest.approx(0.64, abs=1e-3)


def test_krippendorff_trap_memory_is_quadratic_in_the_categories():
    table = np.tile(np.arange(400), (2, 1))
    agreement(TABLE)  # the imports are not measured
    tracemalloc.start()
    result = agreement(table, resamples=100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert values(result) == (1, 1, 1) and peak < 100e6
    with pytest.raises(ValueError, match="over 500 different"):
        agreement(np.random.default_rng(0).random((30, 30)))


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ([[None, None]], "no answers"),
        ([[1, 2]], "no item has two answers"),
        ([[1, None], [None, 2]], "no item has two answers"),
        ([[2, 2], [2, 2]], "every answer is the same"),  # where one gives NaN and the other raises
        ([[2], [2]], "every answer is the same"),
    ],
)
def test_an_undefined_coefficient_has_its_reason(table, reason, from_file):
    result = agreement(table)
    assert values(result) == (None,) * 3 and result.kappa_low is None
    assert all(
        reason in result.undefined_because[key] for key in ("kappa", "alpha", "alpha_ordinal")
    )
    text = pd.DataFrame(table).add_prefix("item").rename_axis("rater").to_csv()
    assert reason in json.loads(from_file(text, "--json"))["undefined_because"]["kappa"]
    assert from_file(text).count("undefined: ") == (5 if result.raw_agreement is None else 3)


def test_few_items_have_no_interval_and_alpha_alone_can_be_undefined():
    result = agreement([[1], [1], [2]])
    assert (result.kappa, result.kappa_low) == (pytest.approx(-0.5), None)
    result = agreement([row[:4] for row in TABLE])
    assert "needs 5 items" in result.undefined_because["kappa"] and result.alpha_high is None
    assert "fair" not in str(result) and "fair" in str(agreement([row[:4] * 2 for row in TABLE]))
    result = agreement([[1, 2], [1, None]])
    assert (result.kappa, result.alpha) == (1, None) and "paired" in result.undefined_because[
        "alpha"
    ]


def test_text_labels_need_their_order_for_ordinal_alpha():
    names = {1: "low", 2: "Mid", 3: "high", None: None}
    table = pd.DataFrame([[names[cell] for cell in row] for row in TABLE]).replace(
        {0: {"low": "LOW "}}
    )
    result, numbers = agreement(table), agreement(TABLE)
    assert result.kappa == pytest.approx(numbers.kappa) and result.alpha_ordinal is None
    assert "order" in result.undefined_because["alpha_ordinal"]
    assert values(agreement(table, order=["low", "mid", "high"])) == values(numbers)


@pytest.mark.parametrize("interval", ["both", "items"])
def test_the_order_of_raters_and_items_moves_no_limit(interval):
    def limits(table, **options):
        found = vars(agreement(table, interval, **options))
        return [found[key] for key in found if key.endswith(("_low", "_high"))]

    random = np.random.default_rng(0)
    table = np.where(random.random((12, 15)) < 0.2, np.nan, random.integers(1, 4, (12, 15)))
    assert limits(table) == limits(table[::-1]) == limits(table[:, random.permutation(15)])
    for options in ({"seed": 1}, {"resamples": 200}):
        assert (limits(table, **options) != limits(table)) == (interval == "items")


@pytest.mark.parametrize("interval", ["both", "items"])
@pytest.mark.parametrize(
    "table",
    [[[1, 2, 3] * 4] * 3, [[1] * 6, [2] * 6], [[1] * 6, [1] * 6, [2] * 6], [[2] * 6] * 4],
    ids=["unanimous", "opposed", "split alike", "constant"],
)
def test_no_interval_has_zero_width(table, interval):
    found = vars(agreement(table, interval))
    for key in ("kappa", "alpha", "alpha_ordinal", "raw_agreement", "ac1"):
        if found[key] is not None:
            low, high = found[f"{key}_low"], found[f"{key}_high"]
            assert -1 <= low <= round(found[key], 10) <= high <= 1 and high - low > 0.2


def test_a_kappa_that_is_low_only_since_answers_are_alike_is_explained():
    table = np.ones((10, 20))
    table[0, 0] = table[1, 1] = table[2, 2] = 2
    result = agreement(table)
    # Three items have 9 of 45 pairs that differ, and Gwet's chance is 2 × 0.985 × 0.015.
    assert (result.raw_agreement, result.ac1) == pytest.approx((0.97, 0.94045 / 0.97045))
    assert result.kappa < 0 and "97% of pairs agree" in str(result)
    assert not agreement(TABLE).notes


def test_two_raters_are_told_that_their_interval_is_for_them_alone():
    text = str(agreement([[1, 2, 3, 1, 2, 3], [1, 2, 3, 1, 2, 2]]))
    assert "over items only" in text and "these two raters only" in text
    assert "over items and raters" in str(agreement(TABLE))


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ([1, 2], {}, "a row for each rater"),
        ([[1, 2], [1]], {}, "equally long"),
        ([["ann", 1], ["bob", 1], ["cy", 2]], {}, "Column 1 .* names"),
        ([[1, 2, "-"], [1, 2, 2]], {}, "'-' is text among numbers"),
        ([["a", "b"]], {"order": ["a"]}, "lacks these labels: 'b'"),
        ([["a", "b"]], {"order": ["a", "b", "A"]}, "each label once"),
        (TABLE, {"interval": "raters"}, "'both' or 'items'"),
        (TABLE, {"resamples": 0}, "100 to"),
    ],
)
def test_unusable_input_is_refused_with_the_cause(table, options, message):
    with pytest.raises(ValueError, match=message):
        agreement(table, **options)


def test_the_words_follow_landis_and_koch_for_kappa_and_krippendorff_for_alpha():
    def words(word, values):
        return [word(Estimate(value, -1, 1)) for value in values]

    assert words(band, [-0.01, 0, 0.2, 0.21, 0.6000000000000001, 0.61, 0.81, 1]) == [
        *("poor", "slight", "slight", "fair", "moderate", "substantial"),
        *("almost perfect", "almost perfect"),
    ]
    assert words(alpha_band, [0.62, 0.667, 0.799, 0.8]) == [
        *("unreliable", "tentative", "tentative", "reliable")
    ]


def test_it_needs_no_django_and_makes_no_file(tmp_path):
    script = "import sys, modesurvey; modesurvey.agreement([[1]]); print('django' in sys.modules)"
    environment = os.environ | {"MODESURVEY_DATA": str(tmp_path / "data")}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"False\n"
    assert not list(tmp_path.iterdir())


@pytest.fixture
def from_file(command, tmp_path):
    def call(content, *options):
        (path := tmp_path / "ratings").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return command("agreement", path, *options)

    return call


FRAME = pd.DataFrame(TABLE, index=list("wxyz"), columns=list("abcde"))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (FRAME.to_csv(), []),
        (FRAME.to_csv(index=False), []),
        (FRAME.to_csv(header=False), []),
        (FRAME.to_csv(header=False, index=False), []),
        (pd.DataFrame(TABLE).to_csv(), []),
        (pd.DataFrame(TABLE).to_csv(index=False), []),
        (pd.DataFrame(TABLE, index=range(1, 5)).rename_axis("Coder ID").to_csv(), []),
        ("Ratings, May\n\n" + FRAME.to_csv(sep=";", decimal=",", na_rep="NA"), []),
        (
            FRAME.assign(mail=[f"{name}@example.org" for name in "wxyz"]).to_csv(),
            ["--ignore", "1", "mail"],
        ),
        (FRAME.assign(language="en").to_csv(), ["--ignore", "1", "language"]),
        (FRAME.T.to_csv(), ["--transpose"]),
        (FRAME.rename_axis("rater").reset_index().melt("rater").to_csv(index=False), []),
        (FRAME.to_csv(na_rep="."), []),
        (pd.DataFrame(TABLE, list("wxyz"), range(101, 106)).rename_axis("Who").to_csv(), []),
        (FRAME.stack().rename_axis(["p", "q"]).rename("r").to_csv(), ["--long", "p", "q", "r"]),
        (FRAME.stack().rename_axis(["annotator", "item"]).rename("label").to_csv(), []),
        (workbook(S=TABLE), []),
        (FRAME.assign(language="en").to_csv(), []),
        (FRAME.to_csv(na_rep="k.A."), []),
        (FRAME.to_csv(na_rep="-999"), []),
        (FRAME.reset_index(names="who").iloc[:, ::-1].to_csv(index=False), []),
        (FRAME.to_csv() + "Keskiarvot,1.25,2.25,2.75,1.25,3\n", []),
    ],
    ids=range(22),
)
def test_the_same_table_saved_in_other_ways(from_file, content, options):
    found = json.loads(from_file(content, "--json", *options))
    expected = vars(agreement(TABLE))
    assert found | {"categories": None, "row_per": None} == expected | {
        "categories": None,
        "row_per": None,
    }


@pytest.mark.parametrize(
    "text",
    [
        "id,a,b,c\nx,y,n,odd\ny,y,y,odd\nz,n,n,odd\n",
        "id,a,b,c\nx,poor,good,poor\ny,good,good,poor\nz,average,poor,good\nSource: us",
        "id,a,b,c\nx,1,1,1\ny,1,2,1\nz,2,3,2\n",
        "id,a,b,c\nx,1,1,1\ny,3,3,3\nz,2,2,2\n",
    ],
    ids=["a rare label", "average is a label", "a sum by chance", "a mean by chance"],
)
def test_a_true_rater_or_item_is_not_left_out(from_file, text):
    assert "3 raters and 3 items" in from_file(text)


def test_a_label_typed_in_other_ways_is_one_category(from_file):
    text = "id,a,b\nx,zé,ok\ny,ZE\u0301,ok.\nz,ｏｋ,ok\n"
    assert json.loads(from_file(text, "--json"))["categories"] == ["ok", "zé"]


def test_a_minus_is_a_rating_beside_a_plus_or_in_the_order(from_file):
    text = "id,a,b\nx,+,-\ny,+,-\nz,-,?\n"
    assert json.loads(from_file(text, "--json"))["categories"] == ["+", "-"]
    found = from_file(text.replace("+", "o"), "--json", "--order", "o", "-", "?")
    assert json.loads(found)["categories"] == ["o", "-", "?"]


def test_the_command_says_which_way_it_read_the_table(from_file):
    assert "a row per rater: 4 raters and 5 items" in from_file(FRAME.to_csv())
    assert "a row per item: 5 raters and 4 items" in from_file(FRAME.to_csv(), "--transpose")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2,3\n1,2,3\n3,2,1\n", "--header or --no-header"),
        ("a,b\n1,1\n2,3\n3,2\n", "Column 'a' does not look like ratings"),
        ("id,a,Uwagi,b\nx,y,ok,n\ny,y,ok,y\nz,n,ok,n\n", "Column 'Uwagi' does not look like"),
        (FRAME.to_csv() + "v,1,2\n", "Line 6 has 3 cells"),
        (FRAME.to_csv() + "Mean,3,2,3,1,3\n", "summary"),
        ("rater,item,rating\na,x,1\na,x,2\n", "Line 3.*before"),
        (FRAME.to_csv(na_rep="x"), "Line 2, column 'e': 'x' is text among numbers"),
        (FRAME.assign(age=[31, 45, 52, 28]).to_csv(), "'age' does not look like"),
        ("subject,rater,rating\na,x,1\na,y,1\nb,x,2\nb,y,2\n", "--long RATER"),
        ("Who,1,2,3\nann,1,2,3\nbob,1,2,2\n", "--header or --no-header"),
        ("id,a,b,c\nid,Good?,Bad?,Odd?\n1,y,n,y\n2,y,n,n\n3,y,y,n\n", "Line 2 .* second header"),
        (FRAME.to_csv(na_rep="99"), "99 lies far from"),
        ("", "empty"),
    ],
    ids=range(13),
)
def test_an_unclear_file_is_refused_with_the_cause(from_file, text, message):
    with pytest.raises(InputError, match=message):
        from_file(text)


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("zapf2016_casestudy", {"kappa": "0.5625", "alpha": "0.5647", "alpha_ordinal": "0.8343"}),
        ("fleiss1971_diagnoses", {"kappa": "0.430"}),
        ("krippendorff2011_4x12", {"kappa": "0.76117", "alpha": "0.743", "alpha_ordinal": "0.815"}),
        # From the documentation of irrCAC 0.4.4, which follows Gwet's handbook.
        ("krippendorff2011_4x12", {"ac1": "0.77544", "raw_agreement": "0.81818"}),
        ("hayes_krippendorff2007", {"alpha": "0.4765", "alpha_ordinal": "0.7598"}),
        ("crowd_face", {"kappa": "0.4946", "alpha": "0.4949"}),
    ],
)
def test_reference_values(shared, command, name, published):
    found = json.loads(command("agreement", shared / f"reference/agreement/{name}.csv", "--json"))
    assert {key: f"{found[key]:.{len(text) - 2}f}" for key, text in published.items()} == published


def test_zapfs_intervals(shared, command):
    path = shared / "reference/agreement/zapf2016_casestudy.csv"
    found = json.loads(command("agreement", path, "--json", "--interval", "items"))
    limits = [
        found[key + end] for key in ("kappa", "alpha", "alpha_ordinal") for end in ("_low", "_high")
    ]
    assert limits == pytest.approx([0.4454, 0.6652, 0.4524, 0.6683, 0.7122, 0.9007], abs=0.025)


def test_no_limit_lies_below_what_so_many_raters_can_reach():
    ratings = np.ones((30, 20))
    ratings[range(9), range(9)] = 2
    result = agreement(ratings)
    assert pytest.approx(result.kappa_low) == -1 / 29 and result.kappa_low < result.kappa


def test_alphas_word_follows_the_figure_that_is_shown():
    assert alpha_band(Estimate(2 / 3, 0.5, 0.8)) == "tentative"
