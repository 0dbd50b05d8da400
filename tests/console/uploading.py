"""Sends files to the console, and reads its previews."""

import html
import re
from pathlib import Path
from urllib.parse import urljoin

from django.core.files.uploadedfile import SimpleUploadedFile

from jobs import running
from jobs.models import Job
from tests.support.forms import Tab

CASES = Path(__file__).parents[1] / "cases"


def files(*given):
    """Each is a case's path, or a name and a text."""
    return [
        SimpleUploadedFile(Path(each).name, (CASES / each).read_bytes())
        if isinstance(each, str)
        else SimpleUploadedFile(each[0], each[1].encode())
        for each in given
    ]


def new(staff, *given, button="Continue"):
    return Tab(staff, "/new/").press(button, files=files(*given))


def votes(staff, *given):
    return new(staff, *given, button="These are votes")


def add(staff, holds, *given):
    return Tab(staff, "/studies/study/files/").press("Continue", holds=holds, files=files(*given))


def words(tab):
    """What the page says, which never has a flag or a command in it."""
    said = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", tab.text)).split())
    assert not re.search(r" --[a-z]|import_[a-z]", said), said
    return said


def follow(tab, link):
    address = html.unescape(re.search(rf'href="([^"]*)"[^>]*>(<b>)?{link}', tab.text)[1])
    return Tab(tab.client, urljoin(tab.path, address))


def store(tab, button="Import", **typed):
    """Press the button, run the job, and open the job's page."""
    before = Job.objects.count()
    tab = tab.press(button, **typed)
    assert Job.objects.count() == before + 1, words(tab)
    running.run(Job.objects.latest("id").id)
    return Tab(tab.client, tab.path)
