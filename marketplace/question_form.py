"""Reads a QuestionForm, and checks the answers to one. A malformed form raises ValueError."""

from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from errors import UserError

MEDIA = {
    "image": '<img src="{}" alt="{}">',
    "audio": '<audio controls src="{}" aria-label="{}"></audio>',
    "video": '<video controls src="{}" aria-label="{}"></video>',
}
LIMITS = {
    "Length": {"minLength": "minlength", "maxLength": "maxlength"},
    "IsNumeric": {"minValue": "min", "maxValue": "max"},
    "AnswerFormatRegex": {"errorText": "title"},
}


@dataclass
class Section:
    """A question, or an overview, which has no `name`."""

    content: SafeString
    name: str = ""
    required: bool = False
    choices: dict[str, SafeString] = field(default_factory=dict)
    least: int = 1
    most: int = 1
    has_other: bool = False
    default: str = ""
    lines: int = 1
    # The text box's HTML attributes, by which the browser holds the answer to the form's constraints.
    attributes: dict[str, str] = field(default_factory=dict)

    @property
    def options(self) -> list[tuple[str, SafeString]]:
        """For the template, in which `choices.items` would find a choice named "items"."""
        return list(self.choices.items())

    @property
    def other_name(self) -> str:
        return f"{self.name}.other"


def read_form(root: Element) -> tuple[Section, ...]:
    sections = tuple(Section(_content(part)) if part.tag == "Overview" else _question(part) for part in root)
    names = [section.name for section in sections if section.name]
    if not names or len(set(names)) < len(names):
        raise ValueError("a QuestionForm needs at least one Question, each with its own QuestionIdentifier")
    return sections


def read_answers(form: tuple[Section, ...], fields: dict[str, list[str]]) -> dict[str, list[tuple[str, str]]]:
    """For each question that was answered, the elements of its answer as (tag, text)."""
    answers = {}
    for number, question in enumerate((section for section in form if section.name), start=1):
        given = [value for value in dict.fromkeys(fields.get(question.name, [])) if value.strip()]
        if question.choices:
            parts = [("SelectionIdentifier", value) for value in given]
            if question.has_other and (other := "".join(fields.get(question.other_name, [])).strip()):
                parts.append(("OtherSelectionText", other))
            if parts and not (
                question.least <= len(parts) <= question.most and {*given} <= {*question.choices}
            ):
                raise UserError(
                    f"Question {number} takes {question.least} to {question.most} of its choices."
                )
        else:
            parts = [("FreeText", value) for value in given[:1]]
        if parts:
            answers[question.name] = parts
        elif question.required:
            raise UserError(f"Question {number} needs an answer.")
    return answers


def _question(element: Element) -> Section:
    name, content = element.findtext("QuestionIdentifier", "").strip(), element.find("QuestionContent")
    if element.tag != "Question" or not name or content is None:
        raise ValueError("each Question needs a QuestionIdentifier and QuestionContent")
    question = Section(_content(content), name, element.findtext("IsRequired", "").strip() in ("true", "1"))
    if (selection := element.find("AnswerSpecification/SelectionAnswer")) is not None:
        for choice in selection.iterfind("Selections/Selection"):
            question.choices[choice.findtext("SelectionIdentifier", "").strip()] = _content(choice)
        if not question.choices or "" in question.choices:
            raise ValueError(f"the question {name} needs Selections, each with a SelectionIdentifier")
        question.has_other = selection.find("Selections/OtherSelection") is not None
        several = selection.findtext("StyleSuggestion", "").strip() in ("checkbox", "multichooser")
        question.least = int(selection.findtext("MinSelectionCount", "1"))
        usual = len(question.choices) + question.has_other if several else max(question.least, 1)
        question.most = int(selection.findtext("MaxSelectionCount") or usual)
    elif (text := element.find("AnswerSpecification/FreeTextAnswer")) is not None:
        question.default = text.findtext("DefaultText", "")
        question.lines = int(text.findtext("NumberOfLinesSuggestion", "1"))
        for rule in text.iterfind("Constraints/*"):
            known = LIMITS.get(rule.tag, {})
            question.attributes |= {known[key]: value for key, value in rule.items() if key in known}
            if rule.tag == "IsNumeric":
                question.attributes |= {"type": "number", "step": "any"}
                question.lines = 1
            elif rule.tag == "AnswerFormatRegex":
                # HTML's pattern must match the whole text, and MTurk's any part of it.
                question.attributes["pattern"] = f".*(?:{rule.get('regex', '')}).*"
                question.lines = 1
    else:
        raise ValueError(f"the question {name} needs a FreeTextAnswer or a SelectionAnswer")
    return question


def _content(parent: Element) -> SafeString:
    return mark_safe("".join(_block(part) for part in parent if part.tag != "SelectionIdentifier"))


def _block(element: Element) -> str:
    if element.tag == "Title":
        return format_html("<h2>{}</h2>", element.text or "")
    if element.tag == "Text":
        return format_html("<p>{}</p>", element.text or "")
    if element.tag == "List":
        return format_html(
            "<ul>{}</ul>", format_html_join("", "<li>{}</li>", ([i.text or ""] for i in element))
        )
    if element.tag == "FormattedContent":
        # The requester's own HTML. The form is served in the same sandbox as an HTMLQuestion.
        return element.text or ""
    if element.tag == "Binary" and (markup := MEDIA.get(element.findtext("MimeType/Type", "").strip())):
        return format_html(markup, element.findtext("DataURL", "").strip(), element.findtext("AltText", ""))
    raise ValueError(f"this marketplace cannot show the element {element.tag}")
