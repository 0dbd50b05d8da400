from annotation.models.dataset import AmaPost, Dataset, Item, Thread
from annotation.models.discussion import Comment
from annotation.models.people import Event, Member
from annotation.models.rounds import InstructionsVersion, Round
from annotation.models.rulings import Ruling
from annotation.models.study import Page, Study
from annotation.models.team import Share, Team
from annotation.models.uploads import Upload, VoteVersion
from annotation.models.work import Assignment, Edit, ImportedRejection, Remark, Vote, Worker

__all__ = [
    "AmaPost",
    "Assignment",
    "Comment",
    "Dataset",
    "Edit",
    "Event",
    "ImportedRejection",
    "InstructionsVersion",
    "Item",
    "Member",
    "Page",
    "Remark",
    "Round",
    "Ruling",
    "Share",
    "Study",
    "Team",
    "Thread",
    "Upload",
    "Vote",
    "VoteVersion",
    "Worker",
]
