from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from jobs.queueing import is_served, queues


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """For anyone. 503 only where workers cannot vote: they can while Celery is down."""
    try:
        return JsonResponse({"database": True, "queues": {queue: is_served(queue) for queue in queues()}})
    except Error:
        return JsonResponse({"database": False}, status=503)
