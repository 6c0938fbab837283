import socket

import pytest

from modesurvey.cli import COMMANDS
from tests.support import run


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
