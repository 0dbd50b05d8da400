"""What stands for a file's name in a study that is made from votes. The name itself is often a worker's."""

TITLE = "Imported votes"
# As the dataset's only file.
SOURCE = "imported votes"
