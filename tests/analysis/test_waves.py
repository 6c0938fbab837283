"""Imports' waves as subgroups."""

import pytest
from statsmodels.stats.inter_rater import fleiss_kappa

FIRST = "flat,pair,trio\n1,2,3\n1,2,3\n1,3,3\n"
SECOND = "flat,pair,trio\n2,2,4\n1,1,3\n4,2,2\n2,2,3\n"


def test_each_wave_is_a_subgroup_of_its_own_respondents(make_study, import_table, export):
    make_study('methods = ["ncdc"]\n')
    import_table(FIRST, "--wave", "=spring")
    assert not any(row["subset"].startswith("wave") for row in export("agreement"))
    import_table(SECOND, "--add")
    rows = {row["subset"]: row for row in export("agreement") if row["b"] == "people" == row["a"]}
    assert [rows[f"wave={name}"]["respondents"] for name in ("=spring", "wave 2")] == ["3", "4"]
    expected = fleiss_kappa([[3, 0, 0], [0, 2, 1], [0, 0, 3]])
    assert float(rows["wave==spring"]["kappa"]) == pytest.approx(expected)
    assert sorted(row["wave"] for row in export("respondents")) == ["'=spring"] * 3 + ["wave 2"] * 4
