"""A frame is a four-byte big-endian length and that many bytes of one msgpack map."""

from collections.abc import Iterator
from typing import Any

import msgpack

MAX_FRAME_BYTES = 64 * 1024 * 1024
_HEADER_BYTES = 4

Frame = dict[str, Any]


class FrameError(Exception):
    """The bytes are not a frame, so nothing after them can be trusted."""


def encode(frame: Frame) -> bytes:
    body: bytes = msgpack.packb(frame)
    _check_size(len(body))
    return len(body).to_bytes(_HEADER_BYTES) + body


class Decoder:
    """Turns a stream, cut anywhere, back into frames."""

    def __init__(self) -> None:
        self._held = bytearray()

    def feed(self, data: bytes) -> Iterator[Frame]:
        self._held += data
        while len(self._held) >= _HEADER_BYTES:
            size = int.from_bytes(self._held[:_HEADER_BYTES])
            _check_size(size)
            end = _HEADER_BYTES + size
            if len(self._held) < end:
                return
            body = self._held[_HEADER_BYTES:end]
            del self._held[:end]
            try:
                frame = msgpack.unpackb(body)
            except ValueError as error:
                raise FrameError(f"a frame is not msgpack ({error!r})") from error
            if not isinstance(frame, dict):
                raise FrameError("a frame is not a map")
            yield frame


def _check_size(size: int) -> None:
    if size > MAX_FRAME_BYTES:
        raise FrameError(f"a frame of {size} bytes is over the limit of {MAX_FRAME_BYTES}")
