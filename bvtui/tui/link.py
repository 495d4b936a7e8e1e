"""The connection to a POSIX terminal: how much is still on its way there, and whether it is there at all.

SSH buffers megabytes before a write blocks, so blocking says nothing in time. Each frame therefore ends by asking
where the cursor is, and has arrived when the terminal answers.
"""

import os
import select
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from textual import events
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from bvtui.tui.squeeze import squeeze

WHERE_IS_THE_CURSOR = "\x1b[6n"
LOST_AFTER = 5  # seconds
BLIND_RATE = 24_000  # bytes a second assumed over SSH to a terminal that never answers
HUNG_UP = 129


class Link(LinuxDriver):
    def __init__(self, app: Any, on_arrival: Callable[[], None], **options: Any) -> None:
        super().__init__(app, **options)
        self._on_arrival = on_arrival
        self._frames: deque[tuple[float, int]] = deque()  # when each unanswered one was sent, and its bytes
        self._written, self._drained_at = 0, 0.0
        self._open = self._answers = self._asked = False
        threading.Thread(target=self._watch, name="bvtui-hangup", daemon=True).start()

    @property
    def backlog(self) -> float:
        """Bytes that have been written and not yet shown."""
        if not select.select([], [self.fileno], [], 0)[1]:
            return float("inf")
        if self._answers:
            return sum(size for sent, size in list(self._frames) if sent > time.monotonic() - LOST_AFTER)
        return max(self._drained_at - time.monotonic(), 0) * BLIND_RATE * ("SSH_CONNECTION" in os.environ)

    def write(self, data: str) -> None:
        data = squeeze(data)
        self._written += len(data.encode(errors="replace"))
        super().write(data)

    def flush(self) -> None:
        size, self._written, now = self._written, 0, time.monotonic()
        self._drained_at = max(self._drained_at, now) + size / BLIND_RATE
        if self._open and size and (self._answers or not self._asked):
            if self._frames and self._frames[-1][0] < now - 4 * LOST_AFTER:
                self._frames.clear()
            self._asked = True
            self._frames.append((now, size))
            super().write(WHERE_IS_THE_CURSOR)

    def process_message(self, message: Message) -> None:
        if not isinstance(message, events.CursorPosition):
            super().process_message(message)
        elif self._frames:
            self._answers = True
            self._frames.popleft()
            self._on_arrival()

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self._open = True

    def disable_input(self) -> None:
        """An answer that came after this would be typed into the shell, so wait for those that are due."""
        self._open, deadline = False, time.monotonic() + 1.5
        while self._answers and self._frames and time.monotonic() < deadline:
            time.sleep(0.005)
        self._frames.clear()
        super().disable_input()

    def _watch(self) -> None:
        """Without a SIGHUP, Textual would spin for ever on a terminal that has gone. There is nothing to restore."""
        poll = select.poll()
        poll.register(self.fileno, 0)
        if poll.poll()[0][1] & (select.POLLHUP | select.POLLERR):
            os._exit(HUNG_UP)
