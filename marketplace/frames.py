"""How a requester's task is shown: the frame's address, its sandbox, and the page that we serve in it."""

import re
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

from django.templatetags.static import static
from django.urls import reverse

from marketplace.models import Assignment, Hit
from marketplace.questions import Task, is_own_host, read_question

PREVIEW = "ASSIGNMENT_ID_NOT_AVAILABLE"
# With no allow-same-origin the page's origin is unique: it can read none of our cookies or pages.
SANDBOX = "allow-scripts allow-forms allow-modals allow-downloads allow-popups allow-popups-to-escape-sandbox"

# Only an address that is an attribute's value or a script's string, so that one in a post's text is kept.
QUOTED = r"""(?<=["'`=])(?:https?:)?//"""
SUBMIT_HOST = re.compile(QUOTED + r"(?:www\.|workersandbox\.)?mturk\.com(?=/mturk/externalSubmit)")
STAND_INS = {
    re.compile(QUOTED + r"[\w./-]*mturk-public[\w./-]*/externalHIT_v1\.js"): "marketplace/external-hit.js",
    re.compile(QUOTED + r"assets\.crowd\.aws/crowd-html-elements\.js"): "marketplace/crowd-form.js",
}


@dataclass(frozen=True)
class Frame:
    url: str
    height: int
    sandbox: str
    # Cookies go to every port of a host, so a task on our host is loaded without them.
    credentialless: bool


def frame_for(hit: Hit, origin: str, assignment: Assignment | None = None) -> Frame:
    task = read_question(hit.question.xml)
    parameters = {"assignmentId": assignment.code if assignment else PREVIEW, "hitId": hit.code}
    if assignment:
        parameters |= {"workerId": assignment.worker.code, "turkSubmitTo": origin}
    there, here = urlsplit(task.url or origin + reverse("mturk:frame", args=[hit.code])), urlsplit(origin)
    query = "&".join(filter(None, [there.query, urlencode(parameters)]))
    # A task on a server of its own keeps its origin, since it needs its own storage and requests.
    ours = is_own_host(there.hostname or "") and there.port in (here.port, None, 80, 443)
    return Frame(
        url=there._replace(query=query).geturl(),
        height=task.height,
        sandbox=SANDBOX if ours else f"{SANDBOX} allow-same-origin",
        credentialless=ours or there.hostname == here.hostname,
    )


def pointed_here(task: Task, origin: str) -> str:
    """The requester's HTML, with our addresses in place of Amazon's."""
    html = SUBMIT_HOST.sub(origin, task.html)
    for address, stand_in in STAND_INS.items():
        html = address.sub(origin + static(stand_in), html)
    return html
