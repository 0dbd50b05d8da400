from annotation.models.dataset import AmaPost, Dataset, Item, Thread
from annotation.models.people import Event, Member
from annotation.models.study import Page, Study
from annotation.models.uploads import Upload, VoteVersion
from annotation.models.work import Assignment, Edit, ImportedRejection, Remark, Ruling, Vote, Worker

__all__ = [
    "AmaPost",
    "Assignment",
    "Dataset",
    "Edit",
    "Event",
    "ImportedRejection",
    "Item",
    "Member",
    "Page",
    "Remark",
    "Ruling",
    "Study",
    "Thread",
    "Upload",
    "Vote",
    "VoteVersion",
    "Worker",
]
