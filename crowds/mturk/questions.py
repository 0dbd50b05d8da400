"""A page as MTurk's question XML, and its answer XML as a form."""

import random
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.sax.saxutils import escape

from defusedxml import DefusedXmlException, ElementTree
from django.core import signing
from django.template.loader import render_to_string
from django.urls import reverse

from annotation.address import public_address
from annotation.models import Page, Study
from annotation.questions import KINDS
from annotation.questions.pair import neutral_order
from annotation.work import display
from annotation.work.voting import BadAnswers

SCHEMAS = "http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas"
MAX_BYTES = 65_535
# XML forbids these even as references, and a page shows nothing for them.
CONTROL_CHARACTERS = dict.fromkeys({*range(32), 127} - {9, 10, 13})


def page_signer() -> signing.Signer:
    return signing.Signer(salt="hit", sep=".")


def hit_page(study: Study, page: Page, seed: str | None = None, **context: Any) -> str:
    """A page as a HIT shows it. Pairs are shuffled by this seed, or without one by the page's script."""
    items = display.load_items(page.item_ids)
    content = display.page_context(study, items, [neutral_order(item) for item in items])
    is_pair, draw = len(KINDS[study.kind].orders) > 1, random.Random(seed)
    shown = []
    for card in content["cards"] if is_pair else []:
        if seed is not None and draw.random() < 0.5:
            card["choices"][:2] = card["choices"][1::-1]
        shown.append("".join(choice["value"] for choice in card["choices"][:2]))
    return render_to_string(
        "task/hit.html",
        {
            "title": study.title,
            "instructions": display.markdown(study.instructions),
            "consent": display.markdown(study.consent),
            "shown": ",".join(shown),
            "shuffle": is_pair and seed is None,
            **content,
            **context,
        },
    )


def html_question(study: Study, page: Page) -> str:
    """A HIT that needs no server. It is ASCII, as MTurk refused emoji as they are."""
    styles, scripts = display.inlined("base.css", "task.css"), display.inlined("keys.js", "hit.js")
    html = hit_page(study, page, styles=styles, scripts=scripts)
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
