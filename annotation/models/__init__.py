from annotation.models.dataset import Dataset, Item, Question, Thread

__all__ = ["Dataset", "Item", "Question", "Thread"]
