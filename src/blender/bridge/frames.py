"""Frames as src/frames.ts describes them: a JSON object whose top-level values may also be arrays of raw bytes."""

import json
import struct
from typing import Any, BinaryIO

import numpy as np

_PREFIX = struct.Struct("<II")


def read(stream: BinaryIO) -> dict[str, Any] | None:
    prefix = stream.read(_PREFIX.size)
    if len(prefix) < _PREFIX.size:
        return None
    header_length, body_length = _PREFIX.unpack(prefix)
    fields, entries = json.loads(stream.read(header_length))
    body, offset = memoryview(stream.read(body_length)), 0
    for name, kind, length in entries:
        fields[name] = np.frombuffer(body[offset : offset + length], kind)
        offset += length + -length % 8
    return fields


def encode(frame: dict[str, Any]) -> list[Any]:
    fields, entries, body = {}, [], []
    for name, value in frame.items():
        array = np.frombuffer(value, np.uint8) if isinstance(value, bytes) else value
        if isinstance(array, np.ndarray):
            entries.append((name, array.dtype.name, array.nbytes))
            body += [array.ravel().view(np.uint8).data, bytes(-array.nbytes % 8)]
        else:
            fields[name] = value
    header = json.dumps([fields, entries], separators=(",", ":"), allow_nan=False).encode()
    header += b" " * (-len(header) % 8)
    return [_PREFIX.pack(len(header), sum(map(len, body))) + header, *body]
