"""A port of the test's own, from which games are put through to listeners that come and go."""

import socket
import threading
from contextlib import suppress


class Relay:
    """A game that is given this port never calls one that a dead listener has given back to the system."""

    def __init__(self):
        self._server = socket.create_server(("127.0.0.1", 0))
        self._server.settimeout(0.05)
        self.port = self._server.getsockname()[1]
        self._target = None
        self._switching = threading.Lock()
        self._is_stopped = False
        self._pumps = []
        self._sockets = []
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def lead_to(self, port):
        """With None, it hangs up on new callers. Those that were put through stay so."""
        with self._switching:
            self._target = port

    def _accept(self):
        while not self._is_stopped:
            with suppress(OSError):
                caller, _address = self._server.accept()
                self._sockets.append(caller)
                with self._switching:
                    if self._target is None:
                        caller.close()
                        continue
                    listener = socket.create_connection(("127.0.0.1", self._target))
                self._sockets.append(listener)
                for ends in ((caller, listener), (listener, caller)):
                    self._pumps.append(threading.Thread(target=_pump, args=ends, daemon=True))
                    self._pumps[-1].start()

    def stop(self):
        self._is_stopped = True
        self._acceptor.join()
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        for pump in self._pumps:
            pump.join()
        for each in (*self._sockets, self._server):
            each.close()


def _pump(source, sink):
    with suppress(OSError):
        while data := source.recv(2**16):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
