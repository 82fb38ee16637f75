"""The live stream: structlog events, handed to whoever listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import structlog
from structlog.typing import FilteringBoundLogger

Event = dict[str, Any]
Listener = Callable[[Event], None]
Logger = FilteringBoundLogger


class Events:
    """Listeners run on the event loop, so they must not wait. Each event has `time`, `level` and
    `event`; those about an episode also have `policy`, `seed` and `episode`."""

    def __init__(self) -> None:
        self._listeners: list[Listener] = []
        self.log: Logger = structlog.wrap_logger(
            self,
            processors=[
                structlog.processors.add_log_level,
                structlog.processors.TimeStamper(fmt="iso", key="time"),
                lambda _logger, _level, event: ((event,), {}),
            ],
            wrapper_class=structlog.make_filtering_bound_logger("debug"),
        ).bind()

    def publish(self, event: Event) -> None:
        for listener in self._listeners:
            listener(event)

    debug = info = warning = error = publish

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        # Replaced and never changed in place, since a listener may leave while it is being called.
        self._listeners = [*self._listeners, listener]
        try:
            yield
        finally:
            self._listeners = [other for other in self._listeners if other is not listener]
