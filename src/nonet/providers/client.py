"""HTTP with bounded retries, and downloads that resume."""

import json
import logging
import zipfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import requests
import tenacity
import urllib3
from requests.adapters import HTTPAdapter
from tqdm import tqdm

from nonet.errors import InputError
from nonet.io.atomic import write_text
from nonet.io.streams import GIB

# The largest provider file, a release of Swiss-Prot, has 1.7 GB.
MAX_DOWNLOAD = 16 * GIB
_TIMEOUTS = (30, 120)  # Seconds to connect, and between two packets.
_LONGEST_WAIT = 300
_BUSY = (408, 425, 429, 500, 502, 503, 504)
_CHUNK = 2**16

Result = TypeVar("Result")


class Absent(InputError):
    """The server is up, and has no such file."""


class Unavailable(Exception):
    """A fault that may pass. The server may have asked us to `wait` some seconds."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


_PASSING = (
    Unavailable,
    requests.ConnectionError,
    requests.Timeout,
    requests.exceptions.ChunkedEncodingError,
    requests.exceptions.ContentDecodingError,
    urllib3.exceptions.HTTPError,
)


class Client:
    def __init__(self, *, attempts: int, connections: int = 1, first_wait: float = 1) -> None:
        self.connections = connections
        self._attempts, self._first_wait = attempts, first_wait
        self._session = requests.Session()
        # BioGRID and GO refuse Python's default.
        self._session.headers["User-Agent"] = f"nonet/{version('nonet')}"
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(pool_maxsize=connections))

    def retrying(self, url: str, attempt: Callable[[], Result]) -> Result:
        """Call `attempt` until it meets no passing fault, waiting twice as long each time."""

        def wait(state: tenacity.RetryCallState) -> float:
            error = state.outcome and state.outcome.exception()
            logging.info("%s: try %d failed: %s", url, state.attempt_number, error)
            doubled = self._first_wait * 2 ** (state.attempt_number - 1)
            return float(min(max(doubled, getattr(error, "wait", 0)), _LONGEST_WAIT))

        try:
            return tenacity.Retrying(
                retry=tenacity.retry_if_exception_type(_PASSING),
                stop=tenacity.stop_after_attempt(self._attempts),
                wait=wait,
                reraise=True,
            )(attempt)
        except _PASSING as error:
            raise InputError(
                f"{url}: no success in {self._attempts} tries ({_root_cause(error)}). "
                "Run again later: what was downloaded so far is kept."
            ) from None
        except requests.RequestException as error:
            raise InputError(f"{url}: {error}") from None

    def get(self, url: str, headers: dict[str, str] | None = None) -> requests.Response:
        """Start one request. Use the reply as a context manager, within `retrying`."""
        response = self._session.get(url, headers=headers, stream=True, timeout=_TIMEOUTS)
        if response.ok or (response.status_code == 416 and "Range" in (headers or ())):
            return response
        with response:
            status = f"{response.status_code} {response.reason}"
            # Reading the body also frees the connection for the next request.
            body = response.raw.read(_CHUNK, decode_content=True).decode(errors="replace")
        if response.status_code in _BUSY:
            asked = response.headers.get("Retry-After", "")
            raise Unavailable(status, int(asked) if asked.isdecimal() else 0)
        kind = Absent if response.status_code in (404, 410) else InputError
        detail = f" {body[:300]!r}" if body.startswith("{") else ""
        raise kind(f"{url}: the server answered {status}{detail}. Check this address in `sources`.")

    def download(self, url: str, partial: Path, *, progress: bool = False) -> str:
        """Complete `partial` from `url`. Return the file's Last-Modified date, if it has one."""
        return self.retrying(url, lambda: self._continue(url, partial, progress))

    def _continue(self, url: str, partial: Path, progress: bool) -> str:
        # Only the same version of a file may be continued, and this note says which one it was.
        note = partial.with_suffix(".version")
        headers, have = {"Accept-Encoding": "identity"}, 0
        if note.exists() and partial.exists():
            have = partial.stat().st_size
            headers |= {"Range": f"bytes={have}-", "If-Range": json.loads(note.read_bytes())}
        with self.get(url, headers) as response:
            reply = response.headers
            if response.status_code == 200:
                have = 0
                note.unlink(missing_ok=True)
                partial.unlink(missing_ok=True)
                tags = (reply.get("ETag", ""), reply.get("Last-Modified", ""))
                if strong := [tag for tag in tags if tag and not tag.startswith("W/")]:
                    write_text(json.dumps(strong[0]), note)
            elif not reply.get("Content-Range", "").startswith(f"bytes {have}-"):
                note.unlink(missing_ok=True)
                raise Unavailable(f"{response.status_code} {response.reason}")
            sized = response.raw.length_remaining is not None or response.raw.chunked
            total = have + (response.raw.length_remaining or 0)
            _check_size(total, url)
            bar = progress_bar(url, total or None, "B", shown=progress, initial=have)
            with bar, partial.open("ab") as file:
                # Never decode: some servers declare a .gz file's own gzip as its encoding.
                for chunk in response.raw.stream(_CHUNK, decode_content=False):
                    _check_size(file.tell() + len(chunk), url)
                    bar.update(file.write(chunk))
        note.unlink(missing_ok=True)
        # BioGRID sends no length, so a broken connection shows only in its archive.
        if not sized and url.endswith(".zip") and _is_cut_archive(partial):
            raise Unavailable("the archive ends early")
        return reply.get("Last-Modified", "")


def progress_bar(
    name: str, total: int | None, unit: str, *, shown: bool = True, initial: int = 0
) -> tqdm:
    """A bar that appears on terminals only."""
    label = name.partition("?")[0].rpartition("/")[2]
    hidden = None if shown else True
    return tqdm(
        desc=label, total=total, initial=initial, unit=unit, unit_scale=True, disable=hidden
    )


def _is_cut_archive(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"PK" and not zipfile.is_zipfile(file)


def _check_size(size: int, url: str) -> None:
    if size > MAX_DOWNLOAD:
        raise InputError(f"{url}: larger than {MAX_DOWNLOAD // GIB} GB, the limit for a download.")


def _root_cause(error: BaseException) -> BaseException:
    """requests wraps `Connection refused` in three layers of detail."""
    while deeper := error.__cause__ or error.__context__:
        error = deeper
    return error
