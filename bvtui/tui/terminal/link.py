"""Textual's driver for POSIX terminals, made to send only what has changed, and only when the link has room."""

import asyncio
import codecs
import os
import re
import select
import signal
import termios
from functools import partial
from typing import Any

from textual import events
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.geometry import Size
from textual.message import Message

from bvtui.tui.terminal.backlog import Backlog
from bvtui.tui.terminal.changed_cells import ChangedCells

FRAME = re.compile(r"\n*\x1b\[[0-9]+;[0-9]+H")
SYNC_START, SYNC_END = "\x1b[?2026h", "\x1b[?2026l"
WHERE_IS_THE_CURSOR = "\x1b[6n"
RETRY = 0.01  # seconds
HUNG_UP = 128 + signal.SIGHUP


class Link(LinuxDriver):
    def __init__(self, app: App[None], **options: Any) -> None:
        super().__init__(app, **options)
        self._cells = ChangedCells(0, 0)
        self._backlog = Backlog()
        self._open = False
        self._synchronised = False  # whether the terminal can show a frame all at once
        self._retry: asyncio.TimerHandle | None = None
        for number in (signal.SIGTERM, signal.SIGINT):  # so that the terminal is restored first
            self._loop.add_signal_handler(number, partial(app.exit, return_code=128 + number))

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self._open = True
        self._ask(0)

    def start_afresh(self, size: Size) -> None:
        """Forget what the terminal shows, after a resize or Ctrl+Z. A resize may be a remote tmux client attaching."""
        self._cells = ChangedCells(*size)
        self._loop.run_in_executor(None, self._backlog.look_again)

    def write(self, data: str) -> None:
        if data in (SYNC_START, SYNC_END):
            self._synchronised = True
        elif FRAME.match(data):
            self._cells.draw(data)
            self._send()
        else:
            super().write(data)

    def _send(self) -> None:
        if self._retry:
            self._retry.cancel()
        if not self._open:
            return
        if not (self._backlog.has_room and select.select([], [self.fileno], [], 0)[1]):
            self._retry = self._loop.call_later(RETRY, self._send)
        elif changes := self._cells.squeeze():
            super().write(f"{SYNC_START}{changes}{SYNC_END}" if self._synchronised else changes)
            self._ask(len(changes.encode(errors="replace")))

    def _ask(self, size: int) -> None:
        if self._backlog.sent(size):
            super().write(WHERE_IS_THE_CURSOR)

    def run_input_thread(self) -> None:
        """Textual's own loop dies of a byte that is not UTF-8, and spins on a terminal that has gone."""
        parser, decoder = XTermParser(), codecs.getincrementaldecoder("utf-8")("replace")
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], 0.05)[0] and (text := decoder.decode(self._read())):
                for message in parser.feed(text):
                    self.process_message(message)
            for message in parser.tick():
                self.process_message(message)

    def _read(self) -> bytes:
        try:
            data = os.read(self.fileno, 4096)
        except OSError:
            data = b""
        if not data:
            os._exit(HUNG_UP)  # the terminal has gone without a SIGHUP: exit as if killed by one
        return data

    def process_message(self, message: Message) -> None:
        if isinstance(message, events.CursorPosition):
            self._backlog.answered()
            return
        if isinstance(message, events.Key) or (isinstance(message, events.MouseEvent) and message.button):
            self._backlog.key_pressed()
        super().process_message(message)

    def disable_input(self) -> None:
        self._open = False
        self._backlog.wait()
        super().disable_input()

    def suspend(self) -> None:
        """Stop the whole job, as Ctrl+Z does. Textual stops only this process, and a wrapper script would wait on."""
        self.suspend_application_mode()
        handlers = {number: signal.signal(number, signal.SIG_DFL) for number in (signal.SIGTSTP, signal.SIGCONT)}
        os.killpg(os.getpgrp(), signal.SIGTSTP)
        # After `bg`, tcdrain raises SIGTTOU, which stops the job again until it is in the foreground.
        termios.tcdrain(self.fileno)
        for number, handler in handlers.items():
            signal.signal(number, handler)
        self.resume_application_mode()
