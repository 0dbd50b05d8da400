"""What a researcher does to a study, in the console or by command."""

from urllib.parse import urlsplit

from hypothesis import strategies as st
from hypothesis.stateful import rule

from tests.stateful.base import ITEMS, Install, labels, pick, picks, ways
from tests.support.studies import Visitor

# By button: the states in which it is offered, and where it leads.
MOVES = {
    "Launch": (["draft"], "open"),
    "Pause": (["open"], "paused"),
    "Resume": (["paused", "closed"], "open"),
    "Close": (["open", "paused"], "closed"),
    "Archive": (["closed"], "archived"),
    "Restore": (["archived"], "closed"),
}
SETTINGS = [{"title": "Other"}, {"consent": "We keep answers."}, {"items_per_page": 3}, {"method": "best"}]


class Researcher(Install):
    @rule()
    def leave_tabs_open(self):
        for page in ("", "settings/", "crowds/", "review/", "team/", "rounds/"):
            self.old_tabs[page] = self.tab(page)

    @rule(number=picks, way=ways)
    def move_the_study(self, number, way):
        tab = self.tab("", way)
        button = pick([name for name, (before, _) in MOVES.items() if tab.seen.state in before], number)
        self.press(tab, way, button, "/steer/")
        if tab.seen.round != self.model.round and button != "Launch":
            return
        # A button that has had its effect, or has found it had, does nothing more.
        if tab.seen.state == self.model.state and button not in tab.spent:
            self.model.state = MOVES[button][1]
        if self.model.state == MOVES[button][1]:
            tab.spent.add(button)

    @rule()
    def open_the_study(self):
        while self.model.state != "open":
            self.move_the_study(0, "fresh")

    @rule(way=ways)
    def more_votes(self, way):
        tab, model = self.tab("", way), self.model
        if model.quota < 4 and self.press(tab, way, "More votes"):
            is_current = model.state in ("open", "paused") and (tab.seen.quota, tab.seen.round) == (
                model.quota,
                model.round,
            )
            if is_current and "More votes" not in tab.spent:
                model.quota += 1
                tab.spent.add("More votes")

    @rule(way=ways)
    def more_items(self, way):
        before = self.study.item_count
        self.press(self.tab("", way), way, "More items", count=1)
        assert self.study.item_count - before in (0, 1)

    @rule(quota=st.integers(1, 3), way=ways)
    def set_the_quota(self, quota, way):
        tab = self.tab("settings/", way)
        can_change = "votes_per_item" in tab.find("Save")[0].fields and quota != tab.seen.quota
        if can_change and "Saved." in self.press(tab, way, "Save", votes_per_item=quota).text:
            self.model.quota = quota

    @rule(change=st.sampled_from(SETTINGS), way=ways)
    def change_a_setting(self, change, way):
        tab, [(name, value)] = self.tab("settings/", way), change.items()
        if tab.find("Save")[0].fields.get(name) not in (None, [str(value)]):
            assert not self.save_settings(tab, way, change) or getattr(self.study, name) == value

    @rule(prompt=st.sampled_from(["Which, really?", "What for?"]), way=ways)
    def reword_a_question(self, prompt, way):
        tab, study = self.tab("settings/", way), self.study
        if tab.find("Save")[0].fields.get("questions-0-prompt") not in (None, [prompt]):
            saved = self.save_settings(tab, way, {"questions-0-prompt": prompt})
            assert not (saved and study.votes.exists()), "a question changed under its votes"
            assert self.study.task.questions[0].prompt == (
                prompt if saved else study.task.questions[0].prompt
            )

    def save_settings(self, tab, way, change):
        """Whether the page said that it was saved."""
        result = self.press(tab, way, "Save", **change)
        if "Take those pages back" in result.text:
            result = self.press(result, way, "Save", take_pages_back="on")
        return "Saved." in result.text

    @rule(
        button=st.sampled_from(["Exclude votes", "Exclude votes", "Undo exclusion", "Block", "Unblock"]),
        number=picks,
        way=ways,
    )
    def judge_a_worker(self, button, number, way):
        if worker := self.a_worker(number):
            self.press(self.tab("review/", way), way, button, worker=worker.pseudonym, reason="Careless")

    @rule(way=ways)
    def undo_every_exclusion(self, way):
        if names := list(self.study.workers.filter(excluded=True).values_list("pseudonym", flat=True)):
            self.press(self.tab("review/"), way, "Undo exclusion", worker=names)

    @rule(number=picks)
    def exclude_and_undo_while_someone_holds_a_page(self, number):
        self.judge_a_worker("Exclude votes", number, "fresh")
        self.arrive()
        self.undo_every_exclusion("fresh")

    @rule(number=picks, way=ways)
    def erase_a_worker(self, number, way):
        if worker := self.a_worker(number):
            if worker.submissions.exists():
                self.sync(), self.command("review", "study", "--approve", worker.pseudonym)
            asked = self.press(self.tab("review/"), "fresh", "Erase", worker=worker.pseudonym)
            if "Erased" in self.press(asked, way, "Erase").text:
                theirs = (worker.id, worker.outside_id)
                self.model.answers = {k: v for k, v in self.model.answers.items() if k[0] not in theirs}
                for given in self.model.uploads.values():
                    for key in [key for key in given if key[0] in theirs]:
                        del given[key]
                self.model.replaced = [old for old in self.model.replaced if old[0] not in theirs]
                self.model.surveys = {k: v for k, v in self.model.surveys.items() if k[0] not in theirs}

    @rule(number=picks, first=st.integers(0, ITEMS - 1), count=st.integers(1, 4), label=labels)
    def import_votes(self, number, first, count, label):
        """Under a new name, or under that of someone who also works by link."""
        study, file = self.study, self.folder / "votes.csv"
        worker = self.a_worker(number // 2, crowd__in=["link", "invited"]) if number % 2 else None
        who, name = (worker.id, worker.pseudonym) if worker else (f"file-{number}",) * 2
        asked = [item for page in study.work_pages.order_by("id") for item in page.item_ids]
        items = study.dataset.items.filter(id__in=(asked * 9)[first : first + count])
        file.write_text("item,worker,label\n" + "".join(f"{item.key},{name},{label}\n" for item in items))
        if result := self.command("import_votes", "study", file, "--question", "label"):
            model, keys = self.model, [(who, (study.round, item.fields["text"])) for item in items]
            from_files = {key for given in model.uploads.values() for key in given}
            given = {key: label for key in keys if key in from_files or key not in model.answers}
            assert bool(given) <= bool(result["upload"])
            if result["upload"]:
                assert model.uploads.setdefault(result["upload"], given) == given
            model.answers, model.synced = given | model.answers, False

    @rule(number=picks, way=ways)
    def remove_an_upload(self, number, way):
        """Each of its votes goes, or becomes what the earliest of the other uploads says."""
        if not (upload := pick(self.model.uploads, number)):
            return
        excluded = set(self.study.workers.filter(excluded=True))
        idle = set(self.study.workers.filter(votes=None))
        assert "Removed" in self.press(self.tab(f"uploads/{upload}/remove/"), way, "Remove").text
        for key in self.model.uploads.pop(upload):
            del self.model.answers[key]
            if others := [given[key] for given in self.model.uploads.values() if key in given]:
                self.model.answers[key] = others[0]
        assert set(self.study.workers.filter(excluded=True)) == excluded
        assert set(self.study.workers.filter(crowd="import", erased=False, votes=None)) <= excluded | idle

    @rule(number=picks, first=st.integers(0, ITEMS - 1), gone=picks)
    def correct_an_upload(self, number, first, gone):
        """Two files overlap and differ. One upload is removed, and the first file comes again."""
        self.import_votes(number, first, 2, "IQ")
        self.import_votes(number, first + 1, 2, "RQ")
        self.remove_an_upload(gone, "fresh")
        self.no_acknowledged_answer_is_lost_and_none_is_made_up()
        self.import_votes(number, first, 2, "IQ")

    @rule(name=st.sampled_from(["Ada", "Bo"]))
    def invite(self, name):
        path = urlsplit(self.command("invite", "study", name)["links"][name]).path
        self.visitors.append(Visitor(path=path))
        self.model.synced = False

    @rule(way=ways)
    def revoke_a_link(self, way):
        self.press(self.tab("team/", way), way, "Revoke")

    def a_worker(self, number, **such_that):
        workers = self.study.workers.filter(**such_that).exclude(pseudonym__startswith="erased")
        return pick(workers.order_by("id"), number)
