from typing import Any

from django.core.management.base import CommandParser
from django.db.models import Count

from annotation.models import Study
from annotation.plurals import counted
from annotation.studies.editing import find_study
from errors import UserError
from modeling import removing
from modeling.runs import runs_in
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        which = parser.add_mutually_exclusive_group()
        which.add_argument("--upload", type=int, metavar="N", help="an upload of votes")
        which.add_argument(
            "--run", type=int, metavar="N", help="a model's run; with neither, both are listed"
        )
        parser.add_argument("--yes", action="store_true", help="without it, only says what would go")

    def run(self, study: str, upload: int | None, run: int | None, yes: bool, **options: Any) -> Result:
        found = find_study(study)
        if upload is not None:
            return _remove_upload(found, upload, yes)
        return _listing(found) if run is None else _remove_run(found, run, yes)

    def describe(self, result: Result) -> str:
        if "uploads" in result:
            lines = [
                f"--upload {each['upload']}: {each['name']}, {counted(each['votes'], 'vote')}"
                + (f", by {each['by']} on {each['at'][:10]}" if each["at"] else "")
                for each in result["uploads"]
            ]
            lines += [
                f"--run {r['run']}: {r['model']}, {counted(r['predictions'], 'prediction')}"
                for r in result["runs"]
            ]
            return "\n".join(lines) or "It has no uploads and no runs."
        goes = ", ".join(counted(count, noun[:-1]) for noun, count in result["goes"].items())
        what = f"{result['name']}{goes and f', with {goes}'}"
        if result.get("with_study"):
            what += ", and the study and the dataset that were made from it"
        lines = [f"Removed {what}." if result["removed"] else f"This would remove {what}. --yes confirms."]
        if result.get("shared"):
            lines.append(
                "Votes that stay, as another upload has them too: {shared:,}, "
                "of which {changed:,} get other answers.".format(**result)
            )
        return "\n".join(lines)


def _listing(study: Study) -> Result:
    uploads = [
        {
            "upload": upload.id,
            "name": str(upload),
            "at": upload.at and upload.at.isoformat(),
            "votes": upload.vote_count,
            "workers": upload.worker_count,
            "items": upload.item_count,
            **{name: getattr(upload, name) for name in ("added", "by", "files", "reading", "tool")},
        }
        for upload in study.uploads.defer("rejections", "truths").order_by("id")
    ]
    runs = runs_in(study).order_by("id").values_list("id", "model").annotate(Count("predictions"))
    return {
        "uploads": uploads,
        "runs": [{"run": id_, "model": model, "predictions": n} for id_, model, n in runs],
    }


def _remove_upload(study: Study, number: int, yes: bool) -> Result:
    from operations.removal import find_upload, removal_of, remove_upload

    upload = find_upload(study, number)
    removal = remove_upload(study, number) if yes else removal_of(study, upload)
    return {"removed": yes, "name": str(upload), **removal._asdict(), "goes": _plural(removal.goes)}


def _remove_run(study: Study, number: int, yes: bool) -> Result:
    if not (run := runs_in(study).filter(id=number).first()):
        raise UserError(f"{study} has no run {number}, or it has been removed already.")
    goes = removing.what_goes(run)
    if yes:
        removing.remove_run(run)
    return {"removed": yes, "name": str(run), "goes": _plural(goes)}


def _plural(counts: dict[str, int]) -> dict[str, int]:
    return {f"{noun}s": count for noun, count in counts.items()}
