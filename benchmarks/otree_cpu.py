"""Server CPU per finished respondent, beside oTree's for the same five pages of four questions.

oTree gets an environment of its own, from PyPI. Both use SQLite. Linux only. Exits 1 on a miss.
"""

import argparse
import json
import os
import socket
import sqlite3
import subprocess
import sys
import time
import venv
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from benchmarks.harness import data_folder, output, print_table, server
from benchmarks.postgres import free_port
from benchmarks.visitors import Visitor, stored_as_acknowledged

OTREE, MOST_SHARE = "otree==6.0.15", 0.2
WARM_UP, EACH_ROUND = 10, 30
SETTINGS = """
SESSION_CONFIGS = [dict(name="modes", app_sequence=["modes"], num_demo_participants=1)]
SESSION_CONFIG_DEFAULTS = dict(real_world_currency_per_point=1, participation_fee=0)
LANGUAGE_CODE, REAL_WORLD_CURRENCY_CODE, SECRET_KEY = "en", "USD", "only for the benchmark"
"""
APP = """
from otree.api import *
class C(BaseConstants):
    NAME_IN_URL, PLAYERS_PER_GROUP, NUM_ROUNDS = "modes", None, 1
class Subsession(BaseSubsession): pass
class Group(BaseGroup): pass
class Player(BasePlayer):
    for n in range(1, 21):
        locals()[f"q{n}"] = models.IntegerField(
            label="How many clusters do you see?", widget=widgets.RadioSelectHorizontal,
            choices=[[1, "1 (or none)"], [2, "2"], [3, "3"], [4, "4 or more"]])
    del n
"""


def write_project(folder: Path, pictures: list[str]) -> None:
    """Writes oTree's project. Unlike modesurvey's study, it has no welcome page."""
    for name in ("modes", "_static"):
        (folder / name).mkdir(parents=True)
    (folder / "settings.py").write_text(SETTINGS)
    app = APP
    for page in range(1, 6):
        numbers = range(4 * page - 3, 4 * page + 1)
        fields = [f"q{number}" for number in numbers]
        app += f"class P{page}(Page):\n    form_model, form_fields = 'player', {fields}\n"
        cards = "".join(f"<img src=\"/static/{n}.svg\">{{{{ formfield 'q{n}' }}}}" for n in numbers)
        (folder / f"modes/P{page}.html").write_text(
            f"{{{{ block content }}}}{cards}{{{{ next_button }}}}{{{{ endblock }}}}"
        )
    (folder / "modes/__init__.py").write_text(app + "page_sequence = [P1, P2, P3, P4, P5]\n")
    for number, picture in enumerate(pictures, 1):
        (folder / f"_static/{number}.svg").write_text(picture)


def install_otree(folder: Path) -> Path:
    venv.create(folder, with_pip=True)
    subprocess.run([folder / "bin/pip", "install", OTREE], check=True, capture_output=True)
    return folder


@contextmanager
def otree(programs: Path, folder: Path, people: int) -> Iterator[tuple[int, int, Iterator[str]]]:
    """Yields its process id, its port and a link for each respondent, made before timing."""
    env = {key: value for key, value in os.environ.items() if key != "DATABASE_URL"}
    env |= {"OTREE_PRODUCTION": "1", "PATH": f"{programs.resolve()}:{env['PATH']}"}
    command = ["otree", "prodserver", f"127.0.0.1:{(port := free_port())}"]
    with subprocess.Popen(
        command, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            for _ in range(300):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)

            def call(path: str, body: object) -> str:
                request = Request(
                    f"http://127.0.0.1:{port}/api/{path}",
                    json.dumps(body).encode(),
                    {"Content-Type": "application/json"},
                )
                return str(build_opener(ProxyHandler({})).open(request).read().decode())

            session = json.loads(
                call("sessions", {"session_config_name": "modes", "num_participants": people})
            )
            listed = json.loads(call(f"get_session/{session['code']}", {}))["participants"]
            yield process.pid, port, (f"/InitializeParticipant/{each['code']}" for each in listed)
        finally:
            for each in family(process.pid):
                each.terminate()


def family(pid: int) -> list[psutil.Process]:
    first = psutil.Process(pid)
    return [first, *first.children(recursive=True)]


def cpu_seconds(pid: int) -> float:
    """Returns the CPU time of a process and of all below it, also of those that have ended."""
    return sum(sum(process.cpu_times()[:4]) for process in family(pid))


def cost(pid: int, take_part: Callable[[], Visitor], people: int) -> float:
    before = cpu_seconds(pid)
    for _ in range(people):
        if len(take_part().saved) != 20:
            sys.exit("A simulated respondent did not finish.")
    return cpu_seconds(pid) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help=f"of {EACH_ROUND} respondents")
    parser.add_argument("--otree", type=Path, help=f"an environment that has {OTREE} already")
    options = parser.parse_args()
    sizes = [WARM_UP] + [EACH_ROUND] * options.rounds
    with data_folder() as folder:
        output("create_study", "published", "--open")
        with closing(sqlite3.connect(folder / "modesurvey.sqlite3")) as database:
            rows = database.execute("SELECT picture FROM survey_item ORDER BY position")
            write_project(folder / "otree", [picture for (picture,) in rows])
        programs = (options.otree or install_otree(folder / "environment")) / "bin"
        visitors: list[Visitor] = []
        with server() as ours, otree(programs, folder / "otree", 2 * sum(sizes)) as theirs:
            pid, port, links = theirs

            def of_ours() -> Visitor:
                visitors.append(Visitor([ours.port], len(visitors), with_files=True))
                return visitors[-1].take_part("/s/published/")

            def of_theirs(with_files: bool) -> Visitor:
                return Visitor([port], 0, with_files).take_part(next(links))

            sides: dict[str, tuple[int, Callable[[], Visitor]]] = {
                "oTree, its pages alone": (pid, partial(of_theirs, False)),
                "oTree, with pictures, styles and scripts": (pid, partial(of_theirs, True)),
                "modesurvey, with pictures and styles": (ours.process.pid, of_ours),
            }
            _, *rounds = ([cost(*side, people) for side in sides.values()] for people in sizes)
            memory = [each.memory_full_info().pss / 1e6 for each in family(ours.process.pid)]
        whole = stored_as_acknowledged(visitors, output("export", "published", "responses"))
    costs = [1e3 * sum(side) / sum(sizes[1:]) for side in zip(*rounds, strict=True)]
    print_table(
        ["Server", "CPU per respondent", "Of oTree's pages alone"],
        (
            [name, f"{ms:.1f} ms", f"{ms / costs[0]:.0%}"]
            for name, ms in zip(sides, costs, strict=True)
        ),
    )
    print(f"\nTarget: {MOST_SHARE:.0%}. Its {len(memory)} processes hold {sum(memory):.0f} MB.")
    sys.exit(0 if whole and costs[-1] / costs[0] <= MOST_SHARE else "A target was missed.")


if __name__ == "__main__":
    main()
