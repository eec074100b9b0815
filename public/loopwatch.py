"""Loopwatch for Python 3.9 and later: report a run, ask a person, and resume LangGraph interrupts.

One file, standard library only. Copy it into your project. The manual is docs/own-harness.md in Loopwatch's repository.
"""

from __future__ import annotations

import asyncio
import atexit
import base64
import copy
import dataclasses
import functools
import gzip
import hashlib
import http.client
import ipaddress
import itertools
import json
import logging
import math
import os
import random
import re
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import SplitResult, quote, unquote, urlsplit

__all__ = ["Answer", "Ending", "Loopwatch", "LoopwatchError", "Run", "Stopped", "arun_graph", "run_graph"]

Json = dict[str, Any]
Outcome = Literal["succeeded", "failed", "gave_up", "cancelled", "unknown"]

_log = logging.getLogger("loopwatch")
_DEFAULT_URL = "http://127.0.0.1:4848"
_POLL_SECONDS = 25  # Many proxies cut a quiet connection after 30.
_SHORT_POLL_SECONDS = 3  # For a wait that must also notice a stop.
_HEARTBEAT_SECONDS = 30
_DIRECTIVES_SECONDS, _LIMITS_WAIT_SECONDS = 2, 30
_EXPIRY_GRACE_SECONDS = 1.5  # The server's own expiry should come first, so that its record says "expired".
_MAX_CLOCK_STEP_MS = 86_400_000  # After a longer step, the last reading was nonsense, and is not built upon.
_BATCH_EVENTS, _LEAST_BATCH_BYTES, _MOST_BATCH_BYTES = 1000, 16_000, 900_000
_SHORT_BYTES = 32_000  # So little goes in one call on any link, and so keeps its order.
_HUGE_BYTES = 256_000  # A larger event would hold up the receipts behind it.
_GZIP_FROM_BYTES = 8000
_SLOWEST_BYTES_PER_SECOND = 4000
_MAX_BYTES_IN_MEMORY = 64 * 1024 * 1024
_MAX_TEXT = 1_000_000  # The server cuts long texts itself, but only in a body that it accepts.
_MAX_ATTACHMENT_BYTES, _MAX_ATTACHMENTS_ON_DISK = 10 * 1024 * 1024, 512 * 1024 * 1024
_LEAST_PIECE_BYTES, _MOST_PIECE_BYTES = 4000, 2_000_000
_ATTACHMENTS_SECONDS = 3  # A request waits this long for its attachments, and then goes ahead of them.
_BASE64_IMAGE = re.compile(r"(data:[\w/.+-]*;base64,)?(iVBORw0KGgo|/9j/|R0lGOD|UklGR)")


def _flush_seconds(usual: float) -> float:
    """How long to wait for events to be sent before leaving them to the spool."""
    given = os.environ.get("LOOPWATCH_FLUSH_MS", "")
    return int(given) / 1000 if given.isdecimal() and int(given) > 0 else usual


class LoopwatchError(Exception):
    """A failure that trying again will not cure: missing settings, bad input, or a refusal by the server."""

    def __init__(self, code: str, message: str, status: int | None = None, body: Json | None = None) -> None:
        super().__init__(message)
        self.code, self.status, self.body = code, status, body or {}


class Stopped(Exception):
    """A person stopped the run."""


class _ServerUnreachable(Exception):
    """The server could not answer. The same call may work later, and may already have taken effect."""

    def __init__(self, reason: str, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.delay = max(retry_after, random.uniform(0.5, 2))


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


def _head(text: str, limit: int) -> str:
    """Cuts between words where there are any, since the server would not recognise half a secret."""
    return text if len(text) <= limit else (text[: limit + 1].rpartition(" ")[0] or text[:limit])


def _to_json(value: Any, cut: bool = False, ancestors: tuple[int, ...] = ()) -> Any:
    """JSON data from whatever an agent's tools return: models, sets, NaN and cycles included."""
    if isinstance(value, str):
        if not cut or len(value) <= _MAX_TEXT:
            return value
        if len(value) <= _MAX_ATTACHMENT_BYTES * 1.4 and _BASE64_IMAGE.match(value):
            return value  # The server makes it an attachment.
        # The end starts with a whole line, since the server knows many a secret only by the name before it.
        start, end = _head(value, 30_000), value[-30_000:].split("\n", 1)[-1]
        return f"{start}\n[… {len(value) - len(start) - len(end)} characters cut …]\n{end}"
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if id(value) in ancestors:
        return "[circular]"
    inner = (*ancestors, id(value))
    if isinstance(value, Mapping):
        return {str(key): _to_json(item, cut, inner) for key, item in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        return [_to_json(item, cut, inner) for item in value]
    if not isinstance(value, type):
        if dataclasses.is_dataclass(value):
            return _to_json({field.name: getattr(value, field.name) for field in dataclasses.fields(value)}, cut, inner)
        if hasattr(value, "model_dump"):
            return _to_json(value.model_dump(), cut, inner)
    return _to_json(str(value), cut)


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(_to_json(parts), sort_keys=True).encode()).hexdigest()[:32]


def _parse_object(text: str | bytes) -> Json:
    with suppress(ValueError):
        value = json.loads(text)
        if isinstance(value, dict):
            return value
    return {}


class _Clock:
    """The time on events and calls. After the system's clock steps back, it goes on from its last reading, which it
    shares with the command line's processes through a file."""

    def __init__(self) -> None:
        self._last = (0, 0)  # The reading, and how far it was past the system's clock.

    def now_ms(self) -> int:
        with suppress(OSError):
            path = _folder("XDG_STATE_HOME", "~/.local/state") / "clock"
            with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0) as file:
                with suppress(ValueError):
                    at, ahead = map(int, file.read(32).split())
                    if at > self._last[0] and 0 <= ahead <= _MAX_CLOCK_STEP_MS:
                        self._last = (at + 1, ahead)  # One past it, since `seq` breaks ties only within a process.
                at, ahead = self._advance()
                file.seek(0)
                file.write(f"{at} {ahead}".ljust(32).encode())
                return at
        return self._advance()[0]

    def _advance(self) -> tuple[int, int]:
        (last, ahead), now = self._last, time.time_ns() // 1_000_000
        at = max(now + ahead, last) if 0 <= last - now <= _MAX_CLOCK_STEP_MS else now
        self._last = reading = (at, at - now)
        return reading


_clock = _Clock()


# The connection


def _is_exempt(entry: str, host: str, port: int) -> bool:
    """An entry of NO_PROXY is `*`, a domain with all under it, an address or a CIDR range, and may end in a port."""
    parts = re.fullmatch(r"\[(.+)\](?::(\d+))?", entry) or re.fullmatch(r"([^:]+):(\d+)", entry)
    name, only_port = parts.groups() if parts else (entry, None)
    if only_port and int(only_port) != port:
        return False
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return name == "*" or f".{host}".endswith("." + name.lstrip("*").strip("."))
    with suppress(ValueError):
        return (getattr(address, "ipv4_mapped", None) or address) in ipaddress.ip_network(name, strict=False)
    return name == "*"


