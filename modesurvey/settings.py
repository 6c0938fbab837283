import os
from pathlib import Path
from urllib.parse import urlsplit

from modesurvey import __version__, environment

VERSION = __version__
environment.refuse_mistyped()
DATA_FOLDER = environment.data_folder()
SECRET_KEY = environment.secret_key(DATA_FOLDER)
DATABASES = {"default": environment.database(DATA_FOLDER)}
DATABASE_URL = os.environ.get("DATABASE_URL", "")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
BACKUP_DAYS = 30  # for which an automatic backup is kept
DEBUG = False
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 5000},  # one per item, for several of the largest studies
    }
}

PUBLIC_URL = environment.public_url()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
if SESSION_COOKIE_SECURE:
    SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 30 * 24 * 60 * 60
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "survey.respondent.error_pages.csrf_failure"

INSTALLED_APPS = [
    "generator",
    "survey",
    "analysis",
    "modesurvey",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "modesurvey.middleware.spare_visitors_the_dashboard",
    "django.middleware.security.SecurityMiddleware",
    "modesurvey.middleware.content_security_policy",
    "modesurvey.middleware.let_back_show_results",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "modesurvey.middleware.refuse_large_requests",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
# An upload stays in memory, since it may hold names and addresses. A request has room for it,
# and for the file that it replaces, which returns from the researcher's browser as base64.
MAX_UPLOAD_MEGABYTES = 20
MAX_VISITOR_BYTES = 100_000
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 50 * 10**6
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000  # an import's form may name a column for every item

ROOT_URLCONF = "modesurvey.urls"
WSGI_APPLICATION = "modesurvey.wsgi.application"

# The wheel holds templates/ and static/ inside this package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # spares installations a `collectstatic` step
WHITENOISE_MAX_AGE = 3600  # longer than a respondent stays

# Not in a cookie, which a browser drops with the first response of a double click.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
LOGIN_REDIRECT_URL = "admin:index"
STUDY_REDIRECT_URL = "admin:study"  # a study's first page on the dashboard
BUILT_IN_METHODS = "analysis.study.picks.method_setting.KEYS"  # those that a study file can name
LOGOUT_REDIRECT_URL = "admin:login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]

TIME_ZONE = "UTC"
USE_I18N = False

# Errors only, and nothing that a request carried: a refused request's message quotes its path or
# Referer, which may hold a panel's id.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"anonymous": {"()": "modesurvey.logs.AnonymousFormatter"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "anonymous", "level": "ERROR"}
    },
    "root": {"handlers": ["stderr"], "level": "ERROR"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "huey.consumer": {"level": "CRITICAL"},  # or it reports a lost database without pause
        "django.server": {"handlers": [], "level": "ERROR"},
    },
}
