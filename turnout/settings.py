"""All settings. Those that users change come from the environment: see docs/settings.md."""

import hmac
from pathlib import Path
from urllib.parse import urlsplit

import environ

from turnout.home import home_folder, stored_secret

env = environ.Env()

TURNOUT_HOME = home_folder()
# The address that workers use, where it is not this machine's own.
TURNOUT_URL = env.str("TURNOUT_URL", "").rstrip("/")
# Where a Celery worker on another machine reaches the web server.
TURNOUT_INTERNAL_URL = env.str("TURNOUT_INTERNAL_URL", "").rstrip("/")

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

SECRET_KEY = env.str("TURNOUT_SECRET_KEY", "") or stored_secret(TURNOUT_HOME / "secret_key")
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("TURNOUT_HOSTS", default=[])]
if TURNOUT_URL:
    ALLOWED_HOSTS.append(urlsplit(TURNOUT_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [TURNOUT_URL]
if TURNOUT_URL.startswith("https:"):
    # Turnout speaks plain HTTP, so an https address means that a proxy or a tunnel stands in front.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(TURNOUT_URL).netloc
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    # Called from beside the server, with no proxy in between.
    SECURE_REDIRECT_EXEMPT = [r"^health/$", r"^mturk/api/?$"]
    SECURE_HSTS_SECONDS = 30 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "turnout",
    "console",
    "reports",
    "modeling",
    "pairs",
    "marketplace",
    "crowds",
    "annotation",
    "jobs",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "turnout.guards.front_door",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "turnout.guards.upload_limit",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
AUTHENTICATION_BACKENDS = ["console.accounts.LimitedLogins"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
ROOT_URLCONF = "turnout.urls"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["console.templatetags.sending"],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
# Served from where they were installed, so that there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 600
# A page of 1,000 questions, or the builder with its options, has several fields for each.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 30_000
MEDIA_ROOT = Path(env.str("TURNOUT_FILES", "") or TURNOUT_HOME / "files")

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db_url("DATABASE_URL")}
else:
    DATABASES = {
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": TURNOUT_HOME / "turnout.sqlite3"}
    }
DATABASES["default"].update(CONN_MAX_AGE=None, CONN_HEALTH_CHECKS=True)
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["OPTIONS"] = {
        # A deferred transaction that meets a writer fails at once instead of waiting its turn.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # FULL, because a vote that was acknowledged must survive a power cut.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32000",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.str("REDIS_URL", "")
if REDIS_URL.startswith("rediss:") and "ssl_cert_reqs" not in REDIS_URL:
    # Left to itself, Celery would take any certificate.
    REDIS_URL += ("&" if "?" in REDIS_URL else "?") + "ssl_cert_reqs=required"
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.1}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False

# Kind of job: (queue, function). Each queue has its own worker, so training never delays a payment.
TURNOUT_JOBS = {
    "train": ("compute", "modeling.training.train_job"),
    "apply": ("compute", "modeling.predicting.apply_job"),
    "rate": ("compute", "modeling.llm.rating.rate_job"),
    "tables": ("compute", "modeling.papers.tables_job"),
    "cell": ("compute", "modeling.papers.cell_job"),
    "explain": ("quick", "modeling.explaining.explain_job"),
    "summarise": ("quick", "reports.summaries.summarise_job"),
    "index items": ("quick", "reports.items.index.index_job"),
    "release": ("compute", "console.releases.release_job"),
    "upload": ("quick", "console.uploads.upload_job"),
    "long upload": ("compute", "console.uploads.upload_job"),
    "sync": ("crowds", "crowds.syncing.sync_job"),
}
# Functions that a queue's worker calls every few seconds, to enqueue what is due.
TURNOUT_SCHEDULE = {"crowds": ["crowds.syncing.enqueue_due"]}
TURNOUT_SYNC_SECONDS = env.float("TURNOUT_SYNC_SECONDS", 30)
TURNOUT_CROWD_TIMEOUT_SECONDS = env.float("TURNOUT_CROWD_TIMEOUT_SECONDS", 30)

TURNOUT_MTURK_ENDPOINT = env.str("TURNOUT_MTURK_ENDPOINT", "marketplace")
TURNOUT_PROLIFIC_TOKEN = env.str("TURNOUT_PROLIFIC_TOKEN", "")
TURNOUT_PROLIFIC_ENDPOINT = env.str("TURNOUT_PROLIFIC_ENDPOINT", "https://api.prolific.com/api/v1")
TURNOUT_PROLIFIC_COMPLETION_URL = "https://app.prolific.com/submissions/complete"
TURNOUT_LLM_ENDPOINT = env.str("TURNOUT_LLM_ENDPOINT", "").rstrip("/")
# The hub models that any collaborator may run here. A name can also be a folder on the server, or a huge download.
TURNOUT_LLM_MODELS = env.list("TURNOUT_LLM_MODELS", default=["HuggingFaceTB/SmolLM2-135M-Instruct"])
TURNOUT_LLM_KEY = env.str("TURNOUT_LLM_KEY", "")
# What the publisher signs with, and the built-in marketplace accepts: an id and a secret.
TURNOUT_MARKETPLACE_KEY = (
    "TURNOUTPUBLISHER",
    hmac.new(SECRET_KEY.encode(), b"marketplace", "sha256").hexdigest(),
)

# A running job with no heartbeat for this long is taken for dead, and runs again.
TURNOUT_JOB_LAPSE_SECONDS = env.float("TURNOUT_JOB_LAPSE_SECONDS", 20)

TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "turnout.guards.WithoutSecrets",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Its warnings are about each refused request, which anyone can cause.
        "django": {"handlers": [], "level": "ERROR"},
        "django.security": {"level": "CRITICAL"},
        "django.security.DisallowedHost": {"level": "ERROR"},
        "jobs": {"level": env.str("TURNOUT_LOG_LEVEL", "WARNING").upper()},
    },
}
