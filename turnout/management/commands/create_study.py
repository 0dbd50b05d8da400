from pathlib import Path
from typing import Any

import msgspec
from django.core.management.base import CommandParser
from django.db import transaction

from annotation.address import public_address
from annotation.datasets.drafts import DatasetDraft
from annotation.datasets.recipe import ITEMS
from annotation.datasets.storing import find_dataset
from annotation.media.cleaning import with_clean_files
from annotation.models import Study
from annotation.plurals import counted
from annotation.studies.design import METHODS, PRESETS, changed, preset_names
from annotation.studies.editing import create_study, shortfall
from annotation.studies.for_outputs import design_for
from annotation.studies.from_files import draft_for, store_for
from annotation.studies.quotas import quota_in_words
from annotation.studies.study_file import StudyFile, located, read_study_file
from annotation.validation import BadDesign
from annotation.work.checks import SETTINGS, read_checks
from errors import UserError
from reports.figures.plan import Plan, plan_of
from tabular import read_table
from tabular.files import read_text
from tabular.reading import UNSAID, Reading, Unclear
from turnout.command import Result, TurnoutCommand
from turnout.management.importing import reading_of
from turnout.management.planning import plan_lines
from turnout.reading_flags import add_table_flags, reading_lines, table_reading

CHANGES = {
    "items": "how many items to draw",
    "items_per_page": "items that a worker gets at once",
    "votes_per_item": "votes wanted for each item",
    "overlap": "the percentage of pages that get so many votes; the others get one (default: 100)",
    "lease_seconds": "how long a worker may hold a page",
    "reward": "pay for a page, in cents or pence",
    "seed": "seed of the draw",
    "gold": "use so many of the dataset's labelled items as gold",
    "attention": "add so many attention checks",
    "check_every": "one page in so many is a check (default: 5)",
    "quiz_pass": "the quiz's pass mark, in percent (default: 80)",
    "max_pages": "the most pages for one worker",
}
TEXTS = {
    "currency": "USD, GBP, ...",
    "id_parameter": "the URL parameter in which a panel passes each person's id",
    "completion_url": "where a panel's workers go at the end; {id} stands for their id",
}
FILES = {"instructions": "Markdown", "consent": "Markdown, which workers must agree to"}


