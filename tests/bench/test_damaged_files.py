"""Whatever happens to a result file, it is refused by name or gives figures that every report can show."""

import json
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from apidoc.bench.compare import compare
from apidoc.bench.model import Side
from apidoc.bench.readers import read_run
from apidoc.bench.report.charts import changes_chart
from apidoc.bench.report.comparison import to_json, to_markdown
from apidoc.config.bench import BenchSettings
from apidoc.errors import ApidocError

FILES = [
    "Title;;\nName;size;Time (µs);status;GB/s\n" + "".join(f"k;1;1.25{i},5;ok;3\n" for i in range(6)),
    'name,iterations,real_time,time_unit\n"k",9,1.5,us\n"k_mean",5,1.5,us\n"k_stddev",5,0.1,us\n',
    '{"context": {"num_cpus": 2}, "benchmarks": [{"name": "k", "real_time": 5, "threads": 2}]}',
    '{"benchmarks": [{"fullname": "k", "stats": {"mean": 2.5, "stddev": 0.1, "rounds": 9}}]}',
    '{"benchmarks": [{"name": "k", "states": [{"device": 0, "axis_values": [{"value": "1"}]}]}]}',
    '{"results": [{"command": "k", "times": [1.5, 2, 3, 4, 5], "exit_codes": [0]}]}',
    '<testsuites repeat_count="9"><testcase case_path="a/b" hardware_time_mlu="5"/></testsuites>',
    '<Catch><TestCase name="t"><BenchmarkResults name="k" samples="9"><mean value="5"/>'
    '<standardDeviation value="1"/></BenchmarkResults></TestCase></Catch>',
    "Output template: %prb%,%-time%\n0:FAILED __REPRO: --ip a\n--ip a,0\n--ip b,0.5\n",
    "[ RUN      ] k/T.t/0\n[MLU Hardware Time ]: 12 (us)\n[^      OK ] k/0.pb\n",
    "name,iterations,total_ms\nk,10,5\nk,10,6\n",
]
DAMAGE = [*'",;\t\n\r\0 .-0e²\uffff<[', "", "e999", "e-320", "9" * 400, "null", "NaN", "\\ud800", "\nk,us\n"]


@settings(max_examples=300)
@given(st.sampled_from(FILES), st.data())
def test_a_damaged_file(original, data):
    text = original
    for _ in range(data.draw(st.integers(1, 3))):
        start, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 3))
        text = text[:start] + data.draw(st.sampled_from(DAMAGE)) + text[start + length :]
    old = Side("old", (read_run(original.encode(), "whole", BenchSettings()),))
    try:
        new = Side("new", (read_run(text.encode(), "damaged", BenchSettings()),))
    except ApidocError as error:
        assert str(error).startswith("damaged")
        return
    comparison = compare(old, new, 0.02)
    for case in json.loads("".join(to_json(comparison)))["cases"]:
        assert case["verdict"] in ("failed", "only-old", "not-comparable") or case["new"] > 0
    assert to_markdown(comparison).encode().count(b"\n| ") == len(comparison.cases) + 2
    assert ElementTree.fromstring(changes_chart(comparison)).tag.endswith("svg")
