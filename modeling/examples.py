"""What models learn from: a frame with `key`, `thread`, `prior`, `text`, `label` and `split`.

An empty label means that the example is only to be predicted.
The questions of an AMA also have `asked_at`, and `facts` as JSON text.
"""

from typing import NamedTuple

import msgspec
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from annotation.adjudication.final import final_answers
from annotation.models import Dataset, Study
from annotation.questions.base import Question
from annotation.questions.compare import SIDES, TIE, is_mirrored
from annotation.questions.known import KnownReader
from annotation.questions.showing import Showing
from annotation.studies.frames import counted_answers, frame_of, study_item_ids
from annotation.studies.references import known_answers
from annotation.studies.scopes import final_scopes
from annotation.studies.sharing import Role, studies_of
from annotation.studies.unmatched import how_to_match, listing, unmatched_in
from errors import UserError
from jobs.current_user import current_user
from modeling.holdout import plain
from modeling.inputs import Inputs, inputs_of_dataset, inputs_of_question, why_not_learnable


class Examples(NamedTuple):
    frame: pd.DataFrame
    # Where the labels came from, in words, and the study that gave any of them, as it stands for those rounds.
    taught_by: str = "the dataset's labels"
    study: Study | None = None
    # Where the examples are the texts of pairs: each pair's `id`, `truth` and `mirrored`, and its `options`.
    pairs: pd.DataFrame | None = None


def examples_of(dataset: Dataset, labelled: bool = True, inputs: Inputs | None = None) -> Examples:
    """A dataset's examples. With `labelled`, those that came without a label get their crowd's."""
    items = _items(dataset, inputs or inputs_of_dataset(dataset.name, dataset.columns))
    if not inputs and dataset.kind == Dataset.Kind.PAIRS and dataset.questions.exists():
        questions = frame_of(
            dataset.questions.order_by("id"),
            key="key",
            thread="thread",
            text="text",
            label="answered",
            asked_at="asked_at",
            facts="facts",
        )
        labels = questions["label"].astype(int).astype(str)
        return Examples(questions.assign(label=labels, prior="", split=""), "the hosts' replies", pairs=items)
    has_gaps = labelled and (items["label"] == "").any()
    return _by_text(_with_crowd_labels(dataset, items) if has_gaps else Examples(items))


def examples_of_question(study: Study, question: Question) -> Examples:
    """The fields that a study shows with a question, and its reference or else its final label."""
    items = _items(study.dataset, inputs_of_question(study, question))
    rows = items[["key", "fields"]].to_numpy().tolist()
    shown = [Showing(fields, study.task.said, key=key) for key, fields in rows]
    read = known_answers(study, question, set(items["id"].tolist()))
    if unmatched := unmatched_in(read.values()):
        raise UserError(
            f"A model cannot learn {question.key} until these labels of the column {question.reference} are "
            f"matched to its answers: {listing(study, question, unmatched)}. {how_to_match(study, question)}"
        )
    # A score between two points of a scale is no class.
    options = question.labels()
    known = items["id"].map({id_: each.answer for id_, each in read.items() if each.answer in options})
    known = known.astype(object)
    voted = items["id"].map(_final_labels(study, question)).astype(object).where(known.isna())
    labels = known.where(known.notna(), voted).fillna("")
    if not (labels != "").any():
        raise UserError(
            f"{study} has no answers to {question.key} to learn from: collect votes, or give it a reference."
        )
    sources = [f"the column {question.reference}"] if known.count() else []
    if voted.count():
        sources.append(f"the crowd's labels{_simulated(study)}")
    # How strongly a text was preferred is not learnt.
    labels = labels.map(question.coarse)
    items = items.assign(label=labels, truth=labels)[[question.is_about(item) for item in shown]]
    taught_by = f"{' and '.join(sources)}, for {question.key} in {study}"
    return _by_text(Examples(items.reset_index(drop=True), taught_by, study))


def _items(dataset: Dataset, inputs: Inputs) -> pd.DataFrame:
    """The items that have the inputs' texts, with their `prior`, and their `text` or a pair's `options`."""
    names = ("id", "key", "thread", "truth", "split", "fields", "mirrored")
    items = frame_of(dataset.items.order_by("id"), **{name: name for name in names})
    fields = list(map(msgspec.json.decode, items["fields"]))
    texts = [[inputs.text_in(each, column) for column in inputs.texts] for each in fields]
    items = items.assign(fields=fields, label=items["truth"], prior=list(map(inputs.prior_in, fields)))
    if not inputs.is_pair:
        items["text"] = [text for (text,) in texts]
    elif not inputs.question:
        items["options"] = list(map(dataset.columns.options_of, items["key"], fields))
    else:
        items["mirrored"] = list(map(is_mirrored, items["key"], texts))
        items["options"] = [
            [{"id": f"{key}:{side}", "text": text} for side, text in zip(SIDES, pair, strict=True)]
            for key, pair in zip(items["key"], texts, strict=True)
        ]
    return items[list(map(all, texts))].reset_index(drop=True) if inputs.question else items


