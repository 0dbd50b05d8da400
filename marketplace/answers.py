"""Turns a submitted form into the QuestionFormAnswers XML that requesters read."""

import re
from xml.sax.saxutils import escape

from marketplace.question_form import read_answers
from marketplace.questions import Task

NAMESPACE = (
    "http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas/2005-10-01/QuestionFormAnswers.xsd"
)
RESERVED = ("assignmentId", "hitId", "workerId", "turkSubmitTo")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def answer_xml(task: Task, fields: dict[str, list[str]]) -> str:
    """Some clients cut out the first FreeText with a regex: keep the form's order, and add no whitespace."""
    if task.form:
        answers = read_answers(task.form, fields)
    else:
        answers = {
            name: [("FreeText", "|".join(values))] for name, values in fields.items() if name not in RESERVED
        }
    body = "".join(
        f"<Answer>{_elements([('QuestionIdentifier', name), *parts])}</Answer>"
        for name, parts in answers.items()
    )
    return (
        '<?xml version="1.0" encoding="ASCII"?>'
        f'<QuestionFormAnswers xmlns="{NAMESPACE}">{body}</QuestionFormAnswers>'
    )


def _elements(parts: list[tuple[str, str]]) -> str:
    xml = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in parts)
    return NOT_IN_XML.sub("\ufffd", xml).encode("ascii", "xmlcharrefreplace").decode()
