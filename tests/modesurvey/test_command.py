import re
import socket
import subprocess
import sys

import pytest

from modesurvey.cli import COMMANDS
from tests.conftest import SMALL
from tests.support import ROOT, run


def test_help_lists_the_commands_and_makes_no_file(tmp_path):
    result = run(tmp_path / "data", "--help")
    assert result.returncode == 0 and all(name in result.stdout for name in COMMANDS)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "environment", "message"),
    [
        ("export nothing ratings", {}, "There is no study 'nothing'"),
        ("create_study .", {}, "directory"),
        ("serve --port 99999", {}, "--port"),
        ("serve", {"MODESURVEY_URL": "study.example.org"}, "MODESURVEY_URL"),
        ("serve", {"MODESURVEY_ULR": "x"}, "MODESURVEY_ULR is set"),
        ("serve", {"MODESURVEY_PORT": "80"}, "MODESURVEY_PORT is set"),
        ("serve", {"DATABSE_URL": "x"}, "Did you mean DATABASE_URL?"),
        ("serve", {"MODESURVEY_SECRET_KEY": "short"}, "MODESURVEY_SECRET_KEY"),
        ("serve", {"DATABASE_URL": "mysql://localhost/x"}, "DATABASE_URL"),
    ],
)
def test_bad_input_gives_one_message(tmp_path, arguments, environment, message):
    result = run(tmp_path / "data", *arguments.split(), env=environment)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr and result.stderr.count("\n") == 1


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run(tmp_path / "data", "serve", "--port", port)
    assert result.returncode == 1 and f"port {port}" in result.stderr


SCRIPT = """
import sys
from modesurvey.cli import main
for arguments in sys.argv[1:]:
    sys.argv = ["modesurvey", *arguments.split()]
    try:
        main()
    except SystemExit as stop:
        assert not stop.code, (arguments, stop.code)
print("loaded:", *sys.modules)
"""


def test_what_computes_nothing_loads_no_scientific_package(tmp_path, monkeypatch):
    (tmp_path / "s.toml").write_text(SMALL)
    (tmp_path / "a.csv").write_text("flat,pair,trio\n1,2,3\n")
    for arguments in [("create_study", "s.toml"), ("import_responses", "s", "a.csv")]:
        assert run(tmp_path / "data", *arguments).returncode == 0
    commands = ["--help", *(f"{name} --help" for name in COMMANDS)]
    commands += ["export s ratings", "export s responses", "export s stimuli", "members s"]
    commands += ["backup b.zip", "restore b.zip --overwrite"]
    monkeypatch.setenv("MODESURVEY_DATA", "data")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    printed = subprocess.check_output(
        [sys.executable, "-c", SCRIPT, *commands], cwd=tmp_path, text=True
    )
    loaded = set(re.findall(r" (\w+)", printed.split("loaded:")[1]))
    assert "django" in loaded
    assert not loaded & {"numpy", "scipy", "sklearn", "matplotlib", "statsmodels", "pandas"}
