"""One use of a learner's `prefetch`, played out in turns, and what it shows."""

import inspect
import queue
import threading
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import Any, Self

from loaderlab.checking import kit
from loaderlab.exercises.ch10_own_loader.turns import Turns


class BrokenFile(Exception):
    """What the check's batches raise."""


@dataclass(eq=False)
class Trial:
    """The batches that `prefetch` is given, how the caller behaves, and a record of both."""

    items: list[Any]
    depth: int = 2
    slow_batches: bool = False
    slow_caller: bool = False
    error: Exception | None = None
    close_after: int | None = None
    turns: Turns = field(default_factory=Turns)
    made: int = 0
    caller: threading.Thread | None = None
    makers: set[threading.Thread] = field(default_factory=set)
    received: list[Any] = field(default_factory=list)
    leads: list[int] = field(default_factory=list)
    raised: Exception | None = None
    closing: bool = False

    def batches(self) -> Iterator[Any]:
        for item in self.items:
            self._work()
            self.made += 1
            yield item
        self._work()
        if self.error:
            raise self.error

    def _work(self) -> None:
        self.makers.add(threading.current_thread())
        if self.slow_batches:
            self.turns.take_long()

    @property
    def call(self) -> str:
        batches = f"{len(self.items)} {'slow ' if self.slow_batches else ''}batches"
        caller = " and slow training" if self.slow_caller else ""
        return f"`prefetch(batches, {self.depth})` on {batches}{caller}"

    def run(self, answer: Any) -> Self:
        """Play the trial out, and demand that it ends, with no thread left and no stray error."""
        function = answer.__init__ if inspect.isclass(answer) else answer
        ended = self.turns.run(lambda: self._use(answer), getattr(function, "__globals__", {}))
        for error in self.turns.errors:
            if isinstance(error, queue.Empty | queue.Full):
                seen = f"{self.call} raised `queue.{type(error).__name__}`."
                advice = "Loading or training can take any length of time, so keep waiting."
                raise kit.Mistake("gives-up-waiting", seen, advice) from error
            if self.error and error.__cause__ is self.error is not error:
                seen = f"A batch raised an error, and you raised a new `{type(error).__name__}`."
                raise kit.Mistake("error-lost", seen, "Raise the same error that you caught.")
            if error is not self.error:
                raise error
        if not ended:
            self._expect_other_thread()
            seen = f"{self.call} gave {len(self.received)} batches, and then would wait forever."
            advice = "What is each thread waiting for?"
            raise kit.blame(seen, self._why_stuck(), name="deadlock", advice=advice)
        return self

    def _use(self, answer: Any) -> None:
        self.caller = threading.current_thread()
        with kit.trying(self.call):
            result = answer(BatchStream(self), self.depth)
            if not (isinstance(result, Iterator) and hasattr(result, "close")):
                kit.expect_type(result, Generator, f"The result of {self.call}", "a generator")
            try:
                self._consume(result)
                if self.close_after is None:
                    self._expect_no_thread("the last batch")
            finally:
                self.closing = not self.turns.stopping
                result.close()
            self._expect_no_thread("`close()`")

    def _consume(self, result: Iterator[Any]) -> None:
        try:
            for batch in result:
                self.received.append(batch)
                if len(self.received) > len(self.items) + 5:
                    raise kit.Mistake("endless", f"{self.call} keeps giving more batches.")
                if self.slow_caller:
                    self.turns.take_long()
                    self.leads.append(self.made - len(self.received))
                if len(self.received) == self.close_after:
                    return
        except BrokenFile as error:
            self.raised = error
        self._expect_other_thread()
        if not self.error:
            self.expect_everything()

    def _expect_other_thread(self) -> None:
        if self.caller in self.makers and self.items:
            seen = "The batches were made in the thread of the training loop, not in a second one."
            raise kit.Mistake("no-thread", seen, "Do you call the function, or does a thread?")

    def _expect_no_thread(self, moment: str) -> None:
        self.turns.take_long()
        if self.turns.players:
            seen = f"With {self.call}, your thread is still alive long after {moment}."
            advice = "What tells it to stop? After `close()`, only the lines in a `finally` run."
            raise kit.Mistake("thread-left-running", seen, advice)

    def _why_stuck(self) -> kit.Causes:
        if self.closing:
            yield "deadlock", "It waits in `close()`. Does your thread wait for a full queue?"
        elif len(self.received) > len(self.items):
            name = "error-yielded" if self.error else "marker-yielded"
            yield name, "You also yield a marker. Is the one that you test the one that you put?"
        elif self.error and self.made == len(self.items):
            yield "error-lost", "The next batch raised an error. How does it leave the thread?"
        elif not self.makers:
            yield "thread-not-started", "No batch was ever made. Do you call the thread's `start`?"
        elif len(self.received) == len(self.items):
            yield "end-never-seen", "Does the thread put an end marker, and do you stop at it?"

    def expect_everything(self) -> None:
        found, expected = self.received, self.items
        if repr(found) != repr(expected):
            seen = f"{self.call} gave `{found}`, but it should give `{expected}`."
            causes = self._why_different([*map(id, found)], [*map(id, expected)])
            advice = "Do you yield each batch once, and take it out of its message first?"
            raise kit.blame(seen, causes, kit.row_causes(found, expected), advice=advice)

    def _why_different(self, ids: list[int], wanted: list[int]) -> kit.Causes:
        if ids[:-1] == wanted:
            yield "marker-yielded", "The last one is not a batch. Is it your end marker?"
        elif ids and ids == wanted[: len(ids)] and not isinstance(self.items[len(ids)], str):
            yield "batch-taken-for-end", "A batch can be any object. Does one look like the end?"
        elif ids == wanted[: len(ids)]:
            yield "rows-lost", "Do you stop when the queue is empty? More batches may still come."


@dataclass(eq=False)
class BatchStream:
    """Like a loader, it can be looped over but is no iterator."""

    trial: Trial

    def __iter__(self) -> Iterator[Any]:
        return self.trial.batches()
