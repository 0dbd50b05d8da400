from annotation.models.dataset import Dataset, Item, Question, Thread
from annotation.models.study import Page, Study
from annotation.models.work import Assignment, Remark, Vote, Worker

__all__ = ["Assignment", "Dataset", "Item", "Page", "Question", "Remark", "Study", "Thread", "Vote", "Worker"]
