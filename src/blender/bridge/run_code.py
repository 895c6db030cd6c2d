"""Runs a caller's Python. The bridge offers this only to a session that may exec."""

import io
import linecache
import traceback
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from bridge import values

MAX_STREAM_BYTES = 256 * 1024
_FILE_NAME = "<code>"
_BRIDGE_FOLDER = str(Path(__file__).parent)


class _CappedStream(io.TextIOBase):
    """Keeps the start of what is written, and only counts the rest."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.kept = bytearray()
        self.size = 0

    def writable(self) -> bool:
        return True

    def write(self, text: str, /) -> int:
        for start in range(0, len(text), MAX_STREAM_BYTES):
            data = str.encode(text[start : start + MAX_STREAM_BYTES], errors="backslashreplace")
            self.kept += data[: MAX_STREAM_BYTES - len(self.kept)]
            self.size += len(data)
        return len(text)

    def report(self, name: str) -> dict[str, Any]:
        # The cap can fall inside a character.
        text = self.kept.decode(errors="ignore")
        return {name: text, f"{name}_truncated": self.size > len(self.kept), f"{name}_bytes": self.size}


def run_code(code: str, namespace: dict[str, Any]) -> dict[str, Any]:
    """Any failure of the code, an exit included, is an ordinary reply with `success` false."""
    stdout, stderr = _CappedStream(), _CappedStream()
    outcome: dict[str, Any] = {"success": True, "result": None, "error": None, "traceback": None}
    namespace.setdefault("__name__", "__main__")
    # Lets a traceback quote the caller's lines.
    linecache.cache[_FILE_NAME] = (len(code), None, code.splitlines(keepends=True), _FILE_NAME)
    with redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            exec(compile(code, _FILE_NAME, "exec", dont_inherit=True), namespace)
            outcome["result"] = values.encode(namespace.get("result"))
        except BaseException as error:
            outcome.update(success=False, error=values.describe_exception(error), traceback=_traceback_of(error))
    names = sorted(name for name, value in namespace.items() if value is not None and _is_public(name))
    return {**outcome, **stdout.report("stdout"), **stderr.report("stderr"), "namespace_keys": names}


def _is_public(name: object) -> bool:
    return isinstance(name, str) and not name.startswith("__")


def _traceback_of(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    pending = [report]
    while pending:
        link = pending.pop()
        link.stack[:] = [frame for frame in link.stack if not frame.filename.startswith(_BRIDGE_FOLDER)]
        pending += [other for other in (link.__cause__, link.__context__, *(link.exceptions or [])) if other]
    return values.without_server_paths("".join(report.format()))[:MAX_STREAM_BYTES]
