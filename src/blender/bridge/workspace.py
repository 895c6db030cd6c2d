"""The session's files, as this process sees them: a copy in its private folder, which is also its working folder."""

import os
from pathlib import Path

from bridge.errors import CallerError

ROOT = Path.cwd().resolve()


def resolve(name: str) -> Path:
    """The real path of a workspace file. The server has checked the name; only this side can see links."""
    path = (ROOT / name).resolve()
    if not path.is_relative_to(ROOT):
        raise CallerError(
            "invalid_path", f'"{name}" leads out of the workspace.', "Use a path relative to the session's files."
        )
    return path


def without_root(text: str) -> str:
    """Text for a caller: paths become relative to the workspace, so that none of the server's is shown."""
    return text.replace(f"{ROOT}{os.sep}", "").replace(str(ROOT), ".").replace(str(ROOT.parent), "..")