def _by_text(found: Examples) -> Examples:
    """From a row for each item to a row for each text, with no column but those that models read."""
    items = found.frame
    frame, pairs = (_sides(items), items) if "options" in items else (items, None)
    return found._replace(
        frame=frame[["id", "key", "thread", "prior", "text", "label", "split"]], pairs=pairs
    )


def _sides(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each text of a pair as an example: "1" if it was chosen, "0" if the other was.

    They come in an order that does not depend on their columns, so that the trained model does not either.
    """
    options = pairs["options"]
    threads = pairs["thread"].where(pairs["thread"] != "", _linked(pairs, options))
    chosen = pairs["label"].map({value: place for place, value in enumerate(SIDES)})
    sides = []
    for places in (pairs["mirrored"].astype(int), 1 - pairs["mirrored"].astype(int)):
        texts = [pair[place] for pair, place in zip(options, places, strict=True)]
        sides.append(
            pairs.assign(
                key=[text["id"] for text in texts],
                text=[text["text"] for text in texts],
                label=(chosen == places).map({True: "1", False: "0"}).where(chosen.notna(), ""),
                thread=threads,
            )
        )
    return pd.concat(sides, ignore_index=True)


def _linked(pairs: pd.DataFrame, options: pd.Series) -> pd.Series:
    """For each pair, the key of the first that it is linked to by shared texts, as a prompt's outputs are."""
    wordings = [
        f"{plain(prior)}\n{plain(side['text']) or side['text']}"
        for prior, pair in zip(pairs["prior"], options, strict=True)
        for side in pair
    ]
    numbers, texts = pd.factorize(pd.Series(wordings))
    links = coo_array(([True] * len(pairs), (numbers[::2], numbers[1::2])), shape=(len(texts), len(texts)))
    _, group = connected_components(links, directed=False)
    return pairs["key"].groupby(group[numbers[::2]]).transform("first")


def _final_labels(study: Study, question: Question) -> pd.Series:
    """By item id, for those that have one."""
    return final_answers(counted_answers(study), question, pd.Index(study_item_ids(study)))[""].dropna()


def _simulated(study: Study) -> str:
    return ", with simulated votes" if study.workers.filter(simulated=True).exists() else ""


def _respelled(question: Question, dataset: Dataset, labels: pd.Series) -> pd.Series:
    """The dataset's labels as a question spells them. Those that are unmatched stay."""
    is_its_column = question.reference == dataset.columns.label
    reader = KnownReader(question if is_its_column else msgspec.structs.replace(question, match={}))
    read = {label: reader.read(label) for label in labels.unique()}
    return labels.map({label: label if each.unmatched else each.answer or "" for label, each in read.items()})


def _with_crowd_labels(dataset: Dataset, items: pd.DataFrame) -> Examples:
    """Fill in missing labels from the study that has most of them, among those that the researcher runs."""
    missing = items["label"] == ""
    best, most = Examples(items), 0
    studies = studies_of(current_user(), Role.COLLABORATOR).filter(dataset=dataset).order_by("id")
    for study, questions in (scope for each in studies for scope in final_scopes(each)):
        question = study.task.main
        if not question or question not in questions or why_not_learnable(question):
            continue
        panes = question.panes()
        if list(panes.columns if panes else []) != dataset.columns.pair:
            continue
        if question.ignore_reference and not missing.all():
            continue
        known = _respelled(question, dataset, items["label"])
        # A study that asks something else has labels of another kind. A few odd ones do not make it so.
        fits = known[known != ""].isin([*question.labels(), *([TIE] if panes else [])])
        if 2 * fits.sum() < len(fits):
            continue
        voted = items["id"].map(_final_labels(study, question).map(question.coarse)).where(known == "")
        if voted.count() > most:
            own = "" if missing.all() else "the dataset's labels and "
            labelled = items.assign(label=voted.astype(object).fillna(known))
            best, most = (
                Examples(labelled, f"{own}the crowd's labels in {study}{_simulated(study)}", study),
                voted.count(),
            )
    if missing.all() and not most:
        raise UserError(
            f"The dataset {dataset} has no labels to learn from: import some, or collect votes first."
        )
    return best
