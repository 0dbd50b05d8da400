"""Reads a HIT's question: an HTMLQuestion, an ExternalQuestion or a QuestionForm."""

from dataclasses import dataclass
from urllib.parse import urlsplit
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree
from django.conf import settings
from django.http.request import validate_host

from marketplace.errors import RequestError
from marketplace.question_form import Section, read_form

MOST_BYTES = 65_535


@dataclass(frozen=True)
class Task:
    """Has one of `html`, `url` and `form`. A height of 0 fits the window."""

    html: str = ""
    url: str = ""
    form: tuple[Section, ...] = ()
    height: int = 0


def check_question(xml: str) -> None:
    size = len(xml.encode())
    if size > MOST_BYTES:
        raise RequestError(f"The Question has {size:,} bytes, and can have at most {MOST_BYTES:,}.")
    if url := read_question(xml).url:
        _check_url(url)


def read_question(xml: str) -> Task:
    try:
        root = ElementTree.fromstring(xml.strip(), forbid_dtd=True)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        if root.tag == "HTMLQuestion":
            return Task(html=_required(root, "HTMLContent"), height=_height(root))
        if root.tag == "ExternalQuestion":
            return Task(url=_required(root, "ExternalURL"), height=_height(root))
        if root.tag == "QuestionForm":
            return Task(form=read_form(root))
        raise ValueError("the root must be HTMLQuestion, ExternalQuestion or QuestionForm")
    except (ParseError, DefusedXmlException, ValueError) as error:
        message = f"There was an error parsing the XML question or answer data in your request: {error}."
        raise RequestError(message, "XMLParseError") from None


def _required(root: Element, tag: str) -> str:
    if text := root.findtext(tag, "").strip():
        return text
    raise ValueError(f"{root.tag} needs text or CDATA in {tag}")


def _height(root: Element) -> int:
    height = _required(root, "FrameHeight")
    if not height.isdecimal():
        raise ValueError("FrameHeight must be a whole number of pixels")
    return int(height)


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        host, _ = parts.hostname or "", parts.port
    except ValueError:
        host = ""
    # Browsers read a backslash as a slash, and would then find another host than we did.
    if not host or "\\" in parts.netloc or parts.scheme not in ("http", "https"):
        raise RequestError("The ExternalURL must be a whole address that starts with https://.")
    if parts.scheme == "http" and not is_own_host(host):
        raise RequestError("The ExternalURL must use https://, unless it is on loopback or on this host.")


def is_own_host(hostname: str) -> bool:
    return validate_host(f"[{hostname}]" if ":" in hostname else hostname, settings.ALLOWED_HOSTS)
