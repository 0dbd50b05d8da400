"""Plans a study from a file that does not describe one: its questions from the answers, and its items from the rows."""

import dataclasses
import json
import re
from collections.abc import Collection, Mapping

import pandas as pd

from annotation.datasets.columns import Columns
from annotation.datasets.drafts import ItemDraft
from annotation.imports import unmarked
from annotation.imports.long_keys import stored_key
from annotation.imports.plan import Plan
from annotation.imports.reading import answers_in
from annotation.imports.span_questions import field_of, span_settings
from annotation.questions import TYPES
from annotation.questions.base import Question
from annotation.questions.checking import RESERVED_KEYS
from annotation.questions.options import Option
from annotation.questions.shown import Shown
from annotation.questions.task import LABEL, MAX_QUESTIONS, NOT_ASKED, Task
from errors import UserError
from tabular.labels import as_number, label_key, means_no_label, same_truth
from tabular.mqm import UNMARKED
from tabular.reading import Unclear
from tabular.table import column_name
from tabular.votes import VoteFile
from tabular.votes.columns import ABOUT_ITEM, extras

MAX_LABELS, MAX_LABEL_LENGTH, MAX_KEY_LENGTH = 200, 200, 50
PROMPTS = {
    "multi": "Which labels fit?",
    "scale": "Which rating fits?",
    "number": "Which number fits?",
    "text": "Your answer",
    "spans": "Mark the spans",
}


def inferred_plan(file: VoteFile) -> Plan:
    """A study with each question that the file answers, and with the fields that it gives its items."""
    # A later MQM file may have errors without a span, though this one has none.
    answered = [name for name in file.kinds if file.answers[name].ne("").any() or name == UNMARKED]
    if unanswered := [name for name in file.kinds if name not in answered]:
        file.notes.append(f"Questions that nobody answered were left out: {', '.join(unanswered[:20])}.")
    if len(answered) > MAX_QUESTIONS:
        problem = f"{file.name} has {len(answered):,} questions, and a study takes {MAX_QUESTIONS}"
        raise Unclear(problem, "label", answered)
    keys = _keys(answered)
    names = _names_in_tool(file, keys)
    file = with_keys(file, keys)
    columns, items = _items(file)
    questions = [_question(file, key, names.get(key, ""), columns.label) for key in file.kinds]
    show = [Shown(column, title, "context") for column, title in columns.context]
    if columns.text:
        show.append(Shown(columns.text, ""))
    else:
        show += [Shown(name) for name in columns.names if name not in (*dict(columns.context), columns.label)]
    task = Task(show=show, layout="narrow", questions=questions)
    truth_name = str(file.votes["truth_name"].max()) if "truth_name" in file.votes else ""
    return Plan(answers_in(task, file), task, columns, items, truth_name or "Dataset label", names=names)


def with_keys(file: VoteFile, keys: Mapping[str, str]) -> VoteFile:
    """The file with just these of its questions, each under the key that is given for it."""
    kinds = {key: file.kinds[name] for name, key in keys.items()}
    fields = {key: file.span_fields[name] for name, key in keys.items() if name in file.span_fields}
    return dataclasses.replace(
        file, answers=file.answers[list(keys)].rename(columns=keys), kinds=kinds, span_fields=fields
    )


def _keys(names: Collection[str]) -> dict[str, str]:
    """By name, a key that a study file could have. A name that is one already stays."""
    taken, keys = {*RESERVED_KEYS, NOT_ASKED}, {}
    for name in sorted(names, key=lambda name: name != LABEL):
        key = stem = re.sub(r"[\W_]+", "_", name).strip("_")[:MAX_KEY_LENGTH].strip("_")
        if not re.match(r"[^\W\d_]", key):
            key = stem = f"q_{key}".strip("_")
        number = 1
        while column_name(key) in taken:
            key = f"{stem}_{(number := number + 1)}"
        taken.add(column_name(key))
        keys[name] = key
    return {name: keys[name] for name in names}


def _names_in_tool(file: VoteFile, keys: Mapping[str, str]) -> dict[str, str]:
    """By key, what the tool calls each question. The reader has renamed the only closed one."""
    if not (known := (file.choices or {}).get("label") if file.tool else None):
        return {}
    renamed = file.reading.label or next((name for name in known if name not in file.kinds), LABEL)
    return {key: renamed if name == LABEL else name for name, key in keys.items()}


