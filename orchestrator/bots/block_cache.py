"""The blocks round a bot under raw control, kept current for cameras to look at."""

import threading
from collections import deque

from biome.camera import BlockBox, Camera, Entity, Frame, Pose
from biome.columns import Batch, Column
from orchestrator.wire.raw_control import BlockUpdates, Sensed


class BlockCache:
    """`note` is for the event loop, and the rest for any other thread."""

    def __init__(self, view_chunks: int) -> None:
        self._box = BlockBox(view_chunks)
        self._states: list[str] = []
        self._updates: deque[BlockUpdates] = deque()
        self._lock = threading.Lock()

    @property
    def pending(self) -> int:
        """How many updates wait for `catch_up`."""
        return len(self._updates)

    def note(self, update: BlockUpdates) -> None:
        self._updates.append(update)

    def catch_up(self) -> None:
        with self._lock:
            while self._updates:
                self._apply(self._updates[0])
                self._updates.popleft()

    def see(self, camera: Camera, sensed: Sensed) -> Frame:
        """The view from the eyes. `sensed` is the latest, since only the latest blocks are kept."""
        pose = Pose(sensed.x, sensed.eye_y, sensed.z, sensed.yaw, sensed.pitch)
        entities = [
            Entity(e.kind, e.x, e.y, e.z, e.width, e.height, e.yaw) for e in sensed.entities
        ]
        self.catch_up()
        with self._lock:
            return camera.render(self._box, pose, entities, sensed.time_of_day, sensed.raining)

    def _apply(self, update: BlockUpdates) -> None:
        self._states[update.first_state :] = update.states
        self._box.move_to(update.x, update.z)
        for chunk in update.gone:
            self._box.unload(*chunk)
        self._box.load(Batch(self._states, [Column(**dict(column)) for column in update.columns]))
        for x, y, z, state in update.changes:
            self._box.set_block(x, y, z, self._states[state])
