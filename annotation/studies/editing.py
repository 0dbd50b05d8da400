"""Creates a study, and changes it in the ways that leave its votes meaning what they meant."""

from django.db import IntegrityError, transaction

from annotation.adjudication.lessons import with_untaught_gold
from annotation.datasets.storing import check_name, costliest_filter
from annotation.models import Dataset, Study
from annotation.plurals import counted
from annotation.questions.ranked import NOTHING_RANKED, ranked_questions
from annotation.studies import audit
from annotation.studies.design import Design, design_of, study_fields
from annotation.studies.draws import empty_items, latest_round
from annotation.studies.fitting import fitted
from annotation.studies.fixed_settings import PAGE_SETTINGS, SEAT_SETTINGS, changed_settings, locked_fields
from annotation.studies.instructions import set_instructions
from annotation.studies.layout import add_pages, clear_pages, lay_out, require_none_held
from annotation.studies.locking import locked
from annotation.studies.media_fitting import require_files
from annotation.studies.pooling import require_pool_to_hold
from annotation.studies.quotas import set_quota
from annotation.studies.references import asked_items, known_answers
from annotation.studies.rounds import begin, require_unlocked_for_good, train_again
from annotation.studies.sharing import claim
from annotation.studies.states import require_not_ended
from annotation.studies.unmatched import matching_note
from annotation.work.gold import check_named_gold, ungraded_gold
from annotation.work.shares import share_out
from errors import UserError

MAX_VOTES_PER_ITEM = 1000


def find_study(name: str) -> Study:
    try:
        return Study.objects.select_related("dataset").get(name=name)
    except Study.DoesNotExist:
        known = ", ".join(Study.objects.order_by("-id").values_list("name", flat=True)[:10])
        hint = f"the latest are {known}" if known else "create_study makes one"
        raise UserError(f"There is no study named {name!r}: {hint}.") from None


def create_study(name: str, dataset: Dataset, design: Design, draft: bool = False) -> Study:
    """Store a study, and lay out its pages."""
    check_name(name)
    if not dataset.items.exists():
        raise UserError(f"The dataset {dataset} has no items. {costliest_filter(dataset)}".strip())
    design = fitted(design, dataset)
    check_named_gold(dataset, design)
    try:
        with transaction.atomic():
            state = Study.State.DRAFT if draft else Study.State.OPEN
            study = Study.objects.create(name=name, dataset=dataset, state=state, **study_fields(design))
            if not draft:
                require_files(study)
            begin(study)
            lay_out(study, design)
            claim(study)
            audit.record(study, "Made it, as a draft" if draft else "Made and launched it")
    except IntegrityError:
        raise UserError(f"A study named {name!r} already exists: choose another name.") from None
    return study


def redesign(study: Study, design: Design, take_pages_back: bool = False) -> bool:
    """Change a study's settings, and lay its pages out again if those depend on them. False if none differs."""
    design = fitted(design, study.dataset)
    with locked(study.id) as study:
        before = design_of(study)
        changed = changed_settings(before, design)
        require_unlocked_for_good(study, changed)
        if fixed := sorted(changed & locked_fields(study)):
            raise UserError(
                f"{', '.join(fixed)} cannot change now that {study} is under way: begin a new round instead."
            )
        if changed & PAGE_SETTINGS and not take_pages_back:
            require_none_held(study)
        if not changed:
            return False
        if changed & PAGE_SETTINGS:
            design = with_untaught_gold(study, design)
        set_instructions(study, design.instructions)
        for name, value in study_fields(design).items():
            setattr(study, name, value)
        study.save()
        if study.state == Study.State.OPEN:
            require_files(study)
        if changed & PAGE_SETTINGS:
            clear_pages(study.round_pages)
            study.workers.update(cursor=0)
            lay_out(study, design)
            train_again(study)
            require_pool_to_hold(study)
        elif changed & SEAT_SETTINGS:
            set_quota(study, design.votes_per_item, anew=True)
        elif "max_pages" in changed:
            share_out(study)
        audit.record(study, f"Changed {', '.join(sorted(changed))}")
    return True


def add_votes(study: Study, count: int, seen: int | None = None) -> int:
    """Raise the votes wanted for every item, and return how many that now is.

    `seen` is the number that the researcher meant to add to.
    """
    with locked(study.id) as study:
        require_not_ended(study)
        if seen not in (None, study.votes_per_item):
            raise UserError(
                f"Nothing was added: it has come to {study.votes_per_item} votes for each item since that page."
            )
        if not 0 < count <= MAX_VOTES_PER_ITEM - study.votes_per_item:
            raise UserError(f"Add at least one vote, up to {MAX_VOTES_PER_ITEM:,} in all for an item.")
        set_quota(study, study.votes_per_item + count)
        audit.record(study, f"Raised the votes for each item to {study.votes_per_item}")
    return study.votes_per_item


def add_items(study: Study, count: int | None, seen: int | None = None) -> int:
    """Draw more items, or with None all that the round can take, and return how many that was.

    `seen` is the number that the researcher meant to add to.
    """
    with locked(study.id) as study:
        require_not_ended(study)
        before = study.item_count
        if seen not in (None, before):
            raise UserError(f"Nothing was added: it has come to {counted(before, 'item')} since that page.")
        if count is not None and count < 1:
            raise UserError("Ask for at least one item.")
        if not add_pages(study, design_of(study), count):
            raise UserError(
                f"Nothing was added: this round or an earlier one has every item of {study.dataset}."
            )
        added = study.item_count - before
        study.drawing["more_items"] = [*study.drawing.get("more_items", []), count or added]
        study.save(update_fields=["drawing"])
        audit.record(study, f"Added {counted(added, 'item')}")
    return added


def free_name(wanted: str, among: type[Study] | type[Dataset] = Study) -> str:
    """The wanted name, with a number after it if it is taken."""
    taken = set(among._base_manager.filter(name__startswith=wanted[:70]).values_list("name", flat=True))
    candidates = [wanted, *(f"{wanted[:70]}-{number}" for number in range(2, len(taken) + 2))]
    return next(name for name in candidates if name not in taken)


def shortfall(study: Study, design: Design) -> list[str]:
    """Sentences on where the data gave less than the design asked for."""
    notes = []
    if empty := len(empty_items(study)):
        notes.append(f"Items that are empty in the columns asked about were left out: {empty:,}.")
    if design.items and study.item_count < design.items:
        unit = "pairs" if study.dataset.kind == Dataset.Kind.PAIRS else "items"
        gave = f"The data gives {study.item_count:,} {unit}, not the {design.items:,} asked for."
        why = costliest_filter(study.dataset) if study.round == 1 else "No more are left for this round."
        notes.append(f"{gave} {why}".strip())
    if study.round > 1 and (left_out := len(latest_round(study).among or ()) - study.item_count) > 0:
        notes.append(
            f"Items that are empty, or whose answers a check gives away, were left out: {left_out:,}."
        )
    if not design.more_items and study.page_count > -(-study.item_count // study.items_per_page):
        notes.append(f"Some pages hold fewer than {study.items_per_page}, as a page keeps to one thread.")
    if ungraded := len(ungraded_gold(study.dataset, design_of(study))):
        notes.append(
            f"Gold items that have no known label, and are not graded: {ungraded:,} of {design.gold:,}."
        )
    if study.task.systems and not ranked_questions(study.task, study.task.systems):
        notes.append(NOTHING_RANKED)
    for question in (question for question in study.task.questions if question.has_known_answers):
        if note := matching_note(
            study, question, known_answers(study, question, asked_items(study)).values()
        ):
            notes.append(note)
    return notes
