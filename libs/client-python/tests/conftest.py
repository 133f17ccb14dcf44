"""`npm test -- python` starts the service that test_service.py needs. test_local.py needs none."""

import asyncio
import http.client
import inspect
import json
import os

import pytest

import cuebus


class Blocking:
    """Drives the asyncio client as if it were the blocking one, so that each test runs on both."""

    def __init__(self, target, loop):
        self._target, self._loop = target, loop

    def __getattr__(self, name):
        member = getattr(self._target, "aclose" if name == "close" else name)
        return (lambda *args, **options: self._finish(member(*args, **options))) if callable(member) else member

    def _finish(self, value):
        if inspect.iscoroutine(value):
            value = self._loop.run_until_complete(value)
        if inspect.isasyncgen(value):
            return self._iterate(value)
        return Blocking(value, self._loop) if isinstance(value, cuebus.AsyncTask) else value

    def _iterate(self, items):
        while (item := self._loop.run_until_complete(anext(items, None))) is not None:
            yield item


@pytest.fixture(scope="session")
def loop():
    loop = asyncio.new_event_loop()
    yield loop
    loop.run_until_complete(loop.shutdown_asyncgens())
    loop.close()


@pytest.fixture(params=["blocking", "asyncio"])
def connect(request, loop):
    clients = []

    def connect(*args, **options):
        if request.param == "blocking":
            clients.append(cuebus.Client(*args, **options))
        else:
            clients.append(Blocking(cuebus.AsyncClient(*args, **options), loop))
        return clients[-1]

    yield connect
    for client in clients:
        client.close()


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture
def control():
    def send(path, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", int(os.environ["TEST_CONTROL_PORT"]))
        connection.request("POST", path, json.dumps(body))
        return connection.getresponse().read().decode()

    return send


@pytest.fixture
def job(control):
    """Scripts the model with calls, as (name, arguments), and returns the text to submit."""

    def write(*calls, **ending):
        return control("/job", {"steps": [{"calls": [{"name": n, "args": a}]} for n, a in calls], **ending})

    return write
