"""Refusals, as the API words them. Clients branch on the text, so it is part of the protocol."""

from errors import UserError


class RequestError(UserError):
    def __init__(self, message: str, code: str = "InvalidParameterValue", kind: str = "RequestError") -> None:
        super().__init__(message)
        self.code = f"AWS.MechanicalTurk.{code}"
        self.kind = kind


def wrong_status(allowed: str, code: str) -> RequestError:
    return RequestError(f"This operation can be called with a status of: {allowed}", code)


def unsupported(what: str, advice: str = "") -> RequestError:
    return RequestError(f"This marketplace does not support {what}. {advice}".strip(), "UnsupportedOperation")
