"""A user's files with the names of modesurvey's top-level packages."""

import os
import subprocess
import sys
import tomllib

import pytest

from modesurvey import __version__
from tests.support import ROOT

USE = "import modesurvey; print(modesurvey.quantify([1, 1, 1, 1, 9, 9, 9, 9], 'sc').k)"
THEIRS = "raise SystemExit('their file was run')"
ENTRY_POINT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]


def python(folder, files, *arguments):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    return (done.stdout + done.stderr).strip()


@pytest.mark.parametrize("script", ["analysis.py", "generator.py", "survey.py"])
def test_a_script_may_have_the_name_of_a_package(tmp_path, script):
    assert python(tmp_path, {script: USE}, script) == "2"


def test_a_plain_folder_and_a_survey_module_are_not_in_the_way(tmp_path):
    files = {"analysis/notes.py": THEIRS, "survey.py": THEIRS}
    assert python(tmp_path, files, "-c", USE) == "2"


@pytest.mark.parametrize(
    ("file", "first", "named"),
    [
        ("analysis.py", "", "analysis.py"),
        ("analysis.py", "import analysis; ", "analysis.py"),
        ("generator/__init__.py", "", "generator"),
    ],
)
def test_any_other_module_in_the_way_is_named(tmp_path, file, first, named):
    error = python(tmp_path, {file: ""}, "-c", first + USE).splitlines()[-1]
    assert error.startswith(f"ImportError: {tmp_path / named} hides") and f"my_{named}" in error


@pytest.mark.parametrize(
    "start",
    [
        ["-m", "modesurvey"],
        ["-c", "from {} import {} as main; main()".format(*ENTRY_POINT["modesurvey"].split(":"))],
    ],
)
def test_the_command_runs_beside_such_files(tmp_path, start):
    files = dict.fromkeys(["analysis.py", "generator.py", "survey/__init__.py"], THEIRS)
    assert python(tmp_path, files, *start, "--version") == __version__
