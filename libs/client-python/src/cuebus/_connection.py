import os
import re
from dataclasses import dataclass, field
from pathlib import Path

import grpc

from cuebus._errors import CuebusError

StrPath = str | os.PathLike[str]

_CHANNEL_OPTIONS = (
    ("grpc.max_receive_message_length", -1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 2_000),
    # A new client tries at once, whatever became of an earlier one's connection.
    ("grpc.use_local_subchannel_pool", 1),
    # A watch can be silent for hours, and must still notice that its gateway has vanished.
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.http2.max_pings_without_data", 0),
)


@dataclass(frozen=True, kw_only=True)
class Tls:
    """Paths of PEM files: a private authority to trust, and a client certificate with its key."""

    ca: StrPath | None = None
    certificate: StrPath | None = None
    key: StrPath | None = None


@dataclass(frozen=True)
class Connection:
    address: str
    credentials: grpc.ChannelCredentials | None
    metadata: tuple[tuple[str, str], ...] = field(repr=False)

    @property
    def options(self) -> tuple[tuple[str, int], ...]:
        # gRPC would send even a loopback call to `https_proxy`.
        is_loopback = re.fullmatch(r"(localhost|127(\.\d+){3}|\[::1\])(:\d+)?", self.address, re.IGNORECASE)
        return (*_CHANNEL_OPTIONS, ("grpc.enable_http_proxy", 0 if is_loopback else 1))


def resolve_connection(url: str | None, api_key: str | None, tls: Tls | bool) -> Connection:
    url = (url or os.environ.get("CUEBUS_URL", "")).strip()
    api_key = (api_key or os.environ.get("CUEBUS_API_KEY", "")).strip()
    if not url:
        raise CuebusError("Pass `url` or set CUEBUS_URL: the gRPC address that `cuebus serve` prints.", "NO_URL")
    if not api_key:
        raise CuebusError("Pass `api_key` or set CUEBUS_API_KEY.", "NO_KEY")
    if not (api_key.isascii() and api_key.isprintable()):
        raise CuebusError("The API key holds a character that no key has.", "INVALID_KEY")
    match = re.fullmatch(r"(?:(https?|grpcs?)://)?((?:\[[0-9a-fA-F:.]+\]|[\w.-]+)(?::\d+)?)/?", url)
    if not match:
        raise CuebusError(f"The gateway's address must be HOST:PORT, not {url!r}.", "INVALID_URL")
    scheme, address = match.groups()
    wants_tls = tls or scheme in ("https", "grpcs") or os.environ.get("CUEBUS_TLS_CA")
    credentials = _credentials(tls) if wants_tls else None
    return Connection(address, credentials, (("authorization", f"Bearer {api_key}"),))


def _credentials(tls: Tls | bool) -> grpc.ChannelCredentials:
    files = tls if isinstance(tls, Tls) else Tls()
    if (files.certificate is None) != (files.key is None):
        raise CuebusError("A client certificate and its key go together.", "INVALID_TLS")
    paths = files.ca or os.environ.get("CUEBUS_TLS_CA"), files.key, files.certificate
    ca, key, certificate = (Path(path).read_bytes() if path else None for path in paths)
    return grpc.ssl_channel_credentials(ca, key, certificate)
