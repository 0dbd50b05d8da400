"""What loads inside the task's frame. It gets no cookies, so the ids in the request are its only secrets."""

from urllib.parse import parse_qsl

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from errors import UserError
from marketplace import working
from marketplace.frames import PREVIEW, SANDBOX, pointed_here
from marketplace.models import Question
from marketplace.questions import read_question
from marketplace.views.access import origin

MOST_FIELDS = 10_000


@xframe_options_exempt
@require_safe
def task(request: HttpRequest, code: str) -> HttpResponse:
    question = get_object_or_404(Question.objects.select_related("hit__hit_type"), hit__code=code)
    found = read_question(question.xml)
    if found.form:
        assignment_id = request.GET.get("assignmentId", PREVIEW)
        context = {
            "title": question.hit.hit_type.title,
            "form": found.form,
            "assignment_id": assignment_id,
            "is_preview": assignment_id == PREVIEW,
        }
        html: str = render_to_string("marketplace/question_form.html", context)
    else:
        html = pointed_here(found, origin(request))
    # As a header, the sandbox holds even when the address is opened outside our frame.
    return HttpResponse(html, headers={"Content-Security-Policy": f"sandbox {SANDBOX}"})


@csrf_exempt
@xframe_options_exempt
@never_cache
@require_http_methods(["GET", "POST"])
def external_submit(request: HttpRequest) -> HttpResponse:
    try:
        fields = _fields(request)
    except (RequestDataTooBig, TooManyFieldsSent, ValueError):
        limit = f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes and {MOST_FIELDS:,} fields"
        return _outcome(413, f"An answer can have at most {limit}.")
    if request.content_type == "multipart/form-data" and request.FILES:
        return _outcome(400, "This marketplace takes no files.")
    # A template may leave its hidden field empty, and carry the id in the form's address.
    code = next(filter(str.isalnum, fields.get("assignmentId", [])), "")
    if not code and PREVIEW in fields.get("assignmentId", []):
        return _outcome(400, "This is a preview. Accept the HIT before you submit it.")
    try:
        working.submit(code, fields)
    except Question.DoesNotExist:
        return _outcome(400, "The task sent no assignmentId that this marketplace knows.")
    except UserError as error:
        return _outcome(409, str(error))
    return _outcome(200)


def _fields(request: HttpRequest) -> dict[str, list[str]]:
    if request.content_type == "multipart/form-data":
        fields = dict(request.POST.lists())
        encoded = [request.META.get("QUERY_STRING", "")]
    else:
        # Not request.POST, whose limit of 1,000 fields a long survey can pass.
        fields = {}
        encoded = [request.body.decode(errors="replace"), request.META.get("QUERY_STRING", "")]
    for text in encoded:
        for name, value in parse_qsl(text, keep_blank_values=True, max_num_fields=MOST_FIELDS):
            fields.setdefault(name, []).append(value)
    return fields


def _outcome(status: int, problem: str = "") -> HttpResponse:
    return HttpResponse(render_to_string("marketplace/submitted.html", {"problem": problem}), status=status)