def _proxy_for(url: SplitResult) -> SplitResult | None:
    """The proxy that the environment names for an address. Loopback never has one."""

    def read(name: str) -> str:
        return (os.environ.get(name.lower()) or os.environ.get(name, "")).strip()

    variable = f"{url.scheme.upper()}_PROXY"
    given, host = read(variable), (url.hostname or "").rstrip(".")
    port = url.port or (443 if url.scheme == "https" else 80)
    exempt = re.findall(r"[^\s,]+", f"localhost 127.0.0.0/8 0.0.0.0 ::1 :: {read('NO_PROXY').lower()}")
    if not given or any(_is_exempt(entry, host, port) for entry in exempt):
        return None
    with suppress(ValueError):
        proxy = urlsplit(given if "://" in given else f"http://{given}")
        if proxy.scheme == "http" and proxy.hostname and proxy.port != 0:
            return proxy
    # Not quoted, since it may hold a password.
    raise _ServerUnreachable(f"{variable} must look like http://HOST:PORT, or NO_PROXY must name {host}")


def _proxy_headers(proxy: SplitResult) -> dict[str, str]:
    pair = unquote(f"{proxy.username}:{proxy.password or ''}").encode()
    return {"proxy-authorization": f"Basic {base64.b64encode(pair).decode()}"} if proxy.username else {}


class _ForwardedConnection(http.client.HTTPConnection):
    """Plain HTTP is handed to a proxy with its whole address, since most open a tunnel only to port 443."""

    def __init__(self, proxy: SplitResult, origin: str, timeout: float) -> None:
        super().__init__(proxy.hostname or "", proxy.port or 80, timeout=timeout)
        self._origin, self._credentials = origin, _proxy_headers(proxy)

    def putrequest(self, method: str, url: str, skip_host: bool = False, skip_accept_encoding: bool = False) -> None:
        super().putrequest(method, self._origin + url, skip_host, skip_accept_encoding)
        for name, value in self._credentials.items():
            self.putheader(name, value)


