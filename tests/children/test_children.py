"""A child's answers, its limits, and the causes of its end: forked, and as a new Python."""

import os
import sys
import time
from contextlib import closing
from functools import partial

import pytest

from apidoc import limits
from apidoc.children.pool import ChildError, ChildPool
from apidoc.errors import ApidocError
from apidoc.render.confinement import run_confined

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it has no limit on memory, and no forking")


def start(ask):
    names = {"ask": ask, "limits": limits, "os": os, "time": time, "refuse": refuse}
    return lambda code: eval(code, names)


def refuse(subject):
    raise ApidocError(f"No {subject}.")


@pytest.fixture(params=["forked", "new"])
def pool(request, monkeypatch):
    monkeypatch.setattr("apidoc.children.process.can_fork", lambda: request.param == "forked")
    with closing(ChildPool(start, 200 * limits.MEGABYTE)) as pool:
        yield pool


def test_one_child_answers_again_and_may_ask_back(pool):
    child = pool.call("os.getpid()")
    assert pool.call("ask(2) + ask(3), os.getpid()", reply=lambda number: number * 10) == (50, child)
    assert child != os.getpid()


def test_a_child_is_replaced_after_a_large_request(pool):
    child = pool.call("os.getpid()", is_large=True)
    following = pool.call("os.getpid()", is_large=True)
    assert following != child
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)
    pool.close()
    with pytest.raises(ProcessLookupError):
        os.kill(following, 0)


@pytest.mark.parametrize(
    ("work", "kind", "message"),
    [
        ("sum(range(10**15))", "time", "passed the limit of 0.2 seconds"),
        ("bytes(300 * limits.MEGABYTE)", "memory", "passed the limit of 200 MB"),
        ("os._exit(7)", "crash", r"crashed \(7\)"),
        ("refuse('way')", "refusal", "No way."),
        ("ask('file')", "refusal", "No file."),
    ],
)
def test_the_cause_is_named_and_the_pool_goes_on(pool, work, kind, message):
    with pytest.raises(ChildError, match=message) as raised:
        pool.call(work, 0.2, refuse)
    assert raised.value.kind == kind
    assert pool.call("1 + 1") == 2


def test_the_parents_size_takes_no_room_from_a_child(pool):
    ballast = bytes(400 * limits.MEGABYTE)
    assert pool.call("len(bytes(100 * limits.MEGABYTE))") == len(ballast) // 4


def test_the_limit_ends_with_its_request(pool):
    pool.call("0", 0.1)
    assert pool.call("any(time.process_time() > 0.6 for _ in iter(int, 1))")


def test_the_clock_ends_a_child_that_only_waits(pool):
    pool.call("setattr(limits, 'CLOCK_SECONDS', 0.1)")
    with pytest.raises(ChildError, match="too little processor time"):
        pool.call("time.sleep(600)", 0.2)


def test_an_interrupted_pool_takes_no_work(pool):
    pool.interrupt()
    with pytest.raises(ApidocError, match="Interrupted"):
        pool.call("0")


def slow_text(seconds):
    time.sleep(seconds)
    return "Done."


def test_a_template_may_wait_past_its_limit(monkeypatch):
    monkeypatch.setattr(limits, "TEMPLATE_SECONDS", 0.2)
    assert run_confined("The template", partial(slow_text, 0.5)) == "Done."
