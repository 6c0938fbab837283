"""The `modesurvey` command, which `manage.py` also runs."""

import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError, OperationalError, connection

from generator.errors import InputError
from modesurvey import __version__
from modesurvey.backups.automatic import remove_expired
from modesurvey.backups.upgrade import prepare_database
from survey.erasure import finish_erasing

# Listed here because asking the commands themselves would import their scientific packages.
COMMANDS = {
    "serve": "Run the questionnaire and the dashboard (try --demo)",
    "worker": "Run jobs on a further machine",
    "create_study": "Create a study from a TOML file or a built-in name",
    "plan": "Find how many items and respondents a study needs",
    "import_responses": "Add answers collected elsewhere",
    "simulate": "Add simulated respondents to a study that has no real ones",
    "export": "Write one of a study's tables as CSV",
    "report": "Write a study's replication package",
    "own_method": "Enter your own method's picks into a study's comparison",
    "agreement": "Kappa and alpha, with intervals, for any table of ratings",
    "quantify": "Split a numeric column of your own table into states",
    "clusters": "Count the clusters and the independent variables in a table",
    "backup": "Write everything that is stored to one file",
    "restore": "Rebuild everything from a backup",
    "members": "List or change who may see a study",
    "createsuperuser": "Add an account that also manages the others",
    "changepassword": "Set a researcher's password",
}
# These need no database, or must find it as it is.
UNPREPARED = {"agreement", "backup", "clusters", "quantify"}
HELP = {"-h", "--help"}


def _keep_house() -> None:
    """Does what a server does in the background, since none may be running."""
    remove_expired()
    finish_erasing()
    connection.close()


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "modesurvey.settings"
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["-h"], ["--help"]):
        print("usage: modesurvey COMMAND [--help]\n")
        print("\n".join(f"  {name:<18}{purpose}" for name, purpose in COMMANDS.items()))
        return
    if arguments == ["--version"]:
        print(__version__)
        return
    try:
        django.setup()
        is_work = arguments[0] in COMMANDS.keys() - UNPREPARED and HELP.isdisjoint(arguments)
        if (is_work or arguments == ["migrate"]) and (saved := prepare_database()):
            print(f"The database was upgraded. Its earlier state is in {saved}.", file=sys.stderr)
        execute_from_command_line(["modesurvey", *arguments])
        if is_work or (arguments[0] == "backup" and HELP.isdisjoint(arguments)):
            _keep_house()
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (InputError, ImproperlyConfigured) as error:
        sys.exit(f"Error: {error}")
    except OperationalError as error:
        sys.exit(f"Error: the database cannot be used: {error}")
    except DatabaseError as error:
        if type(error) is not DatabaseError:  # SQLite raises the bare class for a damaged file
            raise
        sys.exit(
            f"Error: the database seems damaged: {error}. Move modesurvey.sqlite3, with its -wal "
            f"and -shm files, out of {settings.DATA_FOLDER}; then run `modesurvey restore FILE`."
        )
    except OSError as error:
        sys.exit(
            f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}"
        )
    except KeyboardInterrupt:
        sys.exit(130)