def _sample_note(study: Study) -> list[str]:
    """A study of outputs may take fewer than all of them unasked."""
    total = study.dataset.item_count
    if not study.dataset.columns.made_for or study.item_count == total:
        return []
    return [f"They are a balanced sample of the dataset's {total:,} items; --items sets how many."]


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--dataset", help="a study file may name its own")
        parser.add_argument(
            "--data",
            nargs="+",
            metavar="FILE",
            help="import these tables and any media as the dataset, as the study file says",
        )
        source = parser.add_mutually_exclusive_group()
        source.add_argument("--preset", choices=preset_names(), help="outputs need neither this nor a file")
        source.add_argument("--file", type=Path, help="a study file, as `study_file` writes")
        parser.add_argument("--check", action="store_true", help="only say what it would make")
        for name, meaning in CHANGES.items():
            parser.add_argument(f"--{name.replace('_', '-')}", type=int, metavar="N", help=meaning)
        for name, meaning in TEXTS.items():
            parser.add_argument(f"--{name.replace('_', '-')}", help=meaning)
        for name, meaning in FILES.items():
            parser.add_argument(f"--{name}", type=Path, metavar="FILE", help=meaning)
        parser.add_argument(
            "--checks", type=Path, metavar="FILE", help="a table of gold, practice and quiz items"
        )
        parser.add_argument(
            "--stop-early",
            action="store_true",
            default=None,
            help="stop asking about an item once its label is settled; --votes-per-item is then the most",
        )
        parser.add_argument(
            "--method",
            choices=METHODS,
            help="how votes become a label (default: majority, or best with --stop-early)",
        )
        parser.add_argument("--invitation-only", dest="public_link", action="store_false", default=None)
        parser.add_argument(
            "--show-handles",
            dest="mask_handles",
            action="store_false",
            default=None,
            help="do not mask @names",
        )
        parser.add_argument(
            "--mask-handles",
            action="store_true",
            default=None,
            help="mask @names (default: only in posts from Reddit, Twitter or Bluesky, and in the presets)",
        )
        add_table_flags(parser)

    def run(
        self, study: str, dataset: str, data: list[str] | None, checks: Path | None, **options: Any
    ) -> Result:
        changes = {name: options[name] for name in [*CHANGES, *TEXTS, "mask_handles", "public_link"]}
        changes |= {name: read_text(options[name]) for name in FILES if options[name]}
        changes["stop_early"] = options["stop_early"]
        changes["method"] = options["method"] or ("best" if options["stop_early"] else None)
        reading = table_reading(options)
        if reading != UNSAID and not (checks or data):
            raise UserError("The flags for reading a table need one: give --checks or --data.")
        changes["checks"] = checks and read_checks(checks, reading)
        path = options["file"] or (options["preset"] and PRESETS / f"{options['preset']}.toml")
        if path:
            text, file_name = read_text(path), path.name
            source = read_study_file(text, file_name)
        elif dataset and not data:
            text, file_name = "", f"The study of {dataset}"
            source = StudyFile(design_for(find_dataset(dataset)), dataset, "")
        else:
            raise UserError("Give --file or --preset, or a --dataset that import_outputs made.")
        name = dataset or source.dataset or (study if data else "")
        if not name:
            raise UserError("Name the dataset, with --dataset.")
        design = changed(source.design, **changes)
        draft = self.read_data(source, data, None if checks else reading) if data else None
        used = reading_of(draft) if draft else {}
        if checks:
            used = reading.parts() | read_table(checks, SETTINGS, reading).reading.parts()
        if draft and not options["check"]:
            # Stored first, in its own short transactions, so that votes do not wait for it.
            stored = store_for(source, draft, name, self.progress)
            # Only now is it known which files cannot be read.
            draft.notes = stored.notes if draft.sources else draft.notes
        elif draft and draft.sources:
            # Files would outlast the transaction that is rolled back, so they are tried and not written.
            draft = with_clean_files(draft, None, self.progress)
        with transaction.atomic():
            found = store_for(source, draft, name, self.progress) if draft else find_dataset(name)
            source.check_against(found)
            try:
                made = create_study(study, found, design)
            except BadDesign as bad:
                raise located(bad, text, file_name) from None
            plan = plan_of(made)
            transaction.set_rollback(options["check"])
        return {
            "study": made.name,
            "dataset": found.name,
            "items": made.item_count,
            "pages": made.page_count,
            "votes_per_item": made.votes_per_item,
            "overlap": made.overlap,
            "stop_early": made.stop_early,
            "method": made.method,
            "path": None if options["check"] else made.path,
            "notes": [*(draft.notes if draft else []), *shortfall(made, design), *_sample_note(made)],
            "reading": used,
        } | ({"plan": msgspec.to_builtins(plan)} if plan else {})

    def read_data(self, source: StudyFile, paths: list[str], reading: Reading | None) -> DatasetDraft:
        """Read the study's data. With no `reading` the flags are another table's, and can answer nothing."""
        try:
            return draft_for(source, paths, self.progress, reading or UNSAID)
        except Unclear as unclear:
            if reading is not None and unclear.part in Reading.__struct_fields__:
                raise
            importer = source.reading.importer if source.reading else ITEMS
            raise UserError(f"{unclear.problem}: import it with {importer}, and give --dataset.") from None

    def describe(self, result: Result) -> str:
        votes = quota_in_words(result["votes_per_item"], result["overlap"], result["stop_early"])
        size = f"{counted(result['items'], 'item')} on {counted(result['pages'], 'page')}"
        made = f"{result['study']} is open: {size}, {votes}."
        notes = [*reading_lines(result), *result["notes"]]
        if "plan" in result:
            notes += ["", *plan_lines(msgspec.convert(result["plan"], Plan)), ""]
        if not result["path"]:
            return "\n".join([made.replace(" is open:", " would have"), *notes])
        try:
            link = public_address() + result["path"]
        except UserError:
            link = f"{result['path']} under `turnout serve`."
        return "\n".join([made, *notes, f"Its link is {link}"])
