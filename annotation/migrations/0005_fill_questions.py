"""Items' texts become fields, a study's one question becomes its task, and a vote's label its answers."""

import json
import re
from typing import Any

from django.db import migrations
from django.db.models import F, TextField
from django.db.models.functions import Cast, JSONObject

PRIORS = ("Before it", "Prior tweet", "Prior")
WIDE_FROM, ITEMS_MEASURED, ITEMS_AT_ONCE = 900, 300, 5000


def column_name(heading: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]+", "_", heading).strip("_").casefold()


class Layout:
    """The columns of one dataset, found as its items are rewritten."""

    def __init__(self, dataset: Any) -> None:
        self.given = dataset.settings.get("columns", {})
        self.names: list[str] = []
        self.context: dict[str, str] = {}
        self.is_ama, is_pairs = dataset.kind == "pairs" and dataset.source == "posts", dataset.kind == "pairs"
        self.text = self.add(self.given.get("text") or ("text_a" if is_pairs else "text"))
        self.other = self.add(self.given.get("other") or "text_b") if is_pairs else ""
        self.ids = [self.add("id_a"), self.add("id_b")] if self.is_ama else []
        for heading in dataset.settings.get("context", []):
            self.context_column(heading.replace("_", " "))

    def add(self, heading: str) -> str:
        name = column_name(heading)
        while name in self.names:
            name += "_2"
        self.names.append(name)
        return name

    def context_column(self, title: str) -> str:
        if title not in self.context:
            self.context[title] = self.add(self.given.get("prior") or "prior" if title in PRIORS else title)
        return self.context[title]

    def fields(self, item: Any) -> dict[str, str]:
        if item.thread.startswith("check:") and not item.dataset_id:
            fields = dict(item.context)
        else:
            fields = {self.context_column(title): text for title, text in item.context}
        fields[self.text] = item.text
        fields |= {column: option["text"] for column, option in zip([self.text, self.other], item.options)}
        fields |= {column: option["id"] for column, option in zip(self.ids, item.options)}
        return {column: text for column, text in fields.items() if text}

    def columns(self, has_label: bool) -> dict[str, Any]:
        label = column_name(self.given.get("label") or ("answered" if self.is_ama else "label"))
        return {
            "names": self.names,
            "text": self.text,
            "other": self.other,
            "ids": self.ids,
            "context": [[column, title] for title, column in self.context.items()],
            "label": (f"{label}_2" if label in self.names else label) if has_label else "",
        }


def rewrite(items: Any, layout: Layout, editor: Any, are_checks: bool = False) -> None:
    last = 0
    while some := list(items.filter(id__gt=last).order_by("id")[:ITEMS_AT_ONCE]):
        rows = [
            (json.dumps(layout.fields(item)), json.dumps({"label": item.truth}) if are_checks else None, item.id)
            for item in some
        ]
        with editor.connection.cursor() as cursor:
            cursor.executemany('UPDATE annotation_item SET "fields" = %s, "references" = %s WHERE id = %s', rows)
        last = some[-1].id


def task_of(study: Any, dataset: Any) -> dict[str, Any]:
    columns, labels = dataset.columns_json, study.labels
    question = {"key": "label", "prompt": study.question or "?", "reference": columns["label"]}
    show = [{"column": "thread", "as": "thread"}] if dataset.kind == "pairs" and dataset.threads.exists() else []
    show += [{"column": column, "title": title, "as": "context"} for column, title in columns["context"]]
    if study.kind == "pair":
        question |= {"type": "compare", "fields": [columns["text"], columns["other"]], "ids": columns["ids"]}
        question["names"] = [label["name"] for label in labels[:2]]
        if labels[2:]:
            question |= {"tie": labels[2]["name"], "tie_help": labels[2]["help"]}
    else:
        show.append({"column": columns["text"], "title": ""})
        question |= {"type": "scale" if study.kind == "scale" else "choice", "options": labels}
    if study.discard_label:
        question["discard"] = study.discard_label
    measured = dataset.items.order_by("id").values_list("fields", flat=True)[:ITEMS_MEASURED]
    lengths = sorted(sum(len(text) for name, text in each.items() if name not in columns["ids"]) for each in measured)
    layout = "wide" if lengths and lengths[len(lengths) * 9 // 10] > WIDE_FROM else "narrow"
    return {"show": show, "layout": layout, "questions": [question]}


def fill_items_and_studies(apps: Any, editor: Any) -> None:
    Item = apps.get_model("annotation", "Item")
    for dataset in apps.get_model("annotation", "Dataset").objects.all():
        layout = Layout(dataset)
        rewrite(dataset.items.all(), layout, editor)
        for study in dataset.studies.all():
            for ids in study.pages.exclude(purpose="work").values_list("item_ids", flat=True):
                rewrite(Item.objects.filter(id__in=ids), layout, editor, are_checks=True)
        dataset.columns_json = layout.columns(dataset.items.exclude(truth="").exists())
        dataset.save(update_fields=["columns_json"])
        for study in dataset.studies.all():
            study.task_json = json.dumps(task_of(study, dataset))
            study.save(update_fields=["task_json"])


def fill_votes(apps: Any, editor: Any) -> None:
    votes = apps.get_model("annotation", "Vote").objects
    votes.update(answers=JSONObject(label=Cast(F("label"), TextField())))
    votes.exclude(shown="").update(traces=JSONObject(label=Cast(F("shown"), TextField())))


class Migration(migrations.Migration):
    dependencies = [("annotation", "0004_questions")]

    operations = [migrations.RunPython(fill_items_and_studies), migrations.RunPython(fill_votes)]
