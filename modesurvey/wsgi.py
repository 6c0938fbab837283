"""The application for another WSGI server. `serve` does not use this module."""

import os
from threading import Thread

from modesurvey.server.application import django_application
from modesurvey.server.housekeeping import keep_house

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "modesurvey.settings")
application = django_application()
Thread(target=keep_house, daemon=True).start()
