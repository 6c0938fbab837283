"""Users' functions as methods, and those that packages register by entry point."""

import json
import os
import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import numpy as np
import pytest

from analysis.methods.installed import discover
from analysis.methods.supplied import MethodError, run_supplied
from analysis.methods.sweep import Sample
from tests.conftest import SMALL
from tests.releases.record import log_in
from tests.support import ROOT, records, run, serving
from tests.usual_parts import SECTIONS

VALUES = np.array([0.0, 1, 2, 10, 11, 12])
CODE = """
from modesurvey import quantify

def wrapped(values):
    return quantify(values, "ncdc").breaks

def fixed(values):
    print("thinking")
    return {k}

def picky(values):
    return 1 // int(values.max() < 15)

def nonsense(values):
    return float("nan")
"""
ENTRIES = {
    **{name: f"my_modes:{name}" for name in ("wrapped", "fixed", "picky", "nonsense")},
    "absent": "no_such_module:count",
    "Valleys": "my_modes:fixed",
    "majority": "my_modes:fixed",
    "a/b": "my_modes:fixed",
}


def install(folder, version="1.0", k=2):
    """Lays a distribution out as pip does."""
    shutil.rmtree(folder, ignore_errors=True)
    (about := folder / f"my_modes-{version}.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: my-modes\nVersion: {version}\n")
    lines = [f"{name} = {target}" for name, target in ENTRIES.items()]
    (about / "entry_points.txt").write_text("\n".join(["[modesurvey.methods]", *lines]))
    (folder / "my_modes.py").write_text(CODE.format(k=k))
    return {"PYTHONPATH": os.pathsep.join([str(ROOT), str(folder)])}


@pytest.mark.parametrize(
    ("returned", "k", "sizes"),
    [
        (2, 2, (3, 3)),
        (np.float32(2), 2, (3, 3)),
        (12, 12, (1,) * 6),
        ([], 1, (6,)),
        ([2], 2, (2, 4)),
        (np.array([0, 5, 6, 12]), 5, (3, 2, 1)),
    ],
)
def test_a_number_or_breaks_become_states_of_which_none_is_empty(returned, k, sizes):
    pick = run_supplied("mine", lambda values: returned, VALUES)
    assert (pick.k, pick.states(VALUES).sizes) == (k, sizes)


@pytest.mark.parametrize(
    "returned",
    [
        np.nan,
        np.inf,
        0,
        -1,
        2.5,
        101,
        True,
        None,
        "2",
        [6, 5],
        [5, 5],
        [13],
        [np.nan],
        [[5]],
        [1, [2]],
    ],
    ids=repr,
)
def test_nonsense_is_reported_by_name(returned):
    with pytest.raises(MethodError, match="The method mine returned"):
        run_supplied("mine", lambda values: returned, VALUES)


def test_a_function_can_neither_change_the_values_nor_end_the_process():
    with pytest.raises(MethodError, match="mine raised SystemExit: a b"):
        run_supplied("mine", lambda values: values.fill(0) or sys.exit("a\nb"), VALUES)
    assert VALUES.any()


def test_what_a_distribution_registers_is_found_or_refused(tmp_path, monkeypatch):
    install(tmp_path / "site")
    monkeypatch.syspath_prepend(tmp_path / "site")
    found, refused = discover(["valleys"])
    assert list(found) == ["absent", "fixed", "nonsense", "picky", "wrapped"]
    assert [each.split()[2] for each in refused] == ["Valleys", "a/b", "majority"]
    assert found["fixed"].pick(Sample(VALUES)).breaks == (6,)
    assert "absent (from my-modes 1.0) cannot be imported" in found["absent"].import_failure


@pytest.mark.further
def test_a_package_is_installed_upgraded_and_uninstalled(tmp_path):
    env, data = install(tmp_path / "site"), tmp_path / "data"
    chosen = 'methods = ["ncdc", "wrapped", "fixed", "picky", "nonsense", "absent"]\n'
    (tmp_path / "small.toml").write_text(chosen + SMALL)
    (tmp_path / "lone.toml").write_text('methods = ["picky"]\n' + SMALL)
    (tmp_path / "values.csv").write_text("x\n" + "\n".join(map(str, VALUES)))
    failing = ["picky", "nonsense", "absent", "Valleys"]

    def call(*arguments):
        done = run(data, *arguments, env=env)
        assert done.returncode == 0, done.stderr
        return done

    def pages(server, slug, has_ranking=True):
        researcher = log_in(server, password)
        paths = [f"results/{key}/" for key in SECTIONS] + ["ranking.csv", "plan/"] * has_ranking
        paths += ["items/1/", "items/3/", "items/3/centers.svg", "methods/", "design/settings/"]
        found = {path: researcher.get(f"/admin/studies/{slug}/{path}") for path in paths}
        assert {path: status for path, (status, _) in found.items() if status != 200} == {}
        return {path: text for path, (_, text) in found.items()}

    for slug in ("small", "lone"):
        call("create_study", f"{slug}.toml")
        call("simulate", slug, "--respondents", 5)
    exported = call("export", "small", "items")
    assert all(f"The method {key} (from my-modes 1.0)" in exported.stderr for key in failing)
    assert all(
        row["wrapped"] == row["ncdc"] and "picky" not in row for row in records(exported.stdout)
    )
    compared = json.loads(call("quantify", "values.csv", "--compare", "--json").stdout)
    assert {"fixed", "wrapped"} < {each["method"] for each in compared["compare"]}
    assert "nonsense (from my-modes 1.0) returned nan" in " ".join(compared["failures"])
    script = "from analysis.study.preregistration.departures import *\n"
    script += "print(version_of('fixed', 'column'))"
    version = subprocess.check_output([sys.executable, "-c", script], env=os.environ | env)
    assert version == b"my-modes 1.0\n"
    refused = run(data, "plan", "small", "--methods", "picky", "ncdc", env=env)
    assert "picky (from my-modes 1.0) raised" in refused.stderr
    script = "import modesurvey as m; print(m.Quantizer('fixed').fit([[0], [1], [9]]).n_states_)"
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | env)
        == b"thinking\n[2]\n"
    )
    call("report", "lone", "--output", "lone.zip")
    call("report", "small", "--output", "report.zip")
    with ZipFile(tmp_path / "report.zip") as package:
        assert json.loads(package.read("run.json"))["versions"]["my-modes"] == "1.0"
        assert "ZeroDivisionError" in package.read("report.html").decode()

    install(tmp_path / "site", "1.1", k=11)
    with serving(data, env=env) as server:
        password = server.announced["Password"]
        shown = pages(server, "small")
        assert all(f"{key} (from my-modes 1.1)" in shown["results/overview/"] for key in failing)
        assert re.findall(r'data-method="fixed">\D*(\d+)', shown["results/items/"]) == ["11"] * 3
        assert "It failed on trio" in pages(server, "lone")["results/overview/"]
    with serving(data) as server:
        shown = pages(server, "small")
        assert "The method fixed is not installed." in shown["results/overview/"]
        assert {row["method"] for row in records(shown["ranking.csv"])} == {"ncdc", "people"}
        pages(server, "lone", has_ranking=False)
