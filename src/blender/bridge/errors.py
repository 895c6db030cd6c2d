class CallerError(Exception):
    """A fault in the request. The server shows it as a 4xx with this code, detail and hint."""

    def __init__(self, code: str, detail: str, hint: str) -> None:
        super().__init__(detail)
        self.code = code
        self.hint = hint
