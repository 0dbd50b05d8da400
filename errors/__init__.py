"""The one error type that every layer shares."""


class UserError(Exception):
    """Something that the user can put right. Its message is shown as it is, without a traceback."""
