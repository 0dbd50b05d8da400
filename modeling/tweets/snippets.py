"""The summary of the top web page for a tweet, from columns of a file or from a search."""

import html
import os
import re
from collections.abc import Iterable, Sequence
from urllib.parse import urlsplit

from errors import UserError
from jobs.progress import Progress
from modeling.tweets.preprocessing import URL_OR_HASHTAG
from modeling.tweets.resource_table import resource_table
from modeling.tweets.services import Service

WIKIPEDIA = "https://en.wikipedia.org/w/api.php"
# Wikimedia allows the higher rate to clients that say how to reach their operator.
PER_MINUTE = {"anonymous": 10, "with contact": 200, "searxng": 60}
LONGEST_QUERY = 300
COLUMNS = {"question_snippet": ("question", "text"), "prior_snippet": ("prior",)}


def read_snippets(path: str) -> dict[str, str]:
    """By the text that they belong to. They never enter the items, so no worker can be shown one."""
    table = resource_table(path, list(COLUMNS))
    if not any(map(table.find, COLUMNS)):
        raise UserError(f"{table.name} has no column named {' or '.join(COLUMNS)}.")
    return {
        text.strip(): snippet.strip()
        for name, texts in COLUMNS.items()
        if table.find(name)
        for text, snippet in zip(table.column(table.require(*texts)), table.column(name), strict=True)
        if snippet.strip()
    }


def search_snippets(engine: str, texts: Sequence[str], progress: Progress) -> dict[str, str]:
    """Empty where nothing was found."""
    queries = {text: _query(text) for text in texts}
    search = _wikipedia if engine == "wikipedia" else _searxng
    found = search([query for query in queries.values() if query], progress)
    return {text: found.get(query, "") for text, query in queries.items()}


def top_snippet(results: Iterable[tuple[str, str, str]]) -> str:
    """Of (address, title, snippet). The paper's filter: Twitter repeats the tweet, and dictionaries define it."""
    for url, title, snippet in results:
        on_twitter = f".{urlsplit(url).hostname}".endswith((".twitter.com", ".x.com"))
        if snippet and not on_twitter and "dictionary" not in f"{url} {title}".lower():
            return html.unescape(re.sub(r"<[^>]*>", "", snippet)).strip()
    return ""


def _query(text: str) -> str:
    """Words only: handles stay private, and both engines read punctuation as commands."""
    text = re.sub(r"@\w+", " ", URL_OR_HASHTAG.sub(" ", html.unescape(text)))
    return " ".join(re.findall(r"\w+(?:'\w+)?", text.lower()))[:LONGEST_QUERY]


def _wikipedia(queries: Sequence[str], progress: Progress) -> dict[str, str]:
    contact = os.environ.get("TURNOUT_WIKIPEDIA_CONTACT", "").strip()
    if not (contact.isascii() and contact.isprintable()):
        raise UserError("TURNOUT_WIKIPEDIA_CONTACT must be an email or web address in ASCII.")
    agent = f"Turnout ({contact})" if contact else "Turnout"
    rate = PER_MINUTE["with contact" if contact else "anonymous"]
    service = Service("Wikipedia", rate, {"User-Agent": agent}, progress)

    def ask(query: str) -> str:
        fields = {"action": "query", "list": "search", "srsearch": query, "srlimit": 5, "format": "json"}
        pages = service.read(service.call("GET", WIKIPEDIA, params=fields))["query"]["search"]
        return top_snippet(("", page["title"], page["snippet"]) for page in pages)

    return service.answers("snippet from Wikipedia", queries, ask)


def _searxng(queries: Sequence[str], progress: Progress) -> dict[str, str]:
    address = os.environ.get("TURNOUT_SEARXNG_URL", "").rstrip("/").removesuffix("/search")
    if not address.startswith(("http://", "https://")):
        raise UserError("Set TURNOUT_SEARXNG_URL to the address of your SearXNG, with http:// or https://.")
    service = Service("SearXNG", PER_MINUTE["searxng"], {}, progress)

    def ask(query: str) -> str:
        reply = service.call("GET", f"{address}/search", params={"q": query, "format": "json"})
        found = service.read(reply, "Add json to search.formats in its settings.yml.")
        if not found["results"] and found.get("unresponsive_engines"):
            # Otherwise an outage would be remembered as a tweet that has no snippet.
            raise UserError("SearXNG's engines are not answering. Its answers so far are kept: try later.")
        return top_snippet((r["url"], r.get("title", ""), r.get("content", "")) for r in found["results"])

    return service.answers(f"snippet from {address}", queries, ask)
