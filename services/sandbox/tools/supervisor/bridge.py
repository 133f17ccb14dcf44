"""Few programs can use a proxy on a Unix socket, so each of the service's sockets gets a port on loopback."""

from __future__ import annotations

import _socket
import os
import select
import threading
from contextlib import suppress

PIECE_BYTES = 64 * 1024
BACKLOG = 512


class End:
    """One side of a connection, and what waits to be sent to it."""

    __slots__ = ("open", "peer", "socket", "waiting")
    peer: End

    def __init__(self, socket: _socket.socket) -> None:
        socket.setblocking(False)
        self.socket = socket
        self.waiting = b""
        self.open = True
        """Whether more may come from it."""

    def interest(self) -> int:
        """Nothing is read until the last piece has been passed on, so a slow reader slows the writer."""
        return (select.POLLIN if self.open and not self.peer.waiting else 0) | (select.POLLOUT if self.waiting else 0)

    def advance(self) -> None:
        if self.waiting:
            self.flush()
        if self.interest() & select.POLLIN:
            self.receive()

    def flush(self) -> None:
        try:
            self.waiting = self.waiting[self.socket.send(self.waiting) :]
        except BlockingIOError:
            return
        except OSError:
            # It takes no more, but what it has sent, such as the reason, is still delivered.
            self.waiting = b""
            self.peer.open = False

    def receive(self) -> None:
        try:
            self.peer.waiting = self.socket.recv(PIECE_BYTES)
        except BlockingIOError:
            return
        except OSError:
            self.peer.open = False
        if self.peer.waiting:
            return self.peer.flush()
        self.open = False
        with suppress(OSError):
            self.peer.socket.shutdown(_socket.SHUT_WR)


class Bridge:
    """One thread serves every connection, since threads count against the sandbox's limit."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._ports: dict[str, int] = {}
        self._listeners: dict[int, tuple[_socket.socket, str]] = {}
        self._ends: dict[int, End] = {}
        self._woken, self._wake = os.pipe()
        threading.Thread(target=self._serve, daemon=True).start()

    def port_for(self, path: str) -> int:
        with self._lock:
            if path not in self._ports:
                listener = _socket.socket(_socket.AF_INET)
                listener.bind(("127.0.0.1", 0))
                listener.listen(BACKLOG)
                listener.setblocking(False)
                self._listeners = {**self._listeners, listener.fileno(): (listener, path)}
                self._ports[path] = listener.getsockname()[1]
                os.write(self._wake, b".")
            return self._ports[path]

    def forget_ports(self) -> None:
        """Each listener closes with its last reference, which the serving thread may hold for a moment."""
        with self._lock:
            self._ports, self._listeners = {}, {}
            os.write(self._wake, b".")

    def _serve(self) -> None:
        while True:
            poll = select.poll()
            for descriptor in (self._woken, *self._listeners):
                poll.register(descriptor, select.POLLIN)
            for descriptor, end in self._ends.items():
                if interest := end.interest():
                    poll.register(descriptor, interest)
            for descriptor, _ in poll.poll():
                if descriptor == self._woken:
                    os.read(descriptor, BACKLOG)
                elif listening := self._listeners.get(descriptor):
                    with suppress(OSError):
                        self._accept(*listening)
                elif descriptor in self._ends:
                    self._advance(self._ends[descriptor])

    def _accept(self, listener: _socket.socket, path: str) -> None:
        # The `socket` module, which wraps this, would add to every sandbox's start.
        client = _socket.socket(fileno=listener._accept()[0])  # type: ignore[attr-defined]
        client.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
        service = _socket.socket(_socket.AF_UNIX)
        service.connect(path)
        inner, outer = End(client), End(service)
        inner.peer, outer.peer = outer, inner
        self._ends.update({client.fileno(): inner, service.fileno(): outer})

    def _advance(self, end: End) -> None:
        end.advance()
        if not (end.interest() or end.peer.interest()):
            for side in (end, end.peer):
                del self._ends[side.socket.fileno()]
                side.socket.close()
