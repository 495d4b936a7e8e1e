"""Reading and saving files, while the keys go on working."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from textual.app import App

from bvtui.engine.experiment.experiment import Experiment
from bvtui.errors import InputError
from bvtui.tui.state.session import Session

Reading = Callable[[Experiment], Experiment]  # a change that may read a table


class BackgroundIO:
    def __init__(self, app: App[None], session: Session) -> None:
        self._app, self._session = app, session
        self._reader = asyncio.Lock()
        self._saver = ThreadPoolExecutor(1)  # one at a time, so that two steps for one lesson do not race
        self.saving: list[Future[str]] = []  # saves not yet reported; `launch` prints any that are left at exit

    def save(self, job: Callable[[], str], then: Callable[[Future[str]], None]) -> None:
        def finish() -> None:
            self.saving.remove(future)
            then(future)

        self.saving.append(future := self._saver.submit(job))
        future.add_done_callback(lambda _: self._app.call_later(finish))

    def read(self, job: Reading, then: Callable[[Experiment | InputError], None]) -> None:
        self._app.run_worker(self._read(job, then))

    async def _read(self, job: Reading, then: Callable[[Experiment | InputError], None]) -> None:
        """Run one read at a time, and repeat it if a key has changed the experiment meanwhile."""
        async with self._reader:
            before = None
            while before is not self._session.experiment:
                before = self._session.experiment
                try:
                    outcome: Experiment | InputError = await _in_a_thread(job, before)
                except InputError as error:
                    outcome = error
            self._session.history.pressed("read", time.monotonic())
            then(outcome)


async def _in_a_thread(job: Reading, experiment: Experiment) -> Experiment:
    """Run `job` in a daemon thread. With asyncio.to_thread, quitting would wait for a long read to end."""
    future: Future[Experiment] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(job(experiment))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="bvtui-reading", daemon=True).start()
    return await asyncio.wrap_future(future)