class _Connection(NamedTuple):
    url: str
    token: str

    def send(
        self, method: str, path: str, expect: str, body: str | bytes | None = None, timeout: float = 30
    ) -> Json:
        """One exchange. It follows no redirect, so the token goes nowhere else. Bytes are a file, and a text is JSON."""
        url, connection = urlsplit(self.url), self._open(timeout)
        headers = {"authorization": f"Bearer {self.token}", "content-type": "application/json"}
        headers["loopwatch-sent-at"] = str(_clock.now_ms())
        data: Iterable[bytes] | bytes | None = body.encode() if isinstance(body, str) else None
        if isinstance(body, bytes):
            headers.update({"content-type": "application/octet-stream", "content-length": str(len(body))})
            data = self._paced(body)
        elif isinstance(data, bytes) and len(data) >= _GZIP_FROM_BYTES:
            data, headers["content-encoding"] = gzip.compress(data, 6), "gzip"
        try:
            connection.request(method, f"{url.path}/api/v1/{path}", data, headers)
            response = connection.getresponse()
            status, reply = response.status, _parse_object(response.read())
        except (OSError, http.client.HTTPException) as error:
            raise _ServerUnreachable(str(error) or type(error).__name__) from error
        finally:
            connection.close()
        if 200 <= status < 300:
            if expect in reply:
                return reply
            raise _ServerUnreachable("something other than Loopwatch answered")
        if status in (403, 407) and "code" not in reply and isinstance(connection, _ForwardedConnection):
            raise _ServerUnreachable(f"the proxy at {connection.host}:{connection.port} answered HTTP {status}")
        # Some proxies answer 404 while the server behind them restarts.
        if status >= 500 or status in (408, 429) or (status == 404 and "code" not in reply):
            after = response.getheader("retry-after", "")
            retry_after = min(int(after), 300) if after.isdecimal() else 0
            raise _ServerUnreachable(reply.get("detail", f"HTTP {status}"), retry_after)
        moved = response.getheader("location")
        detail = f"It redirects to {moved}. Set that as its URL." if moved else reply.get("detail", "It gave no reason.")
        raise LoopwatchError(reply.get("code", "refused"), f"{self.url} refused (HTTP {status}): {detail}", status, reply)

    def _open(self, timeout: float) -> http.client.HTTPConnection:
        url = urlsplit(self.url)
        kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        proxy = _proxy_for(url)
        if not proxy:
            return kind(url.netloc, timeout=timeout)
        if url.scheme == "http":
            return _ForwardedConnection(proxy, f"http://{url.netloc}", timeout)
        connection = kind(proxy.hostname or "", proxy.port or 80, timeout=timeout)
        connection.set_tunnel(url.hostname or "", url.port or 443, _proxy_headers(proxy))
        return connection

    def _paced(self, data: bytes) -> Iterator[bytes]:
        """Gives the bytes no faster than the link carries them, or they would queue ahead of events and directives.
        A short call behind each piece tells when that piece has gone through."""
        at, size, idle = 0, 4 * _LEAST_PIECE_BYTES, math.inf
        with closing(self._open(30)) as probe:
            while len(data) - at > size:
                began = time.monotonic()
                probe.request("GET", f"{urlsplit(self.url).path}/api/health")
                probe.getresponse().read()
                took = time.monotonic() - began
                idle = min(idle, took)
                if took - idle > 0.25:
                    size = max(_LEAST_PIECE_BYTES, size // 2)
                elif took - idle < 0.1:
                    size = min(_MOST_PIECE_BYTES, size * 2)
                yield data[at : at + size]
                at += size
        yield data[at:]


def _base_url(text: str) -> str:
    with suppress(ValueError):
        url = urlsplit(text.strip())
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and " " not in url.geturl():
            return f"{url.scheme}://{url.netloc.rpartition('@')[2].lower()}{url.path.rstrip('/')}"
    raise LoopwatchError("bad_config", f'"{text}" is not a server\'s URL. It should look like {_DEFAULT_URL}.')


def _folder(variable: str, fallback: str) -> Path:
    return Path(os.environ.get(variable) or os.path.expanduser(fallback), "loopwatch")


def _read_settings(name: str) -> tuple[Path, Json | None]:
    path = _folder("XDG_CONFIG_HOME", "~/.config") / name
    try:
        file = json.loads(path.read_bytes())
    except FileNotFoundError:
        return path, None
    except OSError as error:
        raise LoopwatchError("bad_config", f"Cannot read {path}: {error.strerror}.") from error
    except ValueError:
        file = None
    if not isinstance(file, dict):
        raise LoopwatchError("bad_config", f"Cannot read {path}: it is not a JSON object.")
    return path, file


def _connection_in(path: Path, saved: Any) -> _Connection:
    if not (isinstance(saved, dict) and isinstance(saved.get("url"), str) and isinstance(saved.get("token"), str)):
        raise LoopwatchError("bad_config", f'{path} must hold {{"url": "…", "token": "…"}}.')
    return _Connection(_base_url(saved["url"]), saved["token"])


def _folders_around() -> Iterator[Path]:
    """The working folder and those above it, nearest first. A linked worktree is followed by its repository."""
    inherited = os.environ.get("LOOPWATCH_REPOSITORY")  # From the `loopwatch loop` or `run` that started this process.
    if inherited == "none":
        return
    with suppress(OSError):
        here = Path(inherited or ".").resolve()
        for folder in (here, *here.parents):
            yield folder
            with suppress(OSError, ValueError):
                link = folder / (folder / ".git").read_text("utf-8").strip().removeprefix("gitdir: ")
                common = (link / (link / "commondir").read_text("utf-8").strip()).resolve()
                yield common.parent if common.name == ".git" else common


def _saved_connections() -> Iterator[_Connection]:
    """That of the repository, from `loopwatch project set` or `connect --here`, and then the machine's."""
    path, repositories = _read_settings("repositories.json")
    if repositories and (folder := next((each for each in map(str, _folders_around()) if each in repositories), None)):
        yield _connection_in(path, repositories[folder])
    path, config = _read_settings("config.json")
    if config is not None:
        yield _connection_in(path, config)


def _find_connection(url: str | None, token: str | None) -> _Connection:
    """What the caller gave, else the environment, else the files. A stored token is only ever used with its own URL."""
    from_environment = os.environ.get("LOOPWATCH_URL")
    if not token and (not url or (from_environment and _base_url(url) == _base_url(from_environment))):
        token = os.environ.get("LOOPWATCH_TOKEN")
    url = url or from_environment
    fitting = (saved for saved in _saved_connections() if not url or saved.url == _base_url(url))
    file = None if url and token else next(fitting, None)
    url = _base_url(url) if url else file.url if file else _DEFAULT_URL
    token = (token or (file.token if file and file.url == url else "")).strip()
    if not token:
        raise LoopwatchError("not_configured", f"There is no token for {url}. Set LOOPWATCH_URL and LOOPWATCH_TOKEN.")
    if not (token.isascii() and token.isprintable()):
        raise LoopwatchError("bad_config", "The token holds characters that a token cannot have.")
    return _Connection(url, token)


# The CI job that this process runs in


# A word in a host's name, and its paths of a commit and of a pull request.
_FORGES = (
    ("github", "commit", "pull"),
    ("gitlab", "-/commit", "-/merge_requests"),
    ("bitbucket.org", "commits", "pull-requests"),
)
_REMOTE = re.compile(r"(?:(https?://[^/]+)/|(?:ssh://)?[^@/]+@([^:/]+)(?::\d+/|[:/]))(.+?)(?:\.git)?/?")


def _captured(pattern: str, text: str | None) -> str | None:
    found = re.search(pattern, text or "")
    return "".join(found.groups()) if found else None


def _web_url(text: str | None) -> str | None:
    """Without a user name or password. None unless it is an http or https address."""
    return _captured(r"(?i)^(https?://)(?:[^/]*@)?([^\s/]\S*)$", text)


def _sha(text: str | None) -> str | None:
    return _captured(r"(?i)^([0-9a-f]{7,64})$", text)


def _repository_name(path: str | None) -> str | None:
    return _captured(r"([^/:@]+?)(?:\.git)?/?$", path)


def _text_at(value: Any, *path: str) -> str | None:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None


def _from_remote(remote: str | None, commit: str | None, pull: str = "") -> Json:
    """For a service that gives only the address that it clones from. An unknown host gets no link."""
    job = {"repo": _repository_name(remote), "commit": commit}
    if found := _REMOTE.fullmatch(remote or ""):
        origin = _web_url(found[1] or f"https://{found[2]}") or ""
        if forge := next((forge for forge in _FORGES if forge[0] in origin), None):
            job["commitUrl"] = commit and f"{origin}/{found[3]}/{forge[1]}/{commit}"
            job["pullRequestUrl"] = f"{origin}/{found[3]}/{forge[2]}/{pull}" if pull.isdigit() else None
    return job


def _github_actions(env: Mapping[str, str]) -> Json:
    repository, run, ref = env.get("GITHUB_REPOSITORY"), env.get("GITHUB_RUN_ID"), env.get("GITHUB_REF")
    home = repository and f"{env.get('GITHUB_SERVER_URL') or 'https://github.com'}/{repository}"
    event = None
    with suppress(OSError, ValueError):  # A container may have the variables without the file.
        event = json.loads(Path(env.get("GITHUB_EVENT_PATH", "")).read_bytes())
    # For a pull request, GITHUB_SHA is a merge commit that is on no branch.
    commit = _sha(_text_at(event, "pull_request", "head", "sha")) or _sha(env.get("GITHUB_SHA"))
    pull, attempt = _captured(r"^refs/pull/(\d+)/", ref), env.get("GITHUB_RUN_ATTEMPT") or "1"
    return {
        "jobUrl": home and run and f"{home}/actions/runs/{run}" + ("" if attempt == "1" else f"/attempts/{attempt}"),
        "commitUrl": home and commit and f"{home}/commit/{commit}",
        "pullRequestUrl": _text_at(event, "pull_request", "html_url")
        or _text_at(event, "issue", "pull_request", "html_url")
        or (home and pull and f"{home}/pull/{pull}"),
        "startedBy": env.get("GITHUB_TRIGGERING_ACTOR") or env.get("GITHUB_ACTOR"),
        "repo": _repository_name(repository),
        "branch": env.get("GITHUB_HEAD_REF")
        or _text_at(event, "pull_request", "head", "ref")
        or _captured(r"^refs/heads/(.+)", ref),
        "commit": commit,
    }


def _gitlab_ci(env: Mapping[str, str]) -> Json:
    # The first is set only where CI_COMMIT_SHA is the result of a trial merge.
    commit = _sha(env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")) or _sha(env.get("CI_COMMIT_SHA"))
    home, pull = env.get("CI_PROJECT_URL"), env.get("CI_MERGE_REQUEST_IID")
    target = env.get("CI_MERGE_REQUEST_PROJECT_URL") or home
    return {
        "jobUrl": env.get("CI_JOB_URL"),
        "commitUrl": home and commit and f"{home}/-/commit/{commit}",
        "pullRequestUrl": target and pull and f"{target}/-/merge_requests/{pull}",
        "startedBy": env.get("GITLAB_USER_LOGIN") or env.get("GITLAB_USER_NAME"),
        "repo": _repository_name(home),
        "branch": env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME") or env.get("CI_COMMIT_BRANCH"),
        "commit": commit,
    }


def _circleci(env: Mapping[str, str]) -> Json:
    return {
        **_from_remote(env.get("CIRCLE_REPOSITORY_URL"), _sha(env.get("CIRCLE_SHA1"))),
        "jobUrl": env.get("CIRCLE_BUILD_URL"),
        "pullRequestUrl": env.get("CIRCLE_PULL_REQUEST"),
        "startedBy": env.get("CIRCLE_USERNAME"),
        "branch": env.get("CIRCLE_BRANCH"),
    }


def _buildkite(env: Mapping[str, str]) -> Json:
    build, job = env.get("BUILDKITE_BUILD_URL"), env.get("BUILDKITE_JOB_ID")
    commit, pull = _sha(env.get("BUILDKITE_COMMIT")), env.get("BUILDKITE_PULL_REQUEST", "")
    return {
        **_from_remote(env.get("BUILDKITE_REPO"), commit, pull),
        "jobUrl": f"{build}#{job}" if build and job else build,
        "startedBy": env.get("BUILDKITE_BUILD_CREATOR"),
        "branch": env.get("BUILDKITE_BRANCH"),
    }


def _jenkins(env: Mapping[str, str]) -> Json:
    return {
        **_from_remote(env.get("GIT_URL"), _sha(env.get("GIT_COMMIT"))),
        "jobUrl": env.get("BUILD_URL"),
        "pullRequestUrl": env.get("CHANGE_URL"),
        "startedBy": env.get("BUILD_USER"),  # From the plugin Build User Vars. Jenkins itself does not say.
        "branch": env.get("CHANGE_BRANCH") or env.get("BRANCH_NAME") or env.get("GIT_BRANCH", "").removeprefix("origin/"),
    }


def _current_ci_job(env: Mapping[str, str]) -> Json | None:
    services = {"GITHUB_ACTIONS": _github_actions, "GITLAB_CI": _gitlab_ci, "CIRCLECI": _circleci, "BUILDKITE": _buildkite}
    read = next((read for variable, read in services.items() if env.get(variable) == "true"), None)
    # People also set JENKINS_URL on their own machines, for its command line.
    job = read(env) if read else _jenkins(env) if env.get("JENKINS_URL") and env.get("BUILD_URL") else {}
    checked = {field: _web_url(value) if field.endswith("Url") else value for field, value in job.items()}
    return {field: value for field, value in checked.items() if value} or None


# Reporting


def _waits_for_older(event: Json) -> bool:
    """What can make a run verified waits for all older events: its edits and failures, or a child's, may be among them."""
    if event.get("type") == "run.finished":
        return event.get("outcome") not in ("failed", "gave_up", "cancelled")
    return event.get("type") == "verdict" and event.get("ok") is not False


class _Spool:
    """Unconfirmed events, in the command line's own folder and format, so that either sends what the other left."""

    def __init__(self, connection: _Connection, on_disk: bool, warn: Callable[[str], None]) -> None:
        owner = hashlib.sha256("\n".join(connection).encode()).hexdigest()[:24]
        self._folder = _folder("XDG_STATE_HOME", "~/.local/state") / "spool" / owner if on_disk else None
        self._memory: dict[str, str] = {}
        self._memory_bytes = 0
        self._done: set[str] = set()  # Files that cannot be read, or were sent and cannot be deleted.
        self._new: dict[str, int] = {}  # The size of each file that goes ahead of a backlog.
        self._told: set[str] = set()  # The runs that were last told of a backlog.
        self._backlog_number, self._backlog_end = 0, ""
        self._lock = threading.Lock()
        self._warn = warn

    def add(self, line: str, at_ms: int, seq: int) -> None:
        name = f"{at_ms:015}-{seq:09}-{uuid.uuid4().hex[:8]}.jsonl"
        self._write(name, line)
        if len(line) <= _HUGE_BYTES:
            with self._lock:
                self._new[name] = len(line)

    def _write(self, name: str, line: str) -> None:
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
            if self._memory_bytes > _MAX_BYTES_IN_MEMORY:
                return self._warn("Too many unsent events wait in memory. Newer ones are dropped.")
            self._memory[name] = line
            self._memory_bytes += len(line)

    def split(self) -> tuple[list[str], list[str]]:
        """The files that go at once, and the backlog. The server orders events by their time."""
        with self._lock:
            new = set(self._new)
        waiting = self._waiting()
        with self._lock:
            for name in new.difference(waiting):
                self._new.pop(name, None)
            new = set(self._new)
        if all(size <= _SHORT_BYTES for size in itertools.accumulate(len(self._read(name)) for name in waiting)):
            return waiting, []
        first: list[str] = []
        backlog: list[str] = []
        for name in waiting:
            goes_first = name in new and not (backlog and _waits_for_older(_parse_object(self._read(name))))
            (first if goes_first else backlog).append(name)
        return self._announce(first, backlog) if backlog else (first, backlog)

    def _announce(self, first: list[str], backlog: list[str]) -> tuple[list[str], list[str]]:
        """A run whose events overtake a backlog gets one heartbeat ahead of them and one behind the backlog. Between
        the two it is not verified, since the backlog may hold its edits or failures."""
        events = [_parse_object(self._read(name)) for name in first if name > backlog[0]]
        live = [event for event in events if event.get("source", "live") == "live"]
        runs = {event["run"] for event in live if isinstance(event.get("run"), str)}
        told = self._told if self._backlog_end == backlog[-1] else set()
        if runs <= told:
            return first, backlog
        at = _clock.now_ms()
        self._told, self._backlog_number = runs | told, max(self._backlog_number + 1, at)

        def add_heartbeats(name: str, field: str) -> str:
            fields = {"type": "heartbeat", "at": at, field: self._backlog_number}
            self._write(name, "\n".join(json.dumps({"id": str(uuid.uuid4()), "run": run, **fields}) for run in self._told))
            return name

        # Named after the backlog's last file, so that a flush which began before now waits for them too.
        stem = f"{backlog[-1][:15]}~{self._backlog_number}-{uuid.uuid4().hex[:8]}"
        start = add_heartbeats(f"{stem}-0.jsonl", "backlog")
        self._backlog_end = add_heartbeats(f"{stem}-1.jsonl", "backlogSent")
        with self._lock:
            self._new[start] = 0
        return [start, *first], [*backlog, self._backlog_end]

    def keep_latest(self) -> None:
        """Leaves only the latest few files new, or an outage would put hours of events before the next one."""
        with self._lock:
            latest = list(self._new.items())[::-1]
            totals = itertools.accumulate(size for _, size in latest)
            self._new = dict([entry for entry, total in zip(latest, totals) if total <= _SHORT_BYTES][::-1])

    def take(self, names: Sequence[str], max_bytes: int) -> tuple[Sequence[str], list[str]]:
        """The first of these files that fit in a batch, at least one, and their lines."""
        lines: list[str] = []
        size = 0
        for count, name in enumerate(names):
            text = self._read(name)
            size += len(text)
            if lines and (size > max_bytes or len(lines) >= _BATCH_EVENTS):
                return names[:count], lines
            lines += filter(None, text.split("\n"))
        return names, lines

    def remove(self, name: str) -> None:
        with self._lock:
            line = self._memory.pop(name, "")
            self._memory_bytes -= len(line)
        if self._folder and not line and name not in self._done:
            try:
                (self._folder / name).unlink(missing_ok=True)
            except OSError:
                self._done.add(name)

    def _waiting(self) -> list[str]:
        with self._lock:
            names = set(self._memory)
        if self._folder:
            with suppress(OSError):
                names.update(name for name in os.listdir(self._folder) if name.endswith(".jsonl"))
        return sorted(names - self._done)

    def _read(self, name: str) -> str:
        """Empty if another process has sent the file, or it cannot be read."""
        text = self._memory.get(name, "")
        if text or not self._folder:
            return text
        try:
            return (self._folder / name).read_text("utf-8", "replace")
        except FileNotFoundError:
            return ""
        except OSError:
            self._done.add(name)
            return ""

    def add_rejected(self, line: str, error: str) -> None:
        self._warn(f"An event was rejected: {error}")
        if self._folder:
            with suppress(OSError):
                self._append(self._folder.with_suffix(".rejected.jsonl"), json.dumps({"error": error, "line": line}))

    @staticmethod
    def _append(path: Path, line: str) -> None:
        with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(f"{line}\n".encode())


class _Attachments:
    """Unconfirmed attachments, in the command line's own folder and format: a file named by its id, with a line
    `{"name": …}` before its bytes. A thread of their own sends them, so that no event waits for one."""

    def __init__(self, connection: _Connection, events_folder: Path | None, warn: Callable[[str], None]) -> None:
        self._connection, self._warn = connection, warn
        self._folder = events_folder and events_folder.with_suffix(".attachments")
        self._memory: dict[str, bytes] = {}
        self._done: set[str] = set()  # Files that were sent and cannot be deleted.
        self.reset_threading()

    def reset_threading(self) -> None:
        self._has_sender = threading.Lock()
        self._failing = False

    def add(self, id: str, name: str, data: bytes) -> None:
        if len(data) > _MAX_ATTACHMENT_BYTES:
            return self._warn(f"{name} was not attached, because it is over 10 MiB.")
        file = json.dumps({"name": name}).encode() + b"\n" + data
        if not self._write(id, file):
            if sum(map(len, list(self._memory.values()))) > _MAX_BYTES_IN_MEMORY:
                return self._warn(f"{name} was not attached, because too many unsent files are waiting.")
            self._memory[id] = file
        self.start()

    def start(self) -> None:
        if self._waiting() and self._has_sender.acquire(blocking=False):
            try:
                threading.Thread(target=self._send_all, name="loopwatch-attachments", daemon=True).start()
            except RuntimeError:  # No thread can start while Python exits. The files go with the next process.
                self._has_sender.release()

    def wait(self, deadline: float) -> bool:
        """Says whether all have gone by then. It does not wait out an outage."""
        self._failing = False
        while self._waiting():
            if self._failing or time.monotonic() >= deadline:
                return False
            self.start()
            time.sleep(0.02)
        return True

    def _write(self, id: str, file: bytes) -> bool:
        if not self._folder or sum(self._waiting().values()) > _MAX_ATTACHMENTS_ON_DISK:
            return False
        draft = self._folder / f"{uuid.uuid4()}.draft"
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as opened:
                opened.write(file)
            draft.replace(self._folder / id)
            return True
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            self._warn(f"Cannot write to {self._folder} ({error.strerror}). Unsent files wait in memory.")
            return False

    def _waiting(self) -> dict[str, int]:
        """The size of each, by its id."""
        sizes = {id: len(file) for id, file in list(self._memory.items())}
        with suppress(OSError):
            for path in self._folder.iterdir() if self._folder else ():
                if len(path.name) == 64 and path.name not in self._done:
                    with suppress(OSError):
                        sizes[path.name] = path.stat().st_size
        return sizes

    def _send_all(self) -> None:
        try:
            while waiting := self._waiting():
                try:
                    self._send(min(waiting, key=waiting.__getitem__))
                except (_ServerUnreachable, LoopwatchError) as failure:
                    self._failing = True
                    time.sleep(failure.delay if isinstance(failure, _ServerUnreachable) else 60)
        finally:
            self._has_sender.release()
        self.start()  # One may have been added since the last look.

    def _send(self, id: str) -> None:
        file = self._memory.get(id, b"")
        if self._folder and not file:
            with suppress(OSError):
                file = (self._folder / id).read_bytes()
        header, _, data = file.partition(b"\n")
        name = str(_parse_object(header).get("name"))
        try:
            if hashlib.sha256(data).hexdigest() == id:
                path, timeout = f"attachments?name={quote(name, safe='')}", 30 + len(data) / _SLOWEST_BYTES_PER_SECOND
                self._connection.send("POST", path, "id", data, timeout)
        except LoopwatchError as error:
            # The file is at fault, the quota is full, or the server is of a version without attachments.
            if error.status not in (400, 404, 413, 415, 422):
                raise
            self._warn(f"{name} was not attached. {error}")
        if self._memory.pop(id, None) is None and self._folder:
            try:
                (self._folder / id).unlink(missing_ok=True)
            except OSError:
                self._done.add(id)


class Loopwatch:
    """A client of one server. Without one it still works: reporting says so once and does nothing, and asking raises."""

    def __init__(self, url: str | None = None, token: str | None = None, *, spool: bool = True) -> None:
        self._warned: set[str] = set()
        self._urls: dict[str, str] = {}
        self._seq = itertools.count()
        self._unreachable = False
        self._batch_bytes = 64_000
        self._reset_threading()
        self._missing: LoopwatchError | None = None
        try:
            self._connection = _find_connection(url, token)
        except LoopwatchError as error:
            self._missing = error
            return
        self._spool = _Spool(self._connection, spool, self._warn)
        self._attachments = _Attachments(self._connection, self._spool._folder, self._warn)
        atexit.register(self.flush, _flush_seconds(2))
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset_threading)
            os.register_at_fork(after_in_child=self._attachments.reset_threading)
        self._attachments.start()  # An earlier process may have left some.

    def run(self, key: str | None = None) -> Run:
        """The run with this key. It exists on the server from its first event."""
        return Run(self, key or os.environ.get("LOOPWATCH_RUN") or str(uuid.uuid4()))

    def report(self, event: Mapping[str, Any]) -> None:
        """Returns as soon as the event is on disk. It never raises."""
        if self._missing:
            return self._warn(f"Not reporting. {self._missing}")
        at, seq = _clock.now_ms(), next(self._seq)
        given = {field: value for field, value in event.items() if value is not None}
        try:
            line = json.dumps(_to_json({"id": str(uuid.uuid4()), "at": at, "seq": seq, **given}, cut=True))
        except Exception as error:  # A value's own __str__ or model_dump can raise anything.
            return self._warn(f"A {event.get('type')} event cannot be written as JSON: {error!r}")
        self._spool.add(line, at, seq)
        self._wake.set()
        if self._has_sender.acquire(blocking=False):
            with suppress(RuntimeError):  # No thread can start while Python exits, and the flush at exit sends it.
                threading.Thread(target=self._send_forever, name="loopwatch", daemon=True).start()

    def attach(self, content: bytes | str | os.PathLike[str], name: str | None = None) -> str:
        """Keeps a file of at most 10 MiB, and gives the id to name in `evidence` as `{"label": …, "attachment": id}`.
        A `Path` is read, and a `str` is the file's text. It returns as soon as the file is on disk."""
        if isinstance(content, os.PathLike):
            name, content = name or Path(content).name, Path(content).read_bytes()
        data = content.encode(errors="replace") if isinstance(content, str) else bytes(content)
        id = hashlib.sha256(data).hexdigest()
        if not self._missing:
            self._attachments.add(id, (name or "attachment").encode(errors="replace").decode()[:100], data)
        return id

    def flush(self, timeout: float = _flush_seconds(5)) -> bool:
        """Tries to send what has been reported, and says whether it has all gone. It never raises."""
        try:
            deadline = time.monotonic() + timeout
            return bool(self._retry(lambda: self._deliver(deadline), deadline)) and self._attachments.wait(deadline)
        except LoopwatchError as error:
            self._warn(str(error))
            return False

    def _reset_threading(self) -> None:
        """A forked child has neither the sending thread nor any use for the locks that it held."""
        self._wake, self._sending, self._has_sender = threading.Event(), threading.Lock(), threading.Lock()
        self._draining = threading.Lock()

    def _warn(self, message: str) -> None:
        if message not in self._warned and len(self._warned) < 1000:
            self._warned.add(message)
            _log.warning("loopwatch: %s", message)

    def _retry(self, attempt: Callable[[], Any], deadline: float, on_wait: Callable[[], None] | None = None) -> Any:
        """Tries through outages. None if the deadline passed first."""
        if self._missing:
            raise self._missing
        while True:
            try:
                return attempt()
            except _ServerUnreachable as failure:
                self._warn(f"Cannot reach {self._connection.url} ({failure}). Trying again.")
                if on_wait:
                    on_wait()
                time.sleep(max(0, min(failure.delay, deadline - time.monotonic())))
                if time.monotonic() >= deadline:
                    return None

    def _send_forever(self) -> None:
        while self._wake.wait():
            time.sleep(0.05)  # Events come in bursts.
            self._wake.clear()
            try:
                self._retry(lambda: self._deliver(math.inf), math.inf)
            except LoopwatchError as error:
                self._warn(f"{error} The events stay in the spool.")
                time.sleep(5)

    def _deliver(self, deadline: float) -> bool:
        """Sends all that waits, and says whether it did in time. New events go between the backlog's batches."""
        # Events that other threads report meanwhile must not keep this call going.
        later = f"{_clock.now_ms() + 1:015}"
        while backlog := [name for name in self._deliver_new(deadline) if name < later]:
            if time.monotonic() >= deadline:
                return False
            # Another thread may hold it for long, and new events must go meanwhile.
            if self._draining.acquire(timeout=0.25):
                try:
                    self._send_batch(backlog, deadline)
                finally:
                    self._draining.release()
        return True

    def _deliver_new(self, deadline: float) -> list[str]:
        """Sends the events that go ahead of a backlog, and gives the backlog's files."""
        if not self._sending.acquire(timeout=max(0.1, min(30, deadline - time.monotonic()))):
            raise _ServerUnreachable("no reply in time")
        try:
            first, backlog = self._spool.split()
            while first:
                first = first[self._send_batch(first, deadline) :]
            return backlog
        except _ServerUnreachable:
            self._unreachable = True
            self._spool.keep_latest()
            raise
        finally:
            self._sending.release()

    def _send_batch(self, waiting: Sequence[str], deadline: float) -> int:
        """Gives the number of files sent. A batch is kept brief, since other calls may queue behind it on the link."""
        names, lines = self._spool.take(waiting, self._batch_bytes)
        size, began, took = sum(map(len, lines)), time.monotonic(), math.inf
        torn = [line for line in lines if not _parse_object(line)]
        try:
            timeout = max(0.1, min(30 + size / _SLOWEST_BYTES_PER_SECOND, deadline - began))
            self._post([line for line in lines if line not in torn], timeout)
            took = time.monotonic() - began
        finally:
            if took > 1:
                self._batch_bytes = max(_LEAST_BATCH_BYTES, self._batch_bytes // 2)
            elif took < 0.4 and size > self._batch_bytes / 2:
                self._batch_bytes = min(_MOST_BATCH_BYTES, self._batch_bytes * 2)
        for line in torn:
            self._spool.add_rejected(line, "it was only partly written to the spool")
        for name in names:
            self._spool.remove(name)
        self._unreachable = False
        return len(names)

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
                    return self._spool.add_rejected(lines[0], str(error))
                # Halving finds the event at fault, which would otherwise block all those behind it.
                self._post(lines[: len(lines) // 2], timeout)
                return self._post(lines[len(lines) // 2 :], timeout)
        for rejection in reply["rejected"]:
            self._spool.add_rejected(lines[rejection["index"]], rejection["error"])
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
    status: Literal["cancelled", "declined", "running"] | None = None


class Run:
    """One agent conversation or one loop. As a context manager it sends heartbeats, and finishes the run at the end."""

    def __init__(self, client: Loopwatch, key: str) -> None:
        self.key = key
        self._client = client
        self._finished = False
        self._heartbeat_ended = threading.Event()
        self._directives = threading.RLock()
        self._seen: set[str] = set()
        self._paused = self._stopped = self._new_iteration = False

    @property
    def url(self) -> str | None:
        """The run's page, once the server has confirmed one of its events."""
        return self._client._urls.get(self.key)

    def report(self, type: str, **fields: Any) -> None:
        """Any event, with its fields in snake_case or camelCase. It never raises or waits for the server."""
        self._new_iteration |= type == "iteration.started"
        self._client.report({**fields, "run": self.key, "type": type})

    def attach(self, content: bytes | str | os.PathLike[str], name: str | None = None) -> str:
        """Keeps a file, and gives the id to name in `evidence`. See `Loopwatch.attach`."""
        return self._client.attach(content, name)

    def start(self, **details: Any) -> Run:
        self._finished = self._stopped = False
        unattended = os.environ.get("LOOPWATCH_UNATTENDED") == "1" or None
        self.report("run.started", **{"unattended": unattended, "ci": _current_ci_job(os.environ), **details})
        return self

    def finish(self, outcome: Outcome, summary: str | None = None) -> None:
        self._finished, self._paused = True, False
        self._heartbeat_ended.set()
        self.report("run.finished", outcome=outcome, summary=summary)

    def keep_alive(self) -> Callable[[], None]:
        """Sends heartbeats until the run finishes, so that long quiet work is not taken for a dead agent."""
        self._heartbeat_ended.set()
        self._heartbeat_ended = ended = threading.Event()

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
    def tool(self, tool: str, input: Any = None, **facts: str) -> Iterator[ToolCall]:
        """Reports the block as a tool call, with any `kind`, `path` or `batch`. What it raises is reported too."""
        call, result = str(uuid.uuid4()), ToolCall()
        self.report("tool.started", call=call, tool=tool, input=input, **facts)
        try:
            yield result
        except BaseException as error:
            result.ok, result.output = False, f"{type(error).__name__}: {error}"
            raise
        finally:
            ending = {"status": result.status} if result.status else {"ok": result.ok}
            self.report("tool.finished", call=call, tool=tool, input=input, output=result.output, **ending, **facts)

    def item(self, item: str, state: str, **details: Any) -> None:
        """Reports a step of the plan: todo, doing, done, blocked or dropped, with a `title`, `note` or `evidence`."""
        self.report("item", item=item, state=state, **details)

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
        return self._with_receipt(answer)

    def request(
        self,
        title: str,
        *,
        key: str | None = None,
        kind: Literal["approval", "question"] | None = None,
        options: Sequence[str] = (),
        approvers: Sequence[str] | None = None,
        **fields: Any,
    ) -> Json | None:
        """Files a request after the latest events, and does not wait. None if it expired before the server had it.

        `approvers` are the email addresses of the only people who may decide it.
        """
        fields["approvers"] = _addresses(approvers)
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
                return self._with_receipt(_answer_of(request))
            if time.monotonic() >= deadline:
                return None

    def withdraw(self, id: str) -> Json | None:
        """The request as it ended: a decision may have come first. None if the server could not be told."""
        client, path = self._client, f"requests/{quote(id, safe='')}"
        try:
            request: Json | None = client._retry(
                lambda: client._connection.send("DELETE", path, "status", timeout=3), time.monotonic() + 3
            )
        except LoopwatchError as error:
            if error.code != "already_closed":
                raise
            request = error.body["request"]
        return request

    def _with_receipt(self, answer: Answer) -> Answer:
        if answer.request and answer.request["status"] == "decided":
            self.receipt(answer.request["id"])
        return answer

    def _file(self, ask: Json, on_wait: Callable[[], None] | None = None) -> Json | None:
        client, deadline = self._client, _deadline_of(ask)
        body = _to_json({**ask, "run": self.key})
        if body.get("evidence") and not client._missing:
            client._attachments.wait(min(deadline, time.monotonic() + _ATTACHMENTS_SECONDS))

        def attempt() -> Json:
            ahead = {"aheadOfBacklog": True} if client._deliver_new(deadline) else {}
            return client._connection.send("POST", "requests", "status", json.dumps({**body, **ahead}))

        return self._warn_if_stranded(client._retry(attempt, deadline, on_wait))

    def _warn_if_stranded(self, request: Json | None) -> Json | None:
        if request and (problem := (request.get("askedOf") or {}).get("problem")):
            self._client._warn(f"{problem} {request['url']}")
        return request

    def _poll(self, id: str, seconds: float, deadline: float, on_wait: Callable[[], None] | None = None) -> Json | None:
        def attempt() -> Json:
            began = time.monotonic()
            wait = max(0, min(seconds, deadline - began))
            path = f"requests/{quote(id, safe='')}?wait={wait:.3f}"
            request = self._client._connection.send("GET", path, "status", timeout=wait + 15)
            if request["status"] == "pending":  # A server that is shutting down answers at once.
                time.sleep(max(0, began + min(wait, 0.5) - time.monotonic()))
            return request

        return self._warn_if_stranded(self._client._retry(attempt, deadline, on_wait))

    def _await(
        self, filed: Sequence[Json | None], deadline: float, on_wait: Callable[[], None] | None = None
    ) -> list[Answer]:
        latest = {request["id"]: request for request in filed if request}
        timed_out: list[str] = []
        while pending := [id for id, request in latest.items() if request["status"] == "pending" and id not in timed_out]:
            for id in pending:
                seconds = (_SHORT_POLL_SECONDS if on_wait else _POLL_SECONDS) / len(pending)
                latest[id] = self._poll(id, seconds, deadline, on_wait) or latest[id]
                if latest[id]["status"] == "pending" and time.monotonic() >= deadline:
                    # Time ran out here before it did on the server. A decision that still came first counts.
                    latest[id] = self.withdraw(id) or latest[id]
                    timed_out.append(id)
            if on_wait:
                on_wait()

        def answer(request: Json | None) -> Answer:
            request = request and latest[request["id"]]
            if not request or (request["id"] in timed_out and request["status"] != "decided"):
                return Answer("expired", request=request)
            return _answer_of(request)

        return [answer(request) for request in filed]

    # Directives

    def checkpoint(self, on_steer: Callable[[str], None] | None = None) -> None:
        """Call it before each step. It holds while the run is paused, and raises Stopped once a person has stopped it.

        `on_steer` gets what people have told the agent. Without it, a steer is declined.
        """
        self._hold_while_paused(on_steer, lambda: None)

    def _hold_while_paused(self, on_steer: Callable[[str], None] | None, on_wait: Callable[[], None]) -> None:
        timeout = _DIRECTIVES_SECONDS
        if self._new_iteration and not self._client._missing:
            # The server pauses a run when it hears of one iteration too many. If it is unreachable, the agent works on.
            self._new_iteration, timeout = False, _LIMITS_WAIT_SECONDS
            with suppress(_ServerUnreachable, LoopwatchError):
                self._client._deliver(time.monotonic() + timeout)
        self._take_directives(on_steer, timeout)
        while self._paused:
            on_wait()
            time.sleep(1)
            self._take_directives(on_steer)

    def _take_directives(self, on_steer: Callable[[str], None] | None, timeout: float = _DIRECTIVES_SECONDS) -> None:
        with self._directives:
            for directive in self._fetch_directives(timeout):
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

    def _fetch_directives(self, timeout: float) -> list[Json]:
        client = self._client
        # An outage must not slow every step.
        if client._missing or client._unreachable:
            return []
        try:
            path = f"directives?run={quote(self.key, safe='')}"
            return list(client._connection.send("GET", path, "items", timeout=timeout)["items"])
        except _ServerUnreachable:
            return []
        except LoopwatchError as error:
            if error.status != 404:  # The run's first event is still on its way.
                client._warn(f"This run cannot be steered or stopped. {error}")
            return []


def _addresses(approvers: Sequence[str] | None) -> list[str] | None:
    if approvers is None:
        return None
    return [approvers] if isinstance(approvers, str) else list(approvers)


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


def _review(name: str, args: Any, description: Any, encoders: Mapping[str, Callable[[Any], Any]]) -> _Pause:
    """One tool call under review. `encoders` makes the resume value of each decision that its interrupt allows."""

    def refusal(message: str | None, declined: str | None = None) -> _Reply | None:
        if "reject" in encoders:
            return _Reply(encoders["reject"](message), declined)
        text = f"This was not approved, and did not run. {message or ''}".strip()
        return _Reply(encoders["respond"](text), declined) if "respond" in encoders else None

    def reply_to(answer: Answer) -> _Reply | None:
        if answer.approved:
            if answer.input is None and "approve" in encoders:
                return _Reply(encoders["approve"](args))
            edited = args if answer.input is None else answer.input
            return _Reply(encoders["edit"](edited)) if isinstance(edited, dict) else refusal(_BAD_EDIT, _BAD_EDIT)
        if answer.outcome == "answered":
            return _Reply(encoders["respond"](answer.text)) if "respond" in encoders else refusal(answer.text)
        return refusal(answer.note if answer.outcome == "rejected" else _EXPIRED)

    may_run = "approve" in encoders or "edit" in encoders
    # LangChain's default description only repeats the call.
    default = "Tool execution requires approval\n\nTool: "
    informative = isinstance(description, str) and not description.startswith(default)
    ask = {
        "kind": "approval" if may_run else "question",
        "title": f"Run {name}?" if may_run else f"Answer {name}",
        "context": description if informative else None,
        "action": {"tool": name, "input": args},
        "editable": "edit" in encoders,
    }
    return _Pause(ask, reply_to)


def _inbox_pause(item: Json) -> _Pause:
    action, config = item["action_request"]["action"], item["config"]

    def ignore(note: str | None) -> Json:
        # Agent Inbox has no "reject". A response carries the reason, which ignoring would lose.
        if note and config.get("allow_respond"):
            return {"type": "response", "args": f"This was not approved. {note}"}
        return {"type": "ignore", "args": None}

    encoders: dict[str, Callable[[Any], Any]] = {
        "approve": lambda args: {"type": "accept", "args": {"action": action, "args": args}},
        "edit": lambda args: {"type": "edit", "args": {"action": action, "args": args}},
        "reject": ignore,
        "respond": lambda text: {"type": "response", "args": text},
    }
    flags = {"approve": "allow_accept", "edit": "allow_edit", "reject": "allow_ignore", "respond": "allow_respond"}
    allowed = {decision: encoders[decision] for decision, flag in flags.items() if config.get(flag)}
    return _review(action, item["action_request"].get("args"), item.get("description"), allowed)


def _middleware_pause(call: Json, allowed: Sequence[str]) -> _Pause:
    encoders: dict[str, Callable[[Any], Any]] = {
        "approve": lambda _args: {"type": "approve"},
        "edit": lambda args: {"type": "edit", "edited_action": {"name": call["name"], "args": args}},
        "reject": lambda message: {"type": "reject", **({"message": message} if message else {})},
        "respond": lambda message: {"type": "respond", "message": message},
    }
    permitted = {decision: encode for decision, encode in encoders.items() if decision in allowed}
    return _review(call["name"], call.get("args"), call.get("description"), permitted)


def _question_pause(value: Any) -> _Pause:
    fields = value if isinstance(value, dict) else {}
    texts = (each.strip() for each in (value, fields.get("question"), fields.get("message")) if isinstance(each, str))
    text = next(filter(None, texts), "The agent needs an answer")
    title = _head(text.split("\n")[0], 200)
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
        names = ("outcome", "input", "answers", "note")
        pause = _Pause(fields, lambda answer: _Reply({name: getattr(answer, name) for name in names}))
    else:
        pause = _question_pause(value)
    return _Halt([pause], lambda values: values[0])


def _with_request_key(pause: _Pause, *place: Any) -> _Pause:
    """Keys the request by where the graph paused, and by its content, since the interrupts of one task share an id."""
    return pause._replace(ask={**pause.ask, "key": _digest(place, pause.ask)})


def _interrupted(thread: Any, interrupts: Sequence[Any]) -> _Halt | None:
    from langgraph.types import Command

    # An id takes one value. A second interrupt under it comes up again once the first is answered.
    readings: dict[str, _Halt] = {}
    for interrupt in interrupts:
        readings.setdefault(interrupt.id, _read_interrupt(_to_json(interrupt.value)))

    def resume(values: list[Any]) -> Any:
        left = iter(values)
        # Always by id, so that each decision reaches the interrupt that asked for it.
        return Command(resume={id: one.resume([next(left) for _ in one.pauses]) for id, one in readings.items()})

    pauses = [
        _with_request_key(pause, thread, id, n) for id, one in readings.items() for n, pause in enumerate(one.pauses)
    ]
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
    checkpoint = snapshot.config["configurable"].get("checkpoint_id")
    return _Halt([_with_request_key(pause, thread, checkpoint)], lambda _values: None)


def _single_use_answers(saver: Any) -> Json:
    """The part of `configurable` that lends a graph its own checkpointer, changed so that an answer is used once.

    LangGraph stores a task's answers with its writes, and gives them to it again unless it is marked as done. So an
    action would run again on its old approval if its task wrote nothing, or raised."""
    if not hasattr(saver, "put_writes"):
        return {}

    def consume_answers(writes: Sequence[tuple[str, Any]], task: str) -> Sequence[tuple[str, Any]]:
        # A command's own values are filed under zeros, or under an interrupt's id. A task's id is a UUID.
        if not writes or "-" not in task or not task.strip("0-"):
            return writes
        others = [write for write in writes if write[0] != "__resume__"]
        if not others:
            return [*writes, ("__no_writes__", None)]
        return others if any(channel == "__error__" for channel, _ in others) else writes

    def consuming(put: Callable[..., Any]) -> Callable[..., Any]:
        # LangGraph reads the signature, to see whether it may pass a `task_path`.
        @functools.wraps(put)
        def put_consumed(config: Any, writes: Any, task_id: str, *rest: Any, **more: Any) -> Any:
            return put(config, consume_answers(writes, task_id), task_id, *rest, **more)

        return put_consumed

    lent = copy.copy(saver)
    lent.put_writes, lent.aput_writes = consuming(saver.put_writes), consuming(saver.aput_writes)
    return {"__pregel_checkpointer": lent}


def _file_unused(run: Run, first: Json, on_wait: Callable[[], None]) -> Json | None:
    """A restarted process finds the request that it left. One that has its receipt is used up, though: its action may
    have run just before a crash, so only a new decision can allow it again."""
    ask, occurrence = first, 1
    while (filed := run._file(ask, on_wait)) and (filed["deliveredAt"] or filed["status"] == "withdrawn"):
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
    batches: dict[str, str] = {}  # The model call that asked for each tool call, until that starts.

    def namespace_of(details: Json) -> str:
        """`node:task|inner:task`. It is the same when a task runs again after an interrupt."""
        return str((details.get("metadata") or {}).get("langgraph_checkpoint_ns", ""))

    def node_of(details: Json) -> str | None:
        return namespace_of(details).split(":")[0] or None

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
                if "|" not in namespace_of(details):
                    opened[run_id] = {"node": node_of(details)}
                    run.report("node.started", id=_digest("node", namespace_of(details)), **opened[run_id])

        def on_chain_end(self, *_: Any, run_id: uuid.UUID, **details: Any) -> None:
            close("node.finished", run_id)

        def on_chain_error(self, error: BaseException, *, run_id: uuid.UUID, **details: Any) -> None:
            close("node.finished", run_id, error)

        def on_tool_start(self, serialized: Json, input_str: str, *, run_id: uuid.UUID, **details: Any) -> None:
            call = _digest(namespace_of(details), details.get("tool_call_id") or run_id)
            tool, given = (serialized or {}).get("name") or "tool", details.get("inputs")
            batch = batches.pop(details.get("tool_call_id") or "", None)
            opened[run_id] = {"call": call, "tool": tool, "node": node_of(details), "batch": batch}
            tasks[run_id] = namespace_of(details)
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
            for asked in getattr(getattr(first, "message", None), "tool_calls", None) or ():
                if asked.get("id"):
                    batches[asked["id"]] = str(run_id)
            if usage := getattr(getattr(first, "message", None), "usage_metadata", None):
                cache = usage.get("input_token_details") or {}
                counts = {name: usage.get(name) for name in ("input_tokens", "output_tokens")}
                counts.update(cache_read_tokens=cache.get("cache_read"), cache_write_tokens=cache.get("cache_creation"))
                run.report("usage", call=str(run_id), **started, **counts)

    return Handler()


def _nodes_and_edges(graph: Any) -> Json | None:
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
    approvers: Sequence[str] | None = None
    context: Any = None
    cancelled: bool = False

    def drive(self, input: Any, config: Mapping[str, Any] | None) -> Ending:
        run = self.run.start(harness="langgraph", graph=_nodes_and_edges(self.graph))
        stop_heartbeat = run.keep_alive()
        try:
            ending = self._to_the_end(input, dict(config or {}))
            outcome = self.outcome(ending.output) if ending.kind == "finished" else None
        except BaseException as error:
            run._finish_after(error)
            if isinstance(error, Stopped):
                return Ending("stopped")
            raise
        finally:
            stop_heartbeat()
        if ending.answer is not None:
            ended = "expired" if ending.answer.outcome == "expired" else f"was {ending.answer.outcome}"
            why = f"A request {ended}. The agent stays paused."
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
        run, common = self.run, {"expiresInSeconds": self.expires_in_seconds, "approvers": _addresses(self.approvers)}
        filed = [_file_unused(run, {**common, **pause.ask}, self._poll_directives) for pause in pauses]
        for request in filed:
            if request and request["status"] == "pending" and self.on_pending:
                self.on_pending(request)
        deadline = max(_deadline_of({**common, **pause.ask}) for pause in pauses)
        answers = run._await(filed, deadline, self._poll_directives)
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
            run._client._retry(lambda: run._client._deliver(math.inf), math.inf, self._poll_directives)
        return [reply.value for reply in replies if reply]

    def _raise_if_cancelled(self) -> None:
        if self.cancelled:
            raise Stopped("The task was cancelled.")

    def _poll_directives(self) -> None:
        self._raise_if_cancelled()
        self.run._take_directives(self.on_steer)

    def _before_step(self) -> None:
        self._raise_if_cancelled()
        self.run._hold_while_paused(self.on_steer, self._raise_if_cancelled)


def run_graph(run: Run, graph: Any, input: Any, config: Mapping[str, Any] | None = None, **options: Any) -> Ending:
    """Runs a graph to its end in place of `graph.invoke`: it reports the run, turns each interrupt into requests, and
    resumes with their decisions. A thread that is part-way goes on from there, and `input` is not used.

    The options are `outcome`, `on_steer`, `on_pending`, `expires_in_seconds`, `approvers` and LangGraph's `context`.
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
