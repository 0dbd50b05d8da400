from typing import Any

from django.core.management.base import CommandParser

from annotation.address import public_address
from annotation.models import Study
from annotation.studies.editing import find_study
from annotation.studies.locking import locked
from annotation.work import invitations
from annotation.work.roster import roster
from annotation.work.workers import work_path
from errors import UserError
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "names",
            nargs="*",
            metavar="NAME",
            help="any name by which you know the person; none lists the team",
        )
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--revoke", action="store_true", help="stop their links from working")
        action.add_argument(
            "--move-work", action="store_true", help="give them no more work, and spread their share"
        )
        action.add_argument("--move-work-to", metavar="NAME", help="the same, but move it to this person")
        action.add_argument("--bring-back", action="store_true", help="give them work again")
        parser.add_argument(
            "--hand-out", choices=["equally", "first-come"], help="how the team gets its pages"
        )

    def run(self, study: str, names: list[str], **options: Any) -> Result:
        found = find_study(study)
        action = next(
            (name for name in ("revoke", "move_work", "move_work_to", "bring_back") if options[name]), ""
        )
        if action and not names:
            raise UserError(f"Name the people whom --{action.replace('_', '-')} is for.")
        wants_links = not action and (names or not options["hand_out"])
        address = public_address() if wants_links else ""
        result: Result = {"links": {}}
        with locked(found.id):
            if options["hand_out"]:
                invitations.choose_handing_out(found, options["hand_out"] == "equally")
            if action:
                result |= self._act(found, action, names, options["move_work_to"])
            elif wants_links:
                people = (
                    invitations.invite(found, names)
                    if names
                    else invitations.invited(found).filter(revoked=False)
                )
                result["links"] = {worker.outside_id: address + work_path(worker) for worker in people}
        team = roster(found)
        return result | {
            "hand_out": "equally" if team.is_shared else "first-come",
            "team": [
                {"name": each.worker.outside_id, "state": each.state, "done": each.done, "share": each.share}
                for each in team.members
            ],
            "notes": team.notes,
            "invited": len(result["links"]) if names else 0,
        }

    def _act(self, study: Study, action: str, names: list[str], taker_name: str | None) -> Result:
        people = invitations.find_members(study, names)
        if action == "revoke":
            invitations.revoke(study, people)
            return {"revoked": len(people)}
        if action == "bring_back":
            invitations.bring_back(study, people)
            return {}
        taker = invitations.find_members(study, [taker_name])[0] if taker_name else None
        return {"moved": sum(invitations.move_work(study, worker, taker) for worker in people)}

    def describe(self, result: Result) -> str:
        links = result["links"]
        if result["invited"]:
            return "\n".join(f"{name}\t{link}" for name, link in links.items())
        lines = ["Revoked."] if "revoked" in result else []
        for each in result["team"]:
            pages = each["done"] if each["share"] is None else f"{each['done']}/{each['share']}"
            lines.append(f"{each['name']}\t{each['state']}\t{pages}\t{links.get(each['name'], '')}".rstrip())
        return "\n".join([*lines, *result["notes"]]) or "Nobody has been invited."