def _question(file: VoteFile, key: str, name: str, reference: str) -> Question:
    """The question of this key, of the kind that its answers were read as."""
    kind, cells = file.kinds[key], file.answers[key].unique().tolist()
    if (key, kind) == (UNMARKED, "text"):
        return unmarked.QUESTION
    labels = [cell for cell in cells if cell]
    if kind == "multi":
        labels = list({option for cell in labels for option in json.loads(cell)})
    if kind == "scale" and not (
        1 < len(labels) <= MAX_LABELS and all(re.fullmatch(r"-?\d+(\.\d+)?", x) for x in labels)
    ):
        kind = "number"
    settings: dict[str, object] = {"required": "" not in cells}
    if kind in ("choice", "multi", "scale"):
        if problem := _too_much(labels):
            if key == LABEL or len(file.kinds) == 1:
                raise Unclear(f"{file.name} has {problem}", "label")
            file.notes.append(f"{key} was read as text, since it has {problem}.")
            kind = "text"
        else:
            labels += _unvoted(file, labels) if key == LABEL and kind == "choice" else []
            settings["options"] = [Option(label, label) for label in _in_order(labels or ["none"])]
    if kind == "spans":
        settings |= span_settings(file, key, file.votes.get("truth", ()) if key == LABEL else ())
    if kind == "multi" and "[]" in cells:
        settings["none"] = True
    if key == LABEL:
        settings |= {"reference": reference, "discard": _discard(file) if kind == "choice" else ""}
    # Two braces would stand for one of the item's fields.
    prompt = re.sub(r"\{(?=\{)", "{ ", name) if len(file.kinds) > 1 else ""
    return TYPES[kind](key=key, prompt=prompt or PROMPTS.get(kind, "Which label fits?"), **settings)  # type: ignore[arg-type]


def _unvoted(file: VoteFile, labels: list[str]) -> list[str]:
    """The true labels that nobody voted for. None if most are such: the user must then match their spellings."""
    truths = file.votes.get("truth", pd.Series())
    known = set(map(label_key, labels))
    keys = {cell: label_key(cell) for cell in truths.unique().tolist() if not means_no_label(cell)}
    lacking = {key: cell for cell, key in keys.items() if key not in known and not same_truth(key, known)}
    is_few = 2 * len(lacking) < len(set(keys.values())) + 1 and not _too_much([*labels, *lacking.values()])
    # With 0, 1 and 2 beside 1, 2 and 3, one of the two counts from 0.
    is_shifted = bool(known - set(keys.values())) and all(map(as_number, known))
    return list(lacking.values()) if is_few and not is_shifted else []


def _too_much(labels: list[str]) -> str:
    """Why these cannot be a question's options, if so."""
    if len(labels) > MAX_LABELS:
        return f"{len(labels):,} different labels, and a study takes {MAX_LABELS}"
    long = next((label for label in labels if len(label) > MAX_LABEL_LENGTH), None)
    return f"a label of more than {MAX_LABEL_LENGTH} characters, {long[:40]!r}…" if long else ""


def _discard(file: VoteFile) -> str:
    """The label that discards an item, if the file marks one."""
    if "discards" not in file.votes:
        return ""
    labels = file.answers.loc[file.votes["discards"] == "true", LABEL].unique()
    if len(labels) > 1:
        raise UserError(f"In {file.name} both {labels[0]} and {labels[1]} discard an item: keep one.")
    return str(labels[0]) if len(labels) else ""


def _in_order(labels: list[str]) -> list[str]:
    """Sort labels, as numbers if they all are."""
    numbers = pd.to_numeric(pd.Series(labels), errors="coerce")
    return sorted(labels, key=float) if numbers.notna().all() else sorted(labels)


def _items(file: VoteFile) -> tuple[Columns, list[ItemDraft]]:
    """The items that the votes are about, with whatever the file says of each."""
    votes = file.votes
    keys = votes["item"].unique().tolist()

    def by_item(cells: pd.Series | None) -> tuple[dict[str, str], str]:
        """Each item's first cell that is not empty, and an item that has another too, if any has."""
        if cells is None:
            return {}, ""
        filled = pd.DataFrame({"item": votes["item"], "cell": cells})[cells != ""].drop_duplicates()
        is_later = filled["item"].duplicated()
        return dict(filled[~is_later].to_numpy(object).tolist()), next(iter(filled["item"][is_later]), "")

    truths, twice = by_item(votes.get("truth"))
    if twice:
        raise UserError(f"{file.name} gives the item {twice} two different true labels.")
    threads, priors, texts, flags = (
        by_item(votes.get(c))[0] for c in ("thread", "prior", "text", "mirrored")
    )
    # Only a tool's export tells an item's fields from what a row says of its vote or its worker.
    own = (
        {column_name(str(name)): by_item(file.column(str(name))) for name in file.others} if file.tool else {}
    )
    roles = extras(own, ABOUT_ITEM, ())
    fields = {name: cells for name, (cells, varies) in own.items() if name and cells and not varies}
    texts = texts or {key: key for key in keys if stored_key(key) != key and not fields}
    text = roles.get("text", "text") if texts or not fields else ""
    for key in (key for key, kind in file.kinds.items() if kind == "spans"):
        text = field_of(file, key)
        fields[text] = texts = by_item(file.texts(key))[0]
    fields |= ({"prior": priors} if priors else {}) | ({text: texts} if text else {})
    label = roles.get("truth", "label") if truths else ""
    while label in fields and label != roles.get("truth"):
        label += "_2"
    items = [
        ItemDraft(
            key,
            {name: cells[key] for name, cells in fields.items() if key in cells},
            threads.get(key, ""),
            truths.get(key, ""),
            mirrored=flags.get(key) == "true",
        )
        for key in keys
    ]
    return Columns(
        list(fields), text=text, context=[("prior", "Prior")] if priors else [], label=label
    ), items
