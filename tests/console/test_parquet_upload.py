"""Parquet files that are sent through the console."""

import io

import polars as pl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Dataset
from jobs.models import Job
from jobs.queueing import wait_for
from tests.support.forms import Tab

pytestmark = pytest.mark.django_db(transaction=True)


def test_uploaded_files_give_items_with_their_splits(staff):
    files = []
    for split in ("train", "test"):
        pl.DataFrame({"text": [f"A text to {split} on"]}).write_parquet(content := io.BytesIO())
        files.append(SimpleUploadedFile(f"{split}.parquet", content.getvalue()))
    Tab(staff, staff.post("/new/", {"files": files}).url).press("Import")
    wait_for(Job.objects.latest("id"))
    assert set(Dataset.objects.get().items.values_list("split", flat=True)) == {"train", "test"}
