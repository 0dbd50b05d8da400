"""Starting and finding runs. The web process calls these, so they load no model."""

import re
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet

from annotation.models import Dataset, Study
from annotation.studies.scopes import final_scope
from annotation.studies.sharing import studies_of
from errors import UserError
from jobs.current_user import current_user
from jobs.models import Job
from jobs.queueing import enqueue
from modeling.catalogue import BEST, MODELS, ModelInfo
from modeling.inputs import Inputs, inputs_of_dataset, inputs_of_question, inputs_of_run, why_not_learnable
from modeling.models import Run

MAX_CALLS = 1000


def start_run(
    dataset: Dataset,
    model: str,
    seed: int = 0,
    changes: dict[str, Any] | None = None,
    study: Study | None = None,
    question: str | None = None,
) -> Run:
    """Train on a dataset's own text and labels, or on one question of one of its studies."""
    if study and study.dataset_id != dataset.id:
        raise UserError(f"{study} is a study of {study.dataset}, and not of {dataset}.")
    if study:
        arguments = {"question": inputs_of_question(*final_scope(study, question)).question}
    elif question:
        raise UserError(f"Name the study that asks {question} too, with --study.")
    else:
        # It refuses a dataset that has no text.
        inputs_of_dataset(dataset.name, dataset.columns)
        arguments = {}
    model = BEST[_kind(dataset, study)] if model == "best" else model
    if model not in (models := models_for(dataset, study)):
        raise UserError(f"{dataset} has no model named {model!r}: choose from best, {', '.join(models)}.")
    if not 0 <= seed < 2**32:
        raise UserError(f"The seed must be from 0 to {2**32 - 1}.")
    run = Run(dataset=dataset, study=study, model=model, seed=seed, settings=changes or {})
    about = f"{arguments['question']} in {study}" if study else dataset
    return with_job(run, "train", f"Train {model} on {about}", **arguments)


def runs_of(user: Any) -> QuerySet[Run]:
    """The runs that a researcher may see, in any dataset that they may. None stands for the command line."""
    return Run.objects.filter(Q(study=None) | Q(study__in=studies_of(user)))


def runs_in(study: Study) -> QuerySet[Run]:
    """The runs that stand in a study's report: its own, and its dataset's."""
    return Run.objects.filter(Q(study=None) | Q(study=study), dataset_id=study.dataset_id)


def start_applying(source: Run, dataset: Dataset, study: Study | None = None) -> Run:
    """Have a run label another dataset's items, or another study's, for the reports there."""
    if dataset == source.dataset and (study is None or source.study in (None, study)):
        raise UserError(f"{source} has already labelled the items of {dataset} that it may.")
    if dataset.kind == Dataset.Kind.PAIRS and len(source.labels) != 2:
        raise UserError(
            f"To choose within pairs a model needs two labels, and {source} has {len(source.labels)}."
        )
    trained = inputs_of_run(source)
    question = _answered_by(source, trained, study) if trained else ""
    run = Run(dataset=dataset, model=f"{source.model} from {source.dataset}"[:80], labels=source.labels)
    if study and source.study_id:
        run.answer_for(study)
    return with_job(run, "apply", f"Apply {source} to {dataset}", source_id=source.id, question=question)


def _answered_by(source: Run, trained: Inputs, study: Study | None) -> str:
    """The key of the question in another study that a run's labels answer. Empty for the main one."""
    if study is None:
        return trained.question
    question = study.task.by_key.get(trained.question) or study.task.main
    panes = question.panes() if question else None
    compares = list(panes.columns) if panes else []
    if not question or why_not_learnable(question) or compares != (trained.texts if trained.is_pair else []):
        raise UserError(f"{source} answers the question {trained.question}, and {study} has none like it.")
    return question.key


def start_rating(
    study: Study, model: str, endpoint: str = "", max_calls: int = MAX_CALLS, question: str | None = None
) -> Run:
    """Have a language model label a study's items. Without an endpoint it runs here, and no text leaves the machine."""
    if not model.strip() or max_calls < 0 or not re.fullmatch(r"(https?://[^\s@?]+)?", endpoint):
        raise UserError(
            "Give a model's name, a cap of 0 or more, and an endpoint that is a plain http(s) URL."
        )
    if study.task.media:
        raise UserError(
            f"{study} shows images or audio, and a language model is given only text, so it cannot rate it: "
            "run a model of your own, and import its predictions."
        )
    user = current_user()
    if not endpoint and user and not user.is_superuser and model.strip() not in settings.TURNOUT_LLM_MODELS:
        raise UserError(
            f"The models that you can run here are {', '.join(settings.TURNOUT_LLM_MODELS) or 'none'}: "
            "a superuser can add others to TURNOUT_LLM_MODELS."
        )
    only = study.task.question(question) if question else study.task.only
    run = Run(
        dataset=study.dataset,
        model=f"{model.strip().rpartition('/')[2][:60]} (model-labelled)",
        labels=list(only.labels()) if only else [],
        taught_by=f"model-labelled by {model}, from the instructions of {study}",
        settings={
            "model": model.strip(),
            "endpoint": endpoint.rstrip("/"),
            "max_calls": max_calls,
            "calls": 0,
        },
    )
    run.answer_for(study)
    return with_job(run, "rate", f"Have {model} rate {study}", study_id=study.id, question=question or "")


def with_job(run: Run, kind: str, title: str, **arguments: Any) -> Run:
    with transaction.atomic():
        run.save()
        run.job = enqueue(kind, title, run_id=run.id, **arguments)
        run.save(update_fields=["job"])
    return run


def models_for(dataset: Dataset, study: Study | None = None) -> dict[str, ModelInfo]:
    return {name: entry for name, entry in MODELS.items() if entry.only in ("", _kind(dataset, study))}


def _kind(dataset: Dataset, study: Study | None) -> str:
    """Only a model of an AMA's hosts has more than texts to learn from."""
    return dataset.kind if dataset.has_threads and not study else "texts"


def job_of(run: Run) -> Job:
    """Every run that was trained here has one."""
    return Job.objects.get(run=run)


def find_run(number: str) -> Run:
    finished = runs_of(current_user()).filter(metrics__isnull=False)
    run = finished.filter(id=int(number)).first() if number.isdecimal() and len(number) < 19 else None
    if not run:
        raise UserError(f"There is no finished run {number}: give the number that `train` printed.")
    if not run.has_model:
        raise UserError(f"Run {number} holds only labels ({run.taught_by}), so there is no model to apply.")
    return run


def describe_metrics(metrics: dict[str, Any]) -> str:
    if not metrics:
        return "not scored"
    figures = [f"macro-F1 {100 * metrics['macro_f1']:.1f}", f"accuracy {metrics['accuracy']:.1%}"]
    if metrics["auc"] is not None:
        figures.append(f"AUC {metrics['auc']:.3f}")
    if metrics.get("pair_accuracy") is not None:
        of = f" of {metrics['pairs_scored']:,}" if "pairs_scored" in metrics else ""
        figures.append(f"{metrics['pair_accuracy']:.1%}{of} right within pairs")
    return f"{', '.join(figures)} ({metrics['n']:,} examples, {metrics['scored_on']})"
