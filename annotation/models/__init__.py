from annotation.models.dataset import Dataset, Item, Question, Thread
from annotation.models.people import Event, Member
from annotation.models.study import Page, Study
from annotation.models.work import Assignment, ImportedRejection, Remark, Ruling, Vote, Worker

__all__ = [
    "Assignment",
    "Dataset",
    "Event",
    "ImportedRejection",
    "Item",
    "Member",
    "Page",
    "Question",
    "Remark",
    "Ruling",
    "Study",
    "Thread",
    "Vote",
    "Worker",
]
