import os

from modesurvey.server.application import wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "modesurvey.settings")
application = wsgi_application()
