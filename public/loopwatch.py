"""Loopwatch for Python 3.9 and later: report a run, ask a person, and resume LangGraph interrupts.

One file, standard library only. Copy it into your project. The manual is docs/python.md in Loopwatch's repository.
"""

from __future__ import annotations

import asyncio
import atexit
import copy
import dataclasses
import functools
import hashlib
import http.client
import itertools
import json
import logging
import math
import os
import random
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import quote, urlsplit

__all__ = ["Answer", "Ending", "Loopwatch", "LoopwatchError", "Run", "Stopped", "arun_graph", "run_graph"]

Json = dict[str, Any]
Outcome = Literal["succeeded", "failed", "gave_up", "cancelled", "unknown"]

_log = logging.getLogger("loopwatch")
_DEFAULT_URL = "http://127.0.0.1:4848"
_POLL_SECONDS = 25  # Many proxies cut a quiet connection after 30.
_WATCHFUL_POLL_SECONDS = 3  # For a wait that must also notice a stop.
_HEARTBEAT_SECONDS = 30
_EXPIRY_GRACE_SECONDS = 1.5  # The server's own expiry should come first, so that its record says "expired".
_BATCH_EVENTS, _BATCH_BYTES = 1000, 900_000
_MOST_BYTES_IN_MEMORY = 64 * 1024 * 1024
_LONGEST_TEXT = 1_000_000  # The server cuts long texts itself, but only in a body that it accepts.


class LoopwatchError(Exception):
    """A failure that trying again will not cure: missing settings, bad input, or a refusal by the server."""

    def __init__(self, code: str, message: str, status: int | None = None, body: Json | None = None) -> None:
        super().__init__(message)
        self.code, self.status, self.body = code, status, body or {}


class Stopped(Exception):
    """A person stopped the run."""


