"""A page as MTurk's question XML, and its answer XML as a form."""

import hashlib
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.sax.saxutils import escape

from defusedxml import DefusedXmlException, ElementTree
from django.core import signing
from django.template.loader import render_to_string
from django.urls import reverse

from annotation.address import public_address
from annotation.media.addresses import Addresses, file_key
from annotation.models import Page, Study
from annotation.studies.scopes import of_round
from annotation.work import display, external_pages, framing, surveys
from annotation.work.answering import BadAnswers
from annotation.work.items import load_items
from crowds.models import Hit

SCHEMAS = "http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas"
MAX_BYTES = 65_535
# XML forbids these even as references, and a page shows nothing for them.
CONTROL_CHARACTERS = dict.fromkeys({*range(32), 127} - {9, 10, 13})


def page_signer() -> signing.Signer:
    return signing.Signer(salt="hit", sep=".")


def study_for(page: Page, hit: Hit | None) -> Study:
    """The study as a HIT shows it: with its round's questions, and the instructions that it was made with."""
    study = of_round(Study.objects.get(id=page.study_id), page.round)
    if hit:
        study.instructions = study.instructions_versions.get(number=hit.instructions_version).text
    return study


def hit_viewer(page: Page, visit: str) -> str:
    return f"hit {page.id} {visit}"


def _addresses(page: Page, assignment: str) -> Addresses:
    """Where a HIT's files are. Each assignment has addresses of its own."""
    visit = hashlib.sha256(assignment.encode(errors="replace")).hexdigest()[:12]
    return lambda item, column: reverse(
        "hit_file",
        args=[page_signer().sign(str(page.id)), visit, file_key(hit_viewer(page, visit), item, column)],
    )


def hit_page(study: Study, page: Page, seed: str | None = None, **context: Any) -> str:
    """A page as a HIT shows it. Its options are shuffled by this seed, or without one by the page's script."""
    items, task = load_items(page.item_ids), study.task
    shown, for_survey = (
        external_pages.as_shown(study, items, seed or "", _addresses(page, seed or "")),
        surveys.as_shown(study, None),
    )
    return render_to_string(
        "task/hit.html",
        {
            "title": study.title,
            "instructions": framing.markdown(study.instructions),
            "consent": framing.markdown(study.consent),
            "shown": external_pages.written_orders(study, shown),
            "shuffle": task.shuffles and seed is None,
            "surveys": [
                display.questions_html(task, questions, start, for_survey)
                for part, start in surveys.FIELDS.items()
                if (questions := surveys.as_optional(surveys.questions_of(study, part)))
            ],
            **framing.frame_context(task),
            **display.page_context(study, items, shown),
            **context,
        },
    )


def html_question(study: Study, page: Page) -> str:
    """A HIT that needs no server. It is ASCII, as MTurk refused emoji as they are."""
    frame = framing.frame_context(study.task)
    styles, scripts = (
        framing.inlined("base.css", *frame["styles"]),
        framing.inlined("hit.js", *frame["scripts"]),
    )
    html = hit_page(study, page, own_styles=styles, own_scripts=scripts)
    html = html.translate(CONTROL_CHARACTERS).encode("ascii", "xmlcharrefreplace").decode()
    content = html.replace("]]>", "]]]]><![CDATA[>")
    return (
        f'<HTMLQuestion xmlns="{SCHEMAS}/2011-11-11/HTMLQuestion.xsd">'
        f"<HTMLContent><![CDATA[{content}]]></HTMLContent><FrameHeight>0</FrameHeight></HTMLQuestion>"
    )


def external_question(study: Study, page: Page) -> str:
    url = public_address() + reverse("hit", args=[page_signer().sign(str(page.id))])
    return (
        f'<ExternalQuestion xmlns="{SCHEMAS}/2006-07-14/ExternalQuestion.xsd">'
        f"<ExternalURL>{escape(url)}</ExternalURL><FrameHeight>0</FrameHeight></ExternalQuestion>"
    )


FORMS = {"html": html_question, "external": external_question}


def read_answer(xml: str) -> dict[str, str]:
    try:
        answers = ElementTree.fromstring(xml).findall("{*}Answer")
    except (ParseError, DefusedXmlException, ValueError, LookupError):
        raise BadAnswers("The answer is not readable XML.") from None
    form = {a.findtext("{*}QuestionIdentifier", ""): a.findtext("{*}FreeText", "") for a in answers}
    if len(form) < len(answers):
        raise BadAnswers("A field has more than one answer.")
    return form
