"""Items with a known answer: gold, attention checks, practice and the quiz.

They belong to no dataset, so they are in no agreement figure and no model's training.
"""

import random
from collections import defaultdict
from pathlib import Path

import msgspec

from annotation.models import Dataset, Item, Page
from annotation.questions.pair import is_mirrored
from annotation.studies.design import Check, Design
from errors import UserError

ATTENTION = "attention-"
# Starts the thread of a written pair that has its title and intro as its context.
OWN_THREAD = "check:"
HEADINGS = {"text": ("text", "question")}


def read_checks(path: Path) -> list[dict[str, str]]:
    """Read a table whose columns are the fields of Check."""
    names = Check.__struct_fields__
    from tabular import read_table

    table = read_table(path, names)
    table.require("label")
    columns = {name: table.column(table.find(*HEADINGS.get(name, (name,)))) for name in names}
    columns["role"] = [role.lower() for role in columns["role"]]
    rows = zip(*columns.values(), strict=True)
    return [
        {name: cell.strip() for name, cell in zip(names, row, strict=True) if cell.strip()} for row in rows
    ]


def make_checks(dataset: Dataset, design: Design) -> tuple[dict[str, list[Item]], set[int]]:
    """Unsaved items by the purpose of their pages, and the ids of the dataset's items that they use up."""
    draw = random.Random(design.seed)
    checks = design.checks + _drawn_gold(dataset, design, draw)
    items: dict[str, list[Item]] = defaultdict(list)
    if not (checks or design.attention):
        return items, set()
    originals = {item.key: item for item in dataset.items.filter(key__in=[check.id for check in checks])}
    model = dataset.items.earliest("id")
    for number, check in enumerate(checks, 1):
        if check.id and check.id not in originals:
            raise UserError(f"Check {number} names the item {check.id}, which {dataset} does not have.")
        item = _copy(originals[check.id]) if check.id else _written(check, number, dataset, model)
        item.key = f"{check.role}-{number}"
        item.truth, item.explanation = _label(design, item, check.label, number), check.explanation
        items[check.role if check.role in Page.Purpose.values else Page.Purpose.CHECK.value].append(item)
    for number in range(design.attention):
        base = dataset.items.order_by("id")[draw.randrange(dataset.item_count)]
        items[Page.Purpose.CHECK.value].append(_attention_check(design, base, number, draw))
    return items, {item.id for item in originals.values()}


def _drawn_gold(dataset: Dataset, design: Design, draw: random.Random) -> list[Check]:
    """Gold checks drawn from the dataset's labelled items."""
    if not design.gold:
        return []
    if dataset.has_threads:
        raise UserError(
            "Careful people guess a host's choice little better than chance, so it cannot serve as gold: "
            "write gold pairs of your own, or use attention checks."
        )
    named = {check.id for check in design.checks}
    labelled = [
        row
        for row in dataset.items.exclude(truth="").order_by("id").values_list("key", "truth")
        if row[0] not in named
    ]
    if len(labelled) < design.gold:
        raise UserError(
            f"{dataset} has {len(labelled):,} labelled items, too few for {design.gold:,} gold ones."
        )
    return [Check(id=key, label=truth) for key, truth in draw.sample(labelled, design.gold)]


def _copy(item: Item) -> Item:
    """An unsaved item that shows the same."""
    return Item(
        thread=item.thread, context=item.context, text=item.text, options=item.options, mirrored=item.mirrored
    )


def _written(check: Check, number: int, dataset: Dataset, model: Item) -> Item:
    """An item from a check's own texts, laid out like the dataset's so that it does not stand out."""
    context = [[model.context[0][0] if model.context else "Context", check.prior]] if check.prior else []
    if dataset.kind == Dataset.Kind.PAIRS:
        if not (check.a and check.b):
            raise UserError(f"Check {number} needs an id, or the two texts a and b.")
        context = [["title", check.title], ["intro", check.intro]] if check.title else context
        options = [{"id": "a", "text": check.a}, {"id": "b", "text": check.b}]
        thread = check.title and OWN_THREAD + check.title
        return Item(thread=thread, context=context, options=options, mirrored=is_mirrored("", options))
    if not check.text:
        raise UserError(f"Check {number} needs an id or a text.")
    return Item(context=context, text=check.text)


def _label(design: Design, item: Item, given: str, number: int) -> str:
    """A check's answer as the study spells it."""
    spellings = {
        spelling.casefold(): label.value
        for label in design.labels
        for spelling in msgspec.structs.astuple(label)[:2]
    }
    spellings |= {option["id"].casefold(): value for option, value in zip(item.options, "AB", strict=False)}
    if given.casefold() not in spellings:
        choices = ", ".join(label.value for label in design.labels)
        raise UserError(f"Check {number} has the label {given!r}, which is not one of {choices}.")
    return spellings[given.casefold()]


def _attention_check(design: Design, base: Item, number: int, draw: random.Random) -> Item:
    """An item that says which answer to choose, a kind of check that Prolific allows."""
    item, label = _copy(base), draw.choice(design.labels[:2] if base.options else design.labels)
    item.key, item.truth = f"{ATTENTION}auto-{number + 1}", label.value
    if base.options:
        told = {"id": "told", "text": "To show that you are reading, could you please choose this one?"}
        decoy = {
            "id": "decoy",
            "text": "To show that you are reading, could you please choose the other one?",
        }
        item.options = [told, decoy] if label.value == "A" else [decoy, told]
    else:
        item.text = f"To show that you are reading, could you please choose “{label.name}” for this one?"
    return item
