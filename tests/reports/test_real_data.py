"""Published votes give their published figures, through a stored study."""

import csv
import json

import pytest

from tests.reports.votes import cast
from tests.support.studies import study_of

pytestmark = pytest.mark.django_db


def test_summevals_four_scales(real_data, turnout):
    alphas = {"coherence": 0.559128, "consistency": 0.899339, "fluency": 0.726206, "relevance": 0.452634}
    rows = list(csv.DictReader((real_data / "systems/summeval_people.csv").read_text().splitlines()))
    items = {key: n for n, key in enumerate(dict.fromkeys((row["article"], row["system"]) for row in rows))}
    questions = [{"key": key, "type": "scale", "prompt": key, "options": [1, 2, 3, 4, 5]} for key in alphas]
    study = study_of([{"text": str(key)} for key in items], *questions, show=["text"], votes_per_item=3)
    cast(study, [(items[r["article"], r["system"]], r["worker"], {k: r[k] for k in alphas}) for r in rows])
    report = turnout("report", "study")
    for key, alpha in alphas.items():
        figures = report["questions"][key]
        assert figures["krippendorff_alpha_interval"]["value"] == pytest.approx(alpha, abs=1e-6)
        assert figures["mean"]["value"] == pytest.approx(sum(int(row[key]) for row in rows) / len(rows))
        assert figures["icc_two_way"]["value"] is not None
    assert report["least_agreement"]["question"] == "relevance" and "tied" not in report["methods"]


def test_crowdtruths_ticks(real_data, turnout):
    rows = list(map(json.loads, (real_data / "multi/video_people.jsonl").read_text().splitlines()))
    items = {key: n for n, key in enumerate(dict.fromkeys(row["item"] for row in rows))}
    options = sorted({option for row in rows for option in row["label"]})
    question = {"key": "label", "type": "multi", "prompt": "Who?", "options": options}
    study = study_of([{"text": key} for key in items], question, show=["text"])
    cast(study, [(items[row["item"]], row["worker"], {"label": row["label"]}) for row in rows])
    report = turnout("report", "study")
    assert report["krippendorff_alpha"]["value"] == pytest.approx(0.270753, abs=1e-6)
    assert report["krippendorff_alpha_jaccard"]["value"] == pytest.approx(0.292319, abs=1e-6)
