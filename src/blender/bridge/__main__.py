"""Starts the bridge. The order matters: the process is confined before Blender starts its threads."""

import argparse
import os
import sys
import traceback
from pathlib import Path

from bridge import confine, workspace


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--parent", type=int, required=True)
    parser.add_argument("--memory", type=int, required=True)
    parser.add_argument("--exec", action="store_true")
    options = parser.parse_args()

    # Blender prints to stdout, and a caller's code may read stdin, so the frames move to descriptors of their own.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    confine.die_with_parent(options.parent)
    readable = [Path(sys.prefix), Path(__file__).parent]
    # The import system lists the folder that holds this package, which confinement hides, so it is not asked again.
    sys.path.remove(str(Path(__file__).parent.parent))
    confinement = confine.confine(workspace.ROOT.parent, readable, options.memory)

    from bridge import handlers, serve

    serve.answer_forever(requests, replies, handlers.start(confinement, options.exec))


try:
    main()
except BaseException:
    traceback.print_exc()
finally:
    # A normal exit of the interpreter can crash inside Blender.
    sys.stderr.flush()
    os._exit(1)
