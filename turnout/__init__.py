"""Settings, root URLs, the Celery app, the command line and the demo."""
