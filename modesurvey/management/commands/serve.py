import multiprocessing
import secrets
import signal
import socket
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

import django
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandParser
from django.db import connection

from generator.errors import InputError
from modesurvey.server.network import is_on_a_network
from modesurvey.server.web import default_workers, running
from survey import demo
from survey.database import one_at_a_time
from survey.management.base import ProductCommand
from survey.models import Study

FIRST_USER = "admin"
MAX_WORKERS = 56  # Windows waits for at most 63 processes at once
ONLY_HERE = (
    "No one else can open these links: they work on this computer only. For a network that you "
    "trust, add --host 0.0.0.0. For the internet, set MODESURVEY_URL as "
    "docs/how-to/hosting.md describes."
)
ON_EVERY_ADDRESS = (
    "No one else can open a link to localhost. Give others this computer's name or address in "
    "its place, or set MODESURVEY_URL."
)
ON_A_NETWORK = (
    "Warning: {} is on a network file system, where SQLite can lose or damage answers. Stop the "
    "server, move that folder to a disk of this computer and name it in MODESURVEY_DATA; "
    "or use PostgreSQL."
)


class Command(ProductCommand):
    help = "Prepare the database and run a production server."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument(
            "--workers",
            type=int,
            default=default_workers(),
            help="processes that answer requests; default: one for each core, up to 16",
        )
        parser.add_argument(
            "--demo",
            action="store_true",
            help="add the published study, and a copy with simulated respondents",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if not 1 <= options["workers"] <= MAX_WORKERS:
            raise InputError(f"--workers must be from 1 to {MAX_WORKERS}.")
        listener = _bind(options["host"], options["port"])
        host, port = listener.getsockname()[:2]
        if not settings.PUBLIC_URL and not ip_address(host).is_loopback:
            settings.ALLOWED_HOSTS = ["*"]  # reached by whatever the network calls this machine
        if connection.vendor == "sqlite" and is_on_a_network(settings.DATA_FOLDER):
            self.note(ON_A_NETWORK.format(settings.DATA_FOLDER))
        if options["demo"]:
            self._add_demo()
        for each in (signal.SIGINT, signal.SIGTERM):  # a shell's `&` has the first one ignored
            signal.signal(each, signal.default_int_handler)
        with suppress(KeyboardInterrupt), running(listener, options["workers"]) as children:
            with one_at_a_time():
                self._announce(host, port)
            children.keep_alive()

    def _add_demo(self) -> None:
        if (missing := demo.missing()) and demo.is_settled():
            self.note(
                f"The demo's deleted studies stay deleted: {', '.join(sorted(missing))}. "
                f"To get them back, delete {demo.marker()} and start again."
            )
        elif missing:
            self.note("Drawing the demo's pictures…")
            # In another process, so that the server does not keep the scientific packages.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), django.setup) as pool:
                pool.submit(demo.create).result()
        demo.settle()

    def _announce(self, host: str, port: int) -> None:
        address = ip_address(host)
        name = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
        origin = f"http://{name}:{port}"
        lines = [
            f"Questionnaire  {study.link(origin)}"
            for study in Study.objects.order_by("slug")
            if study.takes_respondents
        ]
        lines.append(f"Dashboard      {settings.PUBLIC_URL or origin}/admin/")
        if User.objects.exists():
            self.note("Lost your password? Run: modesurvey changepassword USERNAME")
        else:
            password = secrets.token_urlsafe(15)
            User.objects.create_superuser(FIRST_USER, password=password)
            lines += [f"Username       {FIRST_USER}", f"Password       {password}"]
            self.note("Keep this password: it is shown only once.")
        self.stdout.write("\n".join(lines))
        self.stdout.flush()
        if not settings.PUBLIC_URL and address.is_loopback:
            self.note(ONLY_HERE)
        elif not settings.PUBLIC_URL and address.is_unspecified:
            self.note(ON_EVERY_ADDRESS)
        self.note(f"The data is in {settings.DATA_FOLDER}. Stop the server with Ctrl+C.")


def _bind(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        # Not listening yet: whoever waits for the port finds the demo ready.
        listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)  # drops vanished clients
        if hasattr(socket, "SO_REUSEPORT"):  # POSIX; on Windows this option would share the port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot serve on {host}, port {port}: {error}. Choose another --port or --host."
        ) from None
    return listener
