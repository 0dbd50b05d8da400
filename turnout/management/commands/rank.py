import atexit
import gc
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.models import Study
from errors import UserError
from tabular.limits import without_collecting
from tabular.loading import ENDINGS
from turnout.command import Result, TurnoutCommand
from turnout.database import has_database, prepare_database
from turnout.ranking.flags import add_rank_flags, wanted_in
from turnout.reading_flags import reading_lines


class Command(TurnoutCommand):
    # Only a study does.
    uses_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "sources",
            nargs="+",
            metavar="STUDY|FILE",
            help="a study; or files of votes, a folder or an archive",
        )
        parser.add_argument("--out", type=Path, metavar="FILE", help=".html, .tex, .md, .json, .csv or .xlsx")
        add_rank_flags(parser)

    @without_collecting()
    def run(self, sources: list[str], out: Path | None, **options: Any) -> Result:
        wanted, paths = wanted_in(options), list(map(Path, sources))
        study = _study_named(sources)
        for path in filter(None, [*([] if study else paths), wanted.outputs, *wanted.judges]):
            if not path.exists():
                raise UserError(f"There is no file named {path}{_nearest_file(path)}.")
        # The interpreter would search all that was read for cycles as it exits.
        atexit.register(gc.freeze)
        from turnout.ranking.ranked import check_out, write_out

        if out:
            check_out(out, list(filter(None, [*paths, wanted.outputs, *wanted.judges])))
        if study:
            from turnout.ranking.studies import rank_study

            self.ranked = rank_study(study, wanted)
        else:
            from turnout.ranking.files import rank_files

            self.ranked = rank_files(paths, wanted)
        if out:
            write_out(self.ranked, out)
        return self.ranked.as_json()

    def describe(self, result: Result) -> str:
        from reports.systems.render.text import as_text
        from reports.systems.render.wording import printable

        how = "\n".join(map(printable, [*reading_lines(result), *self.ranked.notes]))
        return "\n\n".join(filter(None, [how, as_text(self.ranked.analyses)]))


def _study_named(sources: list[str]) -> Study | None:
    """The study that is meant, if any. A name with a folder or a table's ending is a file's, and opens no database."""
    name, path = sources[0], Path(sources[0])
    if sources[1:] or path.name != name or (ENDINGS.search(name) and path.exists()):
        return None
    studies = Study.objects.none()
    if has_database():
        prepare_database()
        studies = Study.objects.select_related("dataset").order_by("-id")
    study = studies.filter(name=name).first()
    if study and path.exists():
        raise UserError(
            f"{name} is both a study and a {'folder' if path.is_dir() else 'file'} here: write ./{name} for "
            "that, or run this from another folder for the study."
        )
    if not (study or path.exists() or path.suffix):
        known = studies.values_list("name", flat=True)[:10]
        hint = _nearest_file(path) or (f"; the latest studies are {', '.join(known)}" if known else "")
        raise UserError(f"There is no study or file named {name}{hint}.")
    return study


def _nearest_file(path: Path) -> str:
    beside = [each.name for each in path.parent.iterdir()] if path.parent.is_dir() else []
    near = get_close_matches(path.name, beside, 1, cutoff=0.75)
    return f"; the nearest is {path.with_name(near[0])}" if near else ""
