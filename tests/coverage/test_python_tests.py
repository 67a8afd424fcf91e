"""What the `python` reader makes of test files."""

from textwrap import dedent

import pytest

from apidoc.config.coverage import CoverageSettings, Extractor, Search
from apidoc.coverage.interpreter import Interpreter
from apidoc.coverage.patterns import Searcher
from apidoc.coverage.python import expressions
from apidoc.coverage.python.tests import PythonTests
from apidoc.syntax.errors import UnreadableSource

EXTRACTOR = Extractor(
    role="tested",
    paths=("*",),
    python="test*",
    op="$op",
    backend=("$device", Search(part="$calls", find=r"(\w+)Place\(")),
    dtype="$dtype",
)
BASE = """
import numpy as np
class Base(Framework):
    def setUp(self):
        self.op = "add"
        self.dtype = np.float64
        self.init_dtype()
    def init_dtype(self):
        pass
    def test_output(self):
        self.check()
"""


def facts(text, **others):
    files = {"t/test_a.py": dedent(text)} | {f"t/{name}.py": other for name, other in others.items()}
    records = PythonTests(files, files.__getitem__).records("t/test_a.py", "test*", EXTRACTOR.parts)
    reading = Interpreter(EXTRACTOR, CoverageSettings(), Searcher()).read(records, "t/test_a.py", "")
    return {f"{fact.op} {fact.backend} {fact.dtype}" for fact in reading.facts}


@pytest.mark.parametrize(
    ("subclass", "expected"),
    [
        ("def init_dtype(self): self.dtype = np.float16", {"add any float16"}),
        ("def unused(self): self.dtype = np.float16", {"add any float64"}),
        ("def setUp(self): super().setUp(); self.dtype = 'int32'", {"add any int32"}),
        ("def setUp(self): self.dtype = 'int32'; Base.setUp(self)", {"add any float64"}),
        ("def test_output(self): self.check(core.CPUPlace())", {"add CPU float64"}),
        ("def test_more(self): self.check(core.CPUPlace())", {"add CPU float64", "add any float64"}),
        ("def test_output(self): '''CPUPlace()'''  # CPUPlace()", {"add any float64"}),
        ("def init_dtype(self): self.dtype = pick(3)", {"add any unknown"}),
        ("def init_dtype(self): self.dtype = 'half' if x else 'bool'", {"add any float16", "add any bool"}),
        ("def init_dtype(self):\n        if x: self.dtype = 'half'", {"add any float16", "add any float64"}),
        ("def kind(self): return 'int8'\n    def init_dtype(s): s.dtype = s.kind()", {"add any int8"}),
        ("def init_dtype(self): self.op = other", set()),
    ],
)
def test_a_subclass_in_another_file(subclass, expected):
    text = f"import numpy as np\nfrom pkg.test_base import Base\nclass TestBFloat16(Base):\n    {subclass}\n"
    assert facts(text, test_base=BASE) == expected


def test_class_attributes_are_inherited_and_tests_may_come_from_an_unseen_base():
    assert facts("""
        class Mixin:
            dtype = "int64"
        class TestMul(Mixin, Framework):
            op = "mul"
            def setUp(self): pass
        class Helper:
            op = "sub"
    """) == {"mul any int64"}


def test_classes_made_by_a_function():
    text = """
        from test_base import Base
        def make(parent, kind="float16"):
            class Made(parent):
                def init_dtype(self): self.dtype = kind
        make(Base)
        for kind in ["int8", "int16"]:
            make(Base, kind=kind)
    """
    assert facts(text, test_base=BASE) == {"add any float16", "add any int8", "add any int16"}


def test_classes_made_by_a_function_of_another_file():
    maker = "def make(parent):\n class Made(parent):\n  def init_dtype(self): self.dtype = 'int8'"
    text = "from test_base import Base, make\nmake(Base)"
    assert facts(text, test_base=BASE + maker) == {"add any int8"}


CROSSED = {"add CPU int8", "add CPU half", "add GPU int8", "add GPU half"}
PAIRED = {"add CPU int8", "add GPU half"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "def test_a():\n cases['device'] = ['cpu', 'gpu']; cases['dtype'] = ['int8', 'half']; run(*c)",
            CROSSED,
        ),
        (
            "def test_a():\n cases = {'device': ['cpu', 'gpu'], 'dtype': ['int8'] + ['half']}; run(*c)",
            CROSSED,
        ),
        ("def test_a():\n for device, dtype in product(['cpu', 'gpu'], ['int8', 'half']): run(*c)", CROSSED),
        ("def test_a():\n for device, dtype in [('cpu', 'int8'), ('gpu', 'half')]: run(*c)", PAIRED),
        ("def test_a():\n run('cpu', 'int8'); run(dtype='half', device='gpu')", PAIRED),
        ("@mark.parametrize('device, dtype', ROWS)\ndef test_a(device, dtype): run(device, dtype)", PAIRED),
        ("@parameterized.expand(ROWS)\ndef test_a(device, dtype): apply(run)", PAIRED),
        (
            "@parametrize('device', ['cpu', 'gpu'])\n@parametrize('dtype', ['int8', 'half'])\n"
            "def test_a(device, dtype): run(device, dtype)",
            CROSSED,
        ),
    ],
)
def test_parameter_lists_are_crossed_only_where_the_test_crosses_them(text, expected):
    helper = "ROWS = [('cpu', 'int8'), ('gpu', 'half')]\ndef run(device, dtype): op = 'add'\n"
    assert facts(helper + text) == {fact.replace("half", "float16") for fact in expected}


def test_cycles_of_imports_and_calls_end():
    text = "from test_b import B\nclass A(B):\n op = 'a'; dtype = 'int8'\n def test_a(s): s.test_a()"
    assert facts(text, test_b="from test_a import A\nclass B(A): pass") == {"a any int8"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("print 'python 2'", "cannot parse"),
        ("x = a" + ".b" * 50_000, "nested too deeply"),
        ("x = ['a']\n" + "x = [x, x] + x\n" * 3000, "more than the limit"),
        (
            "".join(f"def f{n}(): f{n + 1}(); f{n + 1}()\n" for n in range(60)) + "def test_a(): f0()",
            "more than the limit",
        ),
    ],
    ids=["syntax", "deep", "lists", "calls"],
)
def test_what_cannot_be_followed_is_unreadable(text, message, monkeypatch):
    monkeypatch.setattr(expressions, "STEPS_PER_FILE", 20_000)
    with pytest.raises(UnreadableSource, match=message):
        facts(text)