class _Away(Exception):
    """The server could not answer. The same call may work later, and may already have taken effect."""

    def __init__(self, reason: str, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.pause = max(retry_after, random.uniform(0.5, 2))


@dataclasses.dataclass(frozen=True)
class Answer:
    """What became of a request. Only `approved` allows the action."""

    outcome: Literal["approved", "rejected", "answered", "expired", "withdrawn"]
    #: The person's edit, which replaces the whole input. None when there was none.
    input: Any = None
    answers: dict[str, list[str]] = dataclasses.field(default_factory=dict)
    note: str | None = None
    #: None if the server never had it.
    request: Json | None = None

    @property
    def approved(self) -> bool:
        return self.outcome == "approved"

    @property
    def text(self) -> str:
        """Every answer to a question and then the note, a line each."""
        return "\n".join([*itertools.chain(*self.answers.values()), self.note or ""]).strip()

    def __bool__(self) -> bool:
        # Otherwise `if run.ask(...)` would take a rejection for a yes.
        return self.outcome in ("approved", "answered")


def _answer_of(request: Json) -> Answer:
    decision = request.get("decision")
    if request["status"] != "decided" or not decision:
        return Answer("expired" if request["status"] == "expired" else "withdrawn", request=request)
    answers = decision.get("answers") or {}
    return Answer(decision["outcome"], decision.get("input"), answers, decision.get("note"), request)


def _plain(value: Any, cut: bool = False, ancestors: tuple[int, ...] = ()) -> Any:
    """JSON data from whatever an agent's tools return: models, sets, NaN and cycles included."""
    if isinstance(value, str):
        too_long = cut and len(value) > _LONGEST_TEXT
        return f"{value[:30_000]}\n[… {len(value) - 60_000} characters cut …]\n{value[-30_000:]}" if too_long else value
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if id(value) in ancestors:
        return "[circular]"
    inner = (*ancestors, id(value))
    if isinstance(value, Mapping):
        return {str(key): _plain(item, cut, inner) for key, item in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        return [_plain(item, cut, inner) for item in value]
    if not isinstance(value, type):
        if dataclasses.is_dataclass(value):
            return _plain({field.name: getattr(value, field.name) for field in dataclasses.fields(value)}, cut, inner)
        if hasattr(value, "model_dump"):
            return _plain(value.model_dump(), cut, inner)
    return _plain(str(value), cut)


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(_plain(parts), sort_keys=True).encode()).hexdigest()[:32]


def _parse_object(text: str | bytes) -> Json:
    with suppress(ValueError):
        value = json.loads(text)
        if isinstance(value, dict):
            return value
    return {}


# The connection


class _Connection(NamedTuple):
    url: str
    token: str

    def send(self, method: str, path: str, expect: str, body: str | None = None, timeout: float = 30) -> Json:
        """One exchange. It follows no redirect, so the token goes nowhere else."""
        url = urlsplit(self.url)
        kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        link = kind(url.netloc, timeout=timeout)
        headers = {"authorization": f"Bearer {self.token}", "content-type": "application/json"}
        try:
            link.request(method, f"{url.path}/api/v1/{path}", body and body.encode(), headers)
            response = link.getresponse()
            status, reply = response.status, _parse_object(response.read())
        except (OSError, http.client.HTTPException) as error:
            raise _Away(str(error) or type(error).__name__) from error
        finally:
            link.close()
        if 200 <= status < 300:
            if expect in reply:
                return reply
            raise _Away("something other than Loopwatch answered")
        # Some proxies answer 404 while the server behind them restarts.
        if status >= 500 or status in (408, 429) or (status == 404 and "code" not in reply):
            after = response.getheader("retry-after", "")
            raise _Away(reply.get("detail", f"HTTP {status}"), min(int(after), 300) if after.isdecimal() else 0)
        moved = response.getheader("location")
        detail = f"It redirects to {moved}. Set that as its URL." if moved else reply.get("detail", "It gave no reason.")
        raise LoopwatchError(reply.get("code", "refused"), f"{self.url} refused (HTTP {status}): {detail}", status, reply)


def _base_url(text: str) -> str:
    with suppress(ValueError):
        url = urlsplit(text.strip())
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and " " not in url.geturl():
            return f"{url.scheme}://{url.netloc.rpartition('@')[2].lower()}{url.path.rstrip('/')}"
    raise LoopwatchError("bad_config", f'"{text}" is not a server\'s URL. It should look like {_DEFAULT_URL}.')


def _folder(variable: str, fallback: str) -> Path:
    return Path(os.environ.get(variable) or os.path.expanduser(fallback), "loopwatch")


def _read_config() -> _Connection | None:
    path = _folder("XDG_CONFIG_HOME", "~/.config") / "config.json"
    try:
        file = _parse_object(path.read_bytes())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise LoopwatchError("bad_config", f"Cannot read {path}: {error.strerror}.") from error
    if not isinstance(file.get("url"), str) or not isinstance(file.get("token"), str):
        raise LoopwatchError("bad_config", f'{path} must hold {{"url": "…", "token": "…"}}.')
    return _Connection(_base_url(file["url"]), file["token"])


def _find_connection(url: str | None, token: str | None) -> _Connection:
    """What the caller gave, else the environment, else the file. A stored token is only ever used with its own URL."""
    from_environment = os.environ.get("LOOPWATCH_URL")
    if not token and (not url or (from_environment and _base_url(url) == _base_url(from_environment))):
        token = os.environ.get("LOOPWATCH_TOKEN")
    url = url or from_environment
    file = None if url and token else _read_config()
    url = _base_url(url) if url else file.url if file else _DEFAULT_URL
    token = (token or (file.token if file and file.url == url else "")).strip()
    if not token:
        raise LoopwatchError("not_configured", f"There is no token for {url}. Set LOOPWATCH_URL and LOOPWATCH_TOKEN.")
    if not (token.isascii() and token.isprintable()):
        raise LoopwatchError("bad_config", "The token holds characters that a token cannot have.")
    return _Connection(url, token)


# Reporting


class _Spool:
    """Unconfirmed events, in the command line's own folder and format, so that either sends what the other left."""

    def __init__(self, connection: _Connection, on_disk: bool, warn: Callable[[str], None]) -> None:
        owner = hashlib.sha256("\n".join(connection).encode()).hexdigest()[:24]
        self._folder = _folder("XDG_STATE_HOME", "~/.local/state") / "spool" / owner if on_disk else None
        self._memory: dict[str, str] = {}
        self._memory_bytes = 0
        self._done: set[str] = set()  # Sent, but the file would not be deleted.
        self._lock = threading.Lock()
        self._warn = warn

    def add(self, line: str, at_ms: int, seq: int) -> None:
        name = f"{at_ms:015}-{seq:09}-{uuid.uuid4().hex[:8]}.jsonl"
        if self._folder:
            try:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                draft = self._folder / f"{name}.draft"
                self._append(draft, line)
                draft.rename(self._folder / name)
                return
            except OSError as error:
                self._warn(f"Cannot write to {self._folder} ({error.strerror}). Unsent events wait in memory.")
        with self._lock:
            if self._memory_bytes > _MOST_BYTES_IN_MEMORY:
                return self._warn("Too many unsent events wait in memory. Newer ones are dropped.")
            self._memory[name] = line
            self._memory_bytes += len(line)

    def oldest(self) -> tuple[list[str], list[str]]:
        """The names and the lines of the next batch."""
        with self._lock:
            memory = dict(self._memory)
        files = {path.name: path for path in self._folder.glob("*.jsonl")} if self._folder else {}
        names: list[str] = []
        lines: list[str] = []
        size = 0
        for name in sorted({*memory, *files} - self._done):
            try:
                text = memory.get(name) or files[name].read_text("utf-8", "replace")
            except OSError:
                continue  # Another process has sent it.
            size += len(text)
            if names and (size > _BATCH_BYTES or len(lines) >= _BATCH_EVENTS):
                break
            names.append(name)
            lines += filter(None, text.split("\n"))
        return names, lines

    def remove(self, name: str) -> None:
        with self._lock:
            line = self._memory.pop(name, "")
            self._memory_bytes -= len(line)
        if self._folder and not line:
            try:
                (self._folder / name).unlink(missing_ok=True)
            except OSError:
                self._done.add(name)

    def set_aside(self, line: str, error: str) -> None:
        self._warn(f"An event was rejected: {error}")
        if self._folder:
            with suppress(OSError):
                self._append(self._folder.with_suffix(".rejected.jsonl"), json.dumps({"error": error, "line": line}))

    @staticmethod
    def _append(path: Path, line: str) -> None:
        with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(f"{line}\n".encode())


class Loopwatch:
    """A client of one server. Without one it still works: reporting says so once and does nothing, and asking raises."""

    def __init__(self, url: str | None = None, token: str | None = None, *, spool: bool = True) -> None:
        self._said: set[str] = set()
        self._urls: dict[str, str] = {}
        self._seq = itertools.count()
        self._last_ms = 0
        self._away = False
        self._start_afresh()
        self._missing: LoopwatchError | None = None
        try:
            self._connection = _find_connection(url, token)
        except LoopwatchError as error:
            self._missing = error
            return
        self._spool = _Spool(self._connection, spool, self._warn)
        atexit.register(self.flush, 2)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._start_afresh)

    def run(self, key: str | None = None) -> Run:
        """The run with this key. It exists on the server from its first event."""
        return Run(self, key or os.environ.get("LOOPWATCH_RUN") or str(uuid.uuid4()))

    def report(self, event: Mapping[str, Any]) -> None:
        """Returns as soon as the event is on disk. It never raises."""
        if self._missing:
            return self._warn(f"Not reporting. {self._missing}")
        # Holding the time through a small step back of the clock keeps the order.
        now, seq = time.time_ns() // 1_000_000, next(self._seq)
        self._last_ms = at = now if self._last_ms - now > 60_000 else max(now, self._last_ms)
        given = {field: value for field, value in event.items() if value is not None}
        try:
            line = json.dumps(_plain({"id": str(uuid.uuid4()), "at": at, "seq": seq, **given}, cut=True))
        except Exception as error:  # A value's own __str__ or model_dump can raise anything.
            return self._warn(f"A {event.get('type')} event cannot be written as JSON: {error!r}")
        self._spool.add(line, at, seq)
        self._wake.set()
        if self._has_sender.acquire(blocking=False):
            with suppress(RuntimeError):  # No thread can start while Python exits, and the flush at exit sends it.
                threading.Thread(target=self._send_forever, name="loopwatch", daemon=True).start()

    def flush(self, timeout: float = 5) -> bool:
        """Tries to send what has been reported, and says whether it has all gone. It never raises."""
        try:
            deadline = time.monotonic() + timeout
            return bool(self._persist(lambda: self._deliver(deadline), deadline))
        except LoopwatchError as error:
            self._warn(str(error))
            return False

    def _start_afresh(self) -> None:
        """A forked child has neither the sending thread nor any use for the locks that it held."""
        self._wake, self._sending, self._has_sender = threading.Event(), threading.Lock(), threading.Lock()

    def _warn(self, message: str) -> None:
        if message not in self._said and len(self._said) < 1000:
            self._said.add(message)
            _log.warning("loopwatch: %s", message)

    def _persist(self, attempt: Callable[[], Any], deadline: float, between: Callable[[], None] | None = None) -> Any:
        """Tries through outages. None if the deadline passed first."""
        if self._missing:
            raise self._missing
        while True:
            try:
                return attempt()
            except _Away as away:
                self._warn(f"Cannot reach {self._connection.url} ({away}). Trying again.")
                if between:
                    between()
                time.sleep(max(0, min(away.pause, deadline - time.monotonic())))
                if time.monotonic() >= deadline:
                    return None

    def _send_forever(self) -> None:
        while self._wake.wait():
            time.sleep(0.05)  # Events come in bursts.
            self._wake.clear()
            try:
                self._persist(lambda: self._deliver(math.inf), math.inf)
            except LoopwatchError as error:
                self._warn(f"{error} The events stay in the spool.")
                time.sleep(5)

    def _deliver(self, deadline: float) -> bool:
        def left() -> float:
            return max(0.1, min(30, deadline - time.monotonic()))

        # Events that other threads report meanwhile must not keep this call going.
        later = f"{max(self._last_ms, time.time_ns() // 1_000_000) + 1:015}"
        if not self._sending.acquire(timeout=left()):
            raise _Away("no reply in time")
        try:
            while True:
                names, lines = self._spool.oldest()
                torn = [line for line in lines if not _parse_object(line)]
                self._post([line for line in lines if line not in torn], left())
                for line in torn:
                    self._spool.set_aside(line, "it was only partly written to the spool")
                for name in names:
                    self._spool.remove(name)
                self._away = False
                if not names or names[-1] > later:
                    return True
        except _Away:
            self._away = True
            raise
        finally:
            self._sending.release()

    def _post(self, lines: list[str], timeout: float) -> None:
        if not lines:
            return
        try:
            reply = self._connection.send("POST", "events", "rejected", f"[{','.join(lines)}]", timeout)
        except LoopwatchError as error:
            reply = error.body
            if "rejected" not in reply:
                # A proxy's own 400 says nothing about the events, but its 413 does.
                if error.status != 413 and not (error.status in (400, 422) and "code" in reply):
                    raise
                if len(lines) == 1:
                    return self._spool.set_aside(lines[0], str(error))
                # Halving finds the event at fault, which would otherwise block all those behind it.
                self._post(lines[: len(lines) // 2], timeout)
                return self._post(lines[len(lines) // 2 :], timeout)
        for rejection in reply["rejected"]:
            self._spool.set_aside(lines[rejection["index"]], rejection["error"])
        for warning in reply["warnings"]:
            self._warn(warning)
        if len(self._urls) > 1000:
            self._urls.clear()
        self._urls.update({run["key"]: run["url"] for run in reply["runs"]})


@dataclasses.dataclass
class ToolCall:
    """Set these inside `with run.tool(...)`."""

    output: Any = None
    ok: bool = True


class Run:
    """One agent conversation or one loop. As a context manager it sends heartbeats, and finishes the run at the end."""

    def __init__(self, client: Loopwatch, key: str) -> None:
        self.key = key
        self._client = client
        self._finished = False
        self._beating = threading.Event()
        self._directives = threading.RLock()
        self._seen: set[str] = set()
        self._paused = self._stopped = False

    @property
    def url(self) -> str | None:
        """The run's page, once the server has confirmed one of its events."""
        return self._client._urls.get(self.key)

    def report(self, type: str, **fields: Any) -> None:
        """Any event, with its fields in snake_case or camelCase. It never raises or waits for the server."""
        self._client.report({**fields, "run": self.key, "type": type})

    def start(self, **details: Any) -> Run:
        self._finished = self._stopped = False
        self.report("run.started", **{"unattended": os.environ.get("LOOPWATCH_UNATTENDED") == "1" or None, **details})
        return self

    def finish(self, outcome: Outcome, summary: str | None = None) -> None:
        self._finished, self._paused = True, False
        self._beating.set()
        self.report("run.finished", outcome=outcome, summary=summary)

    def keep_alive(self) -> Callable[[], None]:
        """Sends heartbeats until the run finishes, so that long quiet work is not taken for a dead agent."""
        self._beating.set()
        self._beating = ended = threading.Event()

        def beat() -> None:
            while not ended.wait(_HEARTBEAT_SECONDS):
                self.report("heartbeat")

        threading.Thread(target=beat, name="loopwatch-heartbeat", daemon=True).start()
        return ended.set

    def __enter__(self) -> Run:
        self.keep_alive()
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        self._finish_after(error)
        self._client.flush()

    def _finish_after(self, error: BaseException | None) -> None:
        if self._finished:
            return
        if error is None or (isinstance(error, SystemExit) and not error.code):
            self.finish("succeeded")
        elif isinstance(error, (Stopped, KeyboardInterrupt, asyncio.CancelledError)):
            self.finish("cancelled", "Stopped before it was done.")
        else:
            self.finish("failed", f"{type(error).__name__}: {error}")

    @contextmanager
    def tool(self, tool: str, input: Any = None) -> Iterator[ToolCall]:
        """Reports the block as a tool call. What it raises is reported, and raised again."""
        call, result = str(uuid.uuid4()), ToolCall()
        self.report("tool.started", call=call, tool=tool, input=input)
        try:
            yield result
        except BaseException as error:
            result.ok, result.output = False, f"{type(error).__name__}: {error}"
            raise
        finally:
            self.report("tool.finished", call=call, tool=tool, input=input, ok=result.ok, output=result.output)

    def receipt(self, of: str, applied: bool = True, note: str | None = None) -> None:
        """Confirms that a decision or directive arrived, and says whether it was applied."""
        self.report("receipt", of=of, applied=applied, note=note)

    # Asking

    def ask(self, title: str, *, on_pending: Callable[[Json], None] | None = None, **fields: Any) -> Answer:
        """Asks a person and waits, through outages. It takes the fields of `request`. Ctrl-C withdraws the request."""
        deadline = _deadline_of(fields)
        request = self.request(title, **fields)
        try:
            if request and request["status"] == "pending" and on_pending:
                on_pending(request)
            [answer] = self._await([request], deadline)
        except BaseException:
            if request:
                self.withdraw(request["id"])
            raise
        return self._confirmed(answer)

    def request(
        self,
        title: str,
        *,
        key: str | None = None,
        kind: Literal["approval", "question"] | None = None,
        options: Sequence[str] = (),
        **fields: Any,
    ) -> Json | None:
        """Files a request after the events before it, and does not wait. None if it expired before the server had it."""
        if options:
            fields["questions"] = [{"id": "answer", "text": title, "options": [{"label": each} for each in options]}]
        kind = kind or ("question" if fields.get("questions") else "approval")
        return self._file({**fields, "title": title, "kind": kind, "key": key or str(uuid.uuid4())})

    def wait(self, id: str, timeout: float = math.inf) -> Answer | None:
        """The answer to a request filed earlier. None if the timeout passes first: the request stays pending."""
        deadline = time.monotonic() + timeout
        while True:
            request = self._poll(id, _POLL_SECONDS, deadline)
            if request and request["status"] != "pending":
                return self._confirmed(_answer_of(request))
            if time.monotonic() >= deadline:
                return None

    def withdraw(self, id: str) -> Json | None:
        """The request as it ended: a decision may have come first. None if the server could not be told."""
        client, path = self._client, f"requests/{quote(id, safe='')}"
        try:
            request: Json | None = client._persist(
                lambda: client._connection.send("DELETE", path, "status", timeout=3), time.monotonic() + 3
            )
        except LoopwatchError as error:
            if error.code != "already_closed":
                raise
            request = error.body["request"]
        return request

    def _confirmed(self, answer: Answer) -> Answer:
        if answer.request and answer.request["status"] == "decided":
            self.receipt(answer.request["id"])
        return answer

    def _file(self, ask: Json, between: Callable[[], None] | None = None) -> Json | None:
        client, deadline = self._client, _deadline_of(ask)
        body = json.dumps(_plain({**ask, "run": self.key}))

        def attempt() -> Json:
            client._deliver(deadline)
            return client._connection.send("POST", "requests", "status", body)

        request: Json | None = client._persist(attempt, deadline, between)
        return request

    def _poll(self, id: str, seconds: float, deadline: float, between: Callable[[], None] | None = None) -> Json | None:
        def attempt() -> Json:
            began = time.monotonic()
            wait = max(0, min(seconds, deadline - began))
            path = f"requests/{quote(id, safe='')}?wait={wait:.3f}"
            request = self._client._connection.send("GET", path, "status", timeout=wait + 15)
            if request["status"] == "pending":  # A server that is shutting down answers at once.
                time.sleep(max(0, began + min(wait, 0.5) - time.monotonic()))
            return request

        request: Json | None = self._client._persist(attempt, deadline, between)
        return request

    def _await(
        self, filed: Sequence[Json | None], deadline: float, between: Callable[[], None] | None = None
    ) -> list[Answer]:
        latest = {request["id"]: request for request in filed if request}
        late: list[str] = []
        while pending := [id for id, request in latest.items() if request["status"] == "pending" and id not in late]:
            for id in pending:
                seconds = (_WATCHFUL_POLL_SECONDS if between else _POLL_SECONDS) / len(pending)
                latest[id] = self._poll(id, seconds, deadline, between) or latest[id]
                if latest[id]["status"] == "pending" and time.monotonic() >= deadline:
                    # Time ran out here before it did on the server. A decision that still came first counts.
                    latest[id] = self.withdraw(id) or latest[id]
                    late.append(id)
            if between:
                between()

        def answer(request: Json | None) -> Answer:
            request = request and latest[request["id"]]
            if not request or (request["id"] in late and request["status"] != "decided"):
                return Answer("expired", request=request)
            return _answer_of(request)

        return [answer(request) for request in filed]

    # Directives

    def checkpoint(self, on_steer: Callable[[str], None] | None = None) -> None:
        """Call it before each step. It holds while the run is paused, and raises Stopped once a person has stopped it.

        `on_steer` gets what people have told the agent. Without it, a steer is declined.
        """
        self._hold(on_steer, lambda: None)

    def _hold(self, on_steer: Callable[[str], None] | None, between: Callable[[], None]) -> None:
        self._take_directives(on_steer)
        while self._paused:
            between()
            time.sleep(1)
            self._take_directives(on_steer)

    def _take_directives(self, on_steer: Callable[[str], None] | None) -> None:
        with self._directives:
            for directive in self._queued():
                id, kind = directive["id"], directive["kind"]
                if id in self._seen:
                    continue
                self._seen.add(id)
                if kind == "steer" and on_steer:
                    on_steer(directive["text"])
                elif kind in ("pause", "resume"):
                    self._paused = kind == "pause"
                elif kind == "stop":
                    self._stopped = True
                else:
                    note = f"This agent has no way to take a {kind}."
                    self.report("receipt", of=id, applied=False, unsupported=True, note=note)
                    continue
                self.receipt(id)
        if self._stopped:
            raise Stopped("A person stopped the run.")

    def _queued(self) -> list[Json]:
        client = self._client
        # An outage must not slow every step.
        if client._missing or client._away:
            return []
        try:
            path = f"directives?run={quote(self.key, safe='')}"
            return list(client._connection.send("GET", path, "items", timeout=2)["items"])
        except _Away:
            return []
        except LoopwatchError as error:
            if error.status != 404:  # The run's first event is still on its way.
                client._warn(f"This run cannot be steered or stopped. {error}")
            return []


def _deadline_of(ask: Mapping[str, Any]) -> float:
    seconds = ask.get("expires_in_seconds") or ask.get("expiresInSeconds")
    return time.monotonic() + (seconds + _EXPIRY_GRACE_SECONDS if isinstance(seconds, (int, float)) else math.inf)


# LangGraph. It is imported only when run_graph is called.

_EXPIRED = "Nobody decided in time, so this was not done. That is not a rejection."
_BAD_EDIT = "The edited input was not an object of arguments, so the tool did not run."
_MAY_HAVE_RUN = (
    "**This was approved before**, and the agent is back at the same point. "
    "If it was restarted, the action may already have run."
)
_PART_WAY = (
    "The graph stopped here, at a breakpoint or because its process ended. "
    "If the step had begun, it runs again from its start."
)


class Ending(NamedTuple):
    """After `unanswered`, the graph could not be told the answer. It is still paused, and the next call asks again."""

    kind: Literal["finished", "stopped", "unanswered"]
    output: Any = None
    answer: Answer | None = None


class _Reply(NamedTuple):
    value: Any
    declined: str | None = None  # Why that is not what the person decided.


class _Pause(NamedTuple):
    ask: Json
    reply_to: Callable[[Answer], _Reply | None]  # None when the graph has no way to be told this answer.


class _Halt(NamedTuple):
    pauses: list[_Pause]
    resume: Callable[[list[Any]], Any]


def _review(name: str, args: Any, description: Any, spell: Mapping[str, Callable[[Any], Any]]) -> _Pause:
    """One tool call under review. `spell` has each decision that its interrupt allows, in that interrupt's words."""

    def refusal(message: str | None, declined: str | None = None) -> _Reply | None:
        if "reject" in spell:
            return _Reply(spell["reject"](message), declined)
        text = f"This was not approved, and did not run. {message or ''}".strip()
        return _Reply(spell["respond"](text), declined) if "respond" in spell else None

    def reply_to(answer: Answer) -> _Reply | None:
        if answer.approved:
            if answer.input is None and "approve" in spell:
                return _Reply(spell["approve"](args))
            edited = args if answer.input is None else answer.input
            return _Reply(spell["edit"](edited)) if isinstance(edited, dict) else refusal(_BAD_EDIT, _BAD_EDIT)
        if answer.outcome == "answered":
            return _Reply(spell["respond"](answer.text)) if "respond" in spell else refusal(answer.text)
        return refusal(answer.note if answer.outcome == "rejected" else _EXPIRED)

    may_run = "approve" in spell or "edit" in spell
    # LangChain's default description only repeats the call.
    telling = isinstance(description, str) and not description.startswith("Tool execution requires approval\n\nTool: ")
    ask = {
        "kind": "approval" if may_run else "question",
        "title": f"Run {name}?" if may_run else f"Answer {name}",
        "context": description if telling else None,
        "action": {"tool": name, "input": args},
        "editable": "edit" in spell,
    }
    return _Pause(ask, reply_to)


def _inbox_pause(item: Json) -> _Pause:
    action, config = item["action_request"]["action"], item["config"]

    def ignore(note: str | None) -> Json:
        # Agent Inbox has no "reject". A response carries the reason, which ignoring would lose.
        if note and config.get("allow_respond"):
            return {"type": "response", "args": f"This was not approved. {note}"}
        return {"type": "ignore", "args": None}

    spell: dict[str, Callable[[Any], Any]] = {
        "approve": lambda args: {"type": "accept", "args": {"action": action, "args": args}},
        "edit": lambda args: {"type": "edit", "args": {"action": action, "args": args}},
        "reject": ignore,
        "respond": lambda text: {"type": "response", "args": text},
    }
    flags = {"approve": "allow_accept", "edit": "allow_edit", "reject": "allow_ignore", "respond": "allow_respond"}
    allowed = {decision: spell[decision] for decision, flag in flags.items() if config.get(flag)}
    return _review(action, item["action_request"].get("args"), item.get("description"), allowed)


def _middleware_pause(call: Json, allowed: Sequence[str]) -> _Pause:
    spell: dict[str, Callable[[Any], Any]] = {
        "approve": lambda _args: {"type": "approve"},
        "edit": lambda args: {"type": "edit", "edited_action": {"name": call["name"], "args": args}},
        "reject": lambda message: {"type": "reject", **({"message": message} if message else {})},
        "respond": lambda message: {"type": "respond", "message": message},
    }
    permitted = {decision: words for decision, words in spell.items() if decision in allowed}
    return _review(call["name"], call.get("args"), call.get("description"), permitted)


def _question_pause(value: Any) -> _Pause:
    fields = value if isinstance(value, dict) else {}
    texts = (each.strip() for each in (value, fields.get("question"), fields.get("message")) if isinstance(each, str))
    text = next(filter(None, texts), "The agent needs an answer")
    title = text.split("\n")[0][:200]
    data = "" if value is None or isinstance(value, str) else f"```json\n{json.dumps(value, indent=2)}\n```"
    context = f"{'' if text == title else text}\n\n{data}".strip() or None
    # Any text in place of an answer could be taken for a yes.
    return _Pause(
        {"kind": "question", "title": title, "context": context},
        lambda answer: _Reply(answer.text) if answer.outcome == "answered" else None,
    )


def _read_interrupt(value: Any) -> _Halt:
    """An interrupt's pauses, and how their values make up the one value that resumes it."""
    items = value if isinstance(value, list) else [value]
    if items and all(isinstance(item, dict) and {"action_request", "config"} <= item.keys() for item in items):
        return _Halt([_inbox_pause(item) for item in items], list)
    fields = value if isinstance(value, dict) else {}
    if fields.get("action_requests") and fields.get("review_configs"):
        pairs = zip(fields["action_requests"], fields["review_configs"])
        pauses = [_middleware_pause(call, config["allowed_decisions"]) for call, config in pairs]
        return _Halt(pauses, lambda decisions: {"decisions": decisions})
    if fields.get("kind") in ("approval", "question") and fields.get("title"):
        words = ("outcome", "input", "answers", "note")
        pause = _Pause(fields, lambda answer: _Reply({word: getattr(answer, word) for word in words}))
    else:
        pause = _question_pause(value)
    return _Halt([pause], lambda values: values[0])


def _placed(pause: _Pause, *place: Any) -> _Pause:
    """The place names the occurrence. The content is added because all the interrupts of one task share an id."""
    return pause._replace(ask={**pause.ask, "key": _digest(place, pause.ask)})


def _interrupted(thread: Any, interrupts: Sequence[Any]) -> _Halt | None:
    from langgraph.types import Command

    # An id takes one value. A second interrupt under it comes up again once the first is answered.
    readings: dict[str, _Halt] = {}
    for interrupt in interrupts:
        readings.setdefault(interrupt.id, _read_interrupt(_plain(interrupt.value)))

    def resume(values: list[Any]) -> Any:
        left = iter(values)
        # Always by id, so that each decision reaches the interrupt that asked for it.
        return Command(resume={id: one.resume([next(left) for _ in one.pauses]) for id, one in readings.items()})

    pauses = [_placed(pause, thread, id, n) for id, one in readings.items() for n, pause in enumerate(one.pauses)]
    return _Halt(pauses, resume) if pauses else None


def _halt_in(thread: Any, snapshot: Any, saved: Any) -> _Halt | None:
    # A task that has since finished still lists its interrupt.
    writes = (saved and saved.pending_writes) or []
    done = {task for task, channel, _ in writes if not channel.startswith(("__resume", "__interrupt", "__error"))}
    halt = _interrupted(thread, [each for task in snapshot.tasks if task.id not in done for each in task.interrupts])
    if halt or not snapshot.next:
        return halt
    # A breakpoint and a crash look the same in a checkpoint, and going on unasked is wrong after either.
    ask = {"kind": "approval", "title": f"Go on with {', '.join(dict.fromkeys(snapshot.next))}?", "context": _PART_WAY}
    pause = _Pause(ask, lambda answer: _Reply(None) if answer.approved else None)
    return _Halt([_placed(pause, thread, snapshot.config["configurable"].get("checkpoint_id"))], lambda _values: None)


def _single_use_answers(saver: Any) -> Json:
    """The part of `configurable` that lends a graph its own checkpointer, changed so that an answer is used once.

    LangGraph stores a task's answers with its writes, and gives them to it again unless it is marked as done. So an
    action would run again on its old approval if its task wrote nothing, or raised."""
    if not hasattr(saver, "put_writes"):
        return {}

    def spend(writes: Sequence[tuple[str, Any]], task: str) -> Sequence[tuple[str, Any]]:
        # A command's own values are filed under zeros, or under an interrupt's id. A task's id is a UUID.
        if not writes or "-" not in task or not task.strip("0-"):
            return writes
        others = [write for write in writes if write[0] != "__resume__"]
        if not others:
            return [*writes, ("__no_writes__", None)]
        return others if any(channel == "__error__" for channel, _ in others) else writes

    def spending(put: Callable[..., Any]) -> Callable[..., Any]:
        # LangGraph reads the signature, to see whether it may pass a `task_path`.
        @functools.wraps(put)
        def put_spent(config: Any, writes: Any, task_id: str, *rest: Any, **more: Any) -> Any:
            return put(config, spend(writes, task_id), task_id, *rest, **more)

        return put_spent

    lent = copy.copy(saver)
    lent.put_writes, lent.aput_writes = spending(saver.put_writes), spending(saver.aput_writes)
    return {"__pregel_checkpointer": lent}


def _file_unused(run: Run, first: Json, between: Callable[[], None]) -> Json | None:
    """A restarted process finds the request that it left. One that has its receipt is used up, though: its action may
    have run just before a crash, so only a new decision can allow it again."""
    ask, occurrence = first, 1
    while (filed := run._file(ask, between)) and (filed["deliveredAt"] or filed["status"] == "withdrawn"):
        occurrence += 1
        used = _answer_of(filed).approved and filed["applied"]
        context = f"{_MAY_HAVE_RUN}\n\n{first.get('context') or ''}".strip() if used else ask.get("context")
        ask = {**first, "key": f"{first['key']}-{occurrence}", "context": context}
    return filed


def _refuse_if_shared(paused: Mapping[str, Mapping[BaseException, str]]) -> None:
    """LangGraph gives the interrupts of one task one id, hands out answers in the order that tools happen to ask, and
    runs the whole task again for each. With two paused tools, an approval could reach the wrong one, or run twice."""
    for tools in paused.values():
        if len(tools) > 1:
            raise LoopwatchError(
                "shared_interrupt",
                f"The tools {' and '.join(tools.values())} paused in one task, where LangGraph cannot keep their "
                "decisions apart. Give each call its own task, with Send or create_agent.",
            )


def _reporting_handler(run: Run, before_step: Callable[[], None], paused: dict[str, dict[BaseException, str]]) -> Any:
    from langchain_core.callbacks import BaseCallbackHandler
    from langgraph.errors import GraphInterrupt, ParentCommand

    opened: dict[uuid.UUID, Json] = {}
    tasks: dict[uuid.UUID, str] = {}

    def place_of(details: Json) -> str:
        """`node:task|inner:task`. It is the same when a task runs again after an interrupt."""
        return str((details.get("metadata") or {}).get("langgraph_checkpoint_ns", ""))

    def node_of(details: Json) -> str | None:
        return place_of(details).split(":")[0] or None

    def close(kind: str, run_id: uuid.UUID, error: BaseException | None = None, **fields: Any) -> None:
        started = opened.pop(run_id, None)
        # An interrupted node or tool stays open, and its second start is a duplicate.
        if started and not isinstance(error, GraphInterrupt):
            run.report(kind, **{"ok": error is None or isinstance(error, ParentCommand), **started, **fields})

    class Handler(BaseCallbackHandler):
        raise_error = True  # So that a stop ends the graph before its next node.

        def on_chain_start(self, *_: Any, run_id: uuid.UUID, **details: Any) -> None:
            is_node = any(tag.startswith("graph:step:") for tag in details.get("tags") or ())
            if is_node and node_of(details) not in (None, "__start__"):
                before_step()
                if "|" not in place_of(details):
                    opened[run_id] = {"node": node_of(details)}
                    run.report("node.started", id=_digest("node", place_of(details)), **opened[run_id])

        def on_chain_end(self, *_: Any, run_id: uuid.UUID, **details: Any) -> None:
            close("node.finished", run_id)

        def on_chain_error(self, error: BaseException, *, run_id: uuid.UUID, **details: Any) -> None:
            close("node.finished", run_id, error)

        def on_tool_start(self, serialized: Json, input_str: str, *, run_id: uuid.UUID, **details: Any) -> None:
            call = _digest(place_of(details), details.get("tool_call_id") or run_id)
            tool, given = (serialized or {}).get("name") or "tool", details.get("inputs")
            opened[run_id] = {"call": call, "tool": tool, "node": node_of(details)}
            tasks[run_id] = place_of(details)
            run.report("tool.started", id=call, input=input_str if given is None else given, **opened[run_id])

        def on_tool_end(self, output: Any, *, run_id: uuid.UUID, **details: Any) -> None:
            tasks.pop(run_id, None)
            if hasattr(output, "tool_call_id"):
                close("tool.finished", run_id, ok=output.status != "error", output=output.content)
            else:
                close("tool.finished", run_id, output=output)

        def on_tool_error(self, error: BaseException, *, run_id: uuid.UUID, **details: Any) -> None:
            task = tasks.pop(run_id, None)
            if task and isinstance(error, GraphInterrupt):
                paused.setdefault(task, {})[error] = opened[run_id]["tool"]
            close("tool.finished", run_id, error, output=f"{type(error).__name__}: {error}")

        def on_chat_model_start(self, *_: Any, run_id: uuid.UUID, **details: Any) -> None:
            opened[run_id] = {"node": node_of(details), "model": (details.get("metadata") or {}).get("ls_model_name")}

        def on_llm_error(self, *_: Any, run_id: uuid.UUID, **details: Any) -> None:
            opened.pop(run_id, None)

        def on_llm_end(self, response: Any, *, run_id: uuid.UUID, **details: Any) -> None:
            started = opened.pop(run_id, {})
            first = next(itertools.chain(*response.generations), None)
            if first and first.text.strip():
                run.report("message", text=first.text, node=started.get("node"))
            if usage := getattr(getattr(first, "message", None), "usage_metadata", None):
                cache = usage.get("input_token_details") or {}
                counts = {name: usage.get(name) for name in ("input_tokens", "output_tokens")}
                counts.update(cache_read_tokens=cache.get("cache_read"), cache_write_tokens=cache.get("cache_creation"))
                run.report("usage", call=str(run_id), **started, **counts)

    return Handler()


def _shape_of(graph: Any) -> Json | None:
    try:
        drawn = graph.get_graph()
    except Exception:  # The drawing is only a picture: a graph that cannot be drawn still runs.
        return None
    nodes = [node for node in drawn.nodes if node not in ("__start__", "__end__")]
    edges = [{"from": edge.source, "to": edge.target} for edge in drawn.edges if {edge.source, edge.target} <= {*nodes}]
    return {"nodes": nodes, "edges": edges}


@dataclasses.dataclass
class _Driver:
    run: Run
    graph: Any
    call: Callable[..., Any]  # Calls a method of the graph or its checkpointer by name, or its async twin.
    outcome: Callable[[Any], Outcome | None] = lambda _output: "succeeded"
    on_steer: Callable[[str], None] | None = None
    on_pending: Callable[[Json], None] | None = None
    expires_in_seconds: float | None = None
    context: Any = None
    cancelled: bool = False

    def drive(self, input: Any, config: Mapping[str, Any] | None) -> Ending:
        run = self.run.start(harness="langgraph", graph=_shape_of(self.graph))
        stop_beating = run.keep_alive()
        try:
            ending = self._to_the_end(input, dict(config or {}))
            outcome = self.outcome(ending.output) if ending.kind == "finished" else None
        except BaseException as error:
            run._finish_after(error)
            if isinstance(error, Stopped):
                return Ending("stopped")
            raise
        finally:
            stop_beating()
        if ending.answer is not None:
            why = f"A request was {ending.answer.outcome}. The agent stays paused."
            run.finish("cancelled" if ending.answer.outcome == "withdrawn" else "gave_up", why)
        elif outcome:
            run.finish(outcome)
        else:
            run.report("run.idle", reason="no_work")
        return ending

    def _to_the_end(self, input: Any, config: Json) -> Ending:
        lent = _single_use_answers(self.graph.checkpointer)
        configurable = {"thread_id": self.run.key, **lent, **config.get("configurable", {})}
        paused: dict[str, dict[BaseException, str]] = {}
        thread, handler = configurable["thread_id"], _reporting_handler(self.run, self._before_step, paused)
        callbacks = config.get("callbacks") or []
        if isinstance(callbacks, list):
            callbacks = [*callbacks, handler]
        else:
            callbacks = callbacks.copy()
            callbacks.add_handler(handler)
        current = {**config, "configurable": configurable, "callbacks": callbacks}
        # A checkpoint's id says where to start. Kept, it would take every resume back there.
        latest = {**current, "configurable": {k: v for k, v in configurable.items() if k != "checkpoint_id"}}

        def stored() -> _Halt | None:
            if not self.graph.checkpointer:
                return None
            snapshot = self.call(self.graph, "get_state", latest)
            saved = self.call(self.graph.checkpointer, "get_tuple", snapshot.config) if snapshot.tasks else None
            return _halt_in(thread, snapshot, saved)

        halt = None if "checkpoint_id" in configurable else stored()
        while True:
            if halt:
                _refuse_if_shared(paused)
                decided = self._decide(halt.pauses)
                if isinstance(decided, Answer):
                    return Ending("unanswered", answer=decided)
                _refuse_if_shared(paused)  # A slower tool may have paused since.
                paused.clear()
                input, current = halt.resume(decided), latest
            self._before_step()
            output = self.call(self.graph, "invoke", input, current, context=self.context)
            raised = output.get("__interrupt__", ()) if isinstance(output, dict) else ()
            if raised and not self.graph.checkpointer:
                raise LoopwatchError("no_checkpointer", "The graph paused, and has no checkpointer to resume from.")
            halt = _interrupted(thread, raised) or stored()
            if not halt:
                return Ending("finished", output)

    def _decide(self, pauses: list[_Pause]) -> list[Any] | Answer:
        """Files every pause at once. Gives the values that resume them, or the answer that cannot be passed on."""
        run, expiry = self.run, {"expiresInSeconds": self.expires_in_seconds}
        filed = [_file_unused(run, {**expiry, **pause.ask}, self._look_up) for pause in pauses]
        for request in filed:
            if request and request["status"] == "pending" and self.on_pending:
                self.on_pending(request)
        deadline = max(_deadline_of({**expiry, **pause.ask}) for pause in pauses)
        answers = run._await(filed, deadline, self._look_up)
        replies = [None if each.outcome == "withdrawn" else pause.reply_to(each) for pause, each in zip(pauses, answers)]
        blocked = [answer for answer, reply in zip(answers, replies) if not reply]
        for answer, reply in zip(answers, replies):
            declined = reply.declined if reply and not blocked else "The agent could not be resumed, and stays paused."
            if answer.request:
                run.receipt(answer.request["id"], not declined, declined)
        if blocked:
            return blocked[0]
        # The server must have the receipts before the action runs, as this disk may be lost.
        if any(answer.approved for answer in answers):
            run._client._persist(lambda: run._client._deliver(math.inf), math.inf, self._look_up)
        return [reply.value for reply in replies if reply]

    def _unless_cancelled(self) -> None:
        if self.cancelled:
            raise Stopped("The task was cancelled.")

    def _look_up(self) -> None:
        self._unless_cancelled()
        self.run._take_directives(self.on_steer)

    def _before_step(self) -> None:
        self._unless_cancelled()
        self.run._hold(self.on_steer, self._unless_cancelled)


def run_graph(run: Run, graph: Any, input: Any, config: Mapping[str, Any] | None = None, **options: Any) -> Ending:
    """Runs a graph to its end in place of `graph.invoke`: it reports the run, turns each interrupt into requests, and
    resumes with their decisions. A thread that is part-way goes on from there, and `input` is not used.

    The options are `outcome`, `on_steer`, `on_pending`, `expires_in_seconds` and LangGraph's `context`.
    """

    def call(owner: Any, method: str, *args: Any, **more: Any) -> Any:
        return getattr(owner, method)(*args, **more)

    return _Driver(run, graph, call, **options).drive(input, config)


async def arun_graph(run: Run, graph: Any, input: Any, config: Mapping[str, Any] | None = None, **options: Any) -> Ending:
    """`run_graph` in place of `graph.ainvoke`. Cancelling it ends the graph and withdraws its requests."""
    loop = asyncio.get_running_loop()
    calls: list[Any] = []
    ended: asyncio.Future[Ending] = loop.create_future()

    def call(owner: Any, method: str, *args: Any, **more: Any) -> Any:
        calls[:] = [asyncio.run_coroutine_threadsafe(getattr(owner, f"a{method}")(*args, **more), loop)]
        return calls[0].result()

    def drive() -> None:
        settle: Callable[[Any], None]
        result: Any
        try:
            settle, result = ended.set_result, driver.drive(input, config)
        except BaseException as error:
            settle, result = ended.set_exception, error
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(lambda: None if ended.done() else settle(result))

    driver = _Driver(run, graph, call, **options)
    # A thread of its own: a wait of hours would starve the loop's small pool, which the graph's nodes need.
    threading.Thread(target=drive, name="loopwatch-graph", daemon=True).start()
    try:
        return await ended
    except asyncio.CancelledError as error:
        driver.cancelled = True
        run._finish_after(error)
        for future in calls:
            future.cancel()
        raise
