"""The tables, logs and workbooks of known harnesses, and those that the settings describe."""

import io
import zipfile

import openpyxl
import pytest
from pytest import approx

from apidoc.bench.compare import compare
from apidoc.bench.model import Side
from apidoc.bench.readers import layouts, read_run
from apidoc.config.bench import BenchSettings, TableLayout
from apidoc.errors import ApidocError


def run_of(content, **layout):
    content = content.encode() if isinstance(content, str) else content
    return read_run(content, "out", BenchSettings(table=TableLayout(**layout)))


def outcomes(content, **layout):
    """Give each case's microseconds, or why it has none."""
    return {
        case.name: f"skip {case.failure}" if case.skipped else case.failure or round(case.samples[0] * 1e6, 6)
        for case in run_of(content, **layout).measurements
    }


CUTLASS = """\
Problem,Provider,OperationKind,Operation,Disposition,Status,m,A,cta_m,min_cc,Bytes,Flops,Flops/Byte,Runtime,GB/s,GFLOPs
1,CUTLASS,gemm,tile,passed,success,64,f16:row,128,80,900,8000,8,0.25,2,30
2,CUTLASS,gemm,tile,incorrect,success,128,f16:row,128,80,1800,16000,8,0.5,2,30
3,cuBLAS,gemm,tile,not_verified,success,64,f16:row,128,80,900,8000,8,1.125,2,30
4,CUTLASS,gemm,tile,not_supported,success,8,f16:row,128,80,9,80,8,0,,
5,CUTLASS,gemm,tile,not_verified,misaligned operand,9,f16:row,128,80,9,80,8,0,,
"""
BENCHDNN_ROWS = """\
perf,cpu,jit:avx2,"net:c1",--mode=P --conv ic3ih8oc4n"net:c1",0.5,1.5,2,250,2.5,200
[   3][DST][0:0:0:3] exp_f32: 1, got: 2
1:FAILED (errors:1 total:64) (9 ms) __REPRO: --mode=CP --impl=ref:any --conv ic4ih8oc4
perf,cpu,ref:any,,--mode=CP --conv ic4ih8oc4,0.5,1.5,2,250,2.5,200
2:SKIPPED (Data type not supported) (0 ms) __REPRO: --mode=P --conv --dt=bf16 ic4ih8oc4
perf,cpu,,,--mode=P --conv --dt=bf16 ic4ih8oc4,0.5,0,0,0,0,0
===========================================================
= Failed cases summary (--summary=no-failures to disable) =
===========================================================
1:FAILED (errors:1 total:64) (9 ms) __REPRO: --mode=CP --impl=ref:any --conv ic4ih8oc4
============================
tests:3 passed:1 skipped:1 mistrusted:0 unimplemented:0 invalid_arguments:0 failed:1 listed:0
total perf: min(ms):4 avg(ms):5
"""
TEMPLATE = "perf,%engine%,%impl%,%name%,%prb%,%Gops%,%+ctime%,%-time%,%-Gflops%,%0time%,%0Gflops%\n"
BENCHDNN_HEADERS = [
    f"Output template: {TEMPLATE}",
    f"Template entries: {TEMPLATE}"
    "perf,engine,impl,name,prb,Gops,max_ctime,min_time,min_Gflops,avg_time,avg_Gflops\n",
]


def rocsolver(command, size, time):
    rule = "=" * 44
    return (
        f"{command}\nrocSOLVER version 3.1 (with rocBLAS 4.0)\n\n{rule}\nArguments:\n{rule}\n"
        f"m               lda            \n{size}              {size}   \n\n{rule}\nResults:\n{rule}\n"
        f"cpu_time_us     gpu_time_us    \n4100            {time}\n\n"
    )


def mlu_case(path, time, status="      OK", average=""):
    return (
        f"[{average}MLU Hardware Time      ]: {time} (us)\n[{average}MLU Interface Time     ]: 3 (us)\n"
        f"[{average}MLU IO Efficiency      ]: 0.5\n[{average}MLU Workspace Size     ]: -1 (Bytes)\n"
        f"[MLU Hardware Time by layer]: 99 (us)\n[GPU Hardware Time      ]: -1 (us)\n"
        f"[Diffs]:\nDIFF1: 0.0e+00\n[^{status} ] {path}\n"
    )


MLU_LOG = (
    "[==========] Running 2 tests\n[ RUN      ] abs/TestSuite.mluOp/0\n"
    + mlu_case("/ci/7/zoo/abs/cases/0.pb", 12)
    + mlu_case("/ci/7/zoo/abs/cases/1.pb", 14.5, average="Average ")
    + "\x1b[0;32m[ RUN      ] \x1b[mdiv/TestSuite.mluOp/0\nmlu_op_gtest.cpp:9: Failure\n"
    + mlu_case("/ci/7/zoo/div/cases/0.pb", 9, "  FAILED")
)


@pytest.mark.parametrize("above", ["", "  Problem ID: 1\n   Runtime: 0.25  ms\n" * 2000 + "CSV Results:\n\n"])
def test_cutlass(above):
    assert outcomes(above + CUTLASS) == {
        "tile/Provider=CUTLASS/m=64/A=f16:row": 250,
        "tile/Provider=CUTLASS/m=128/A=f16:row": "incorrect",
        "tile/Provider=cuBLAS/m=64/A=f16:row": 1125,
        "tile/Provider=CUTLASS/m=8/A=f16:row": "skip not_supported",
        "tile/Provider=CUTLASS/m=9/A=f16:row": "misaligned operand",
    }
    assert run_of(CUTLASS).measurements[0].metrics == {"bytes_per_second": 2**31, "flops_per_second": 30e9}


@pytest.mark.parametrize("header", BENCHDNN_HEADERS)
def test_benchdnn(header):
    assert outcomes((header + BENCHDNN_ROWS) * 2) == {
        '--conv ic3ih8oc4n"net:c1"': 2500,
        "--conv ic4ih8oc4": "FAILED",
        "--conv --dt=bf16 ic4ih8oc4": "skip SKIPPED",
    }


def test_benchdnn_with_a_template_of_ones_own():
    assert outcomes("Output template: %prb%,%-time%,%-Gflops%\n--ip ic8oc4,0.5,9\n") == {"--ip ic8oc4": 500}


def test_rocsolver_is_named_by_the_command_that_a_script_echoed():
    text = rocsolver("+ ./rocsolver-bench -f getrf -r d -m 30 -i 9", 30, 95)
    text += rocsolver("+ ./rocsolver-bench --function potrf -m 30", 30, 70)
    assert outcomes(text) == {"getrf/precision=d/m=30/lda=30": 95, "potrf/m=30/lda=30": 70}
    assert outcomes("+ rocsolver-bench -f getrf -m 30 --perf 1\n95\n") == {"-f getrf -m 30 --perf 1": 95}


def test_rocsolver_runs_that_nothing_tells_apart_are_not_pooled():
    side = Side("a", (run_of(rocsolver("", 30, 95) + rocsolver("", 30, 300) + rocsolver("", 40, 9)),))
    cases = compare(side, side, 0.02).cases
    assert [(case.name, case.ratio) for case in cases] == [("m=30/lda=30", None), ("m=40/lda=40", 1)]


def test_the_log_of_mlu_ops_names_cases_as_its_report_does():
    assert outcomes(MLU_LOG) == {"abs/cases/0.pb": 12, "abs/cases/1.pb": 14.5, "div/cases/0.pb": "FAILED"}
    assert run_of(MLU_LOG).measurements[0].metrics == {"io_efficiency": 0.5}


@pytest.mark.parametrize(
    "text", [CUTLASS, BENCHDNN_HEADERS[0] + BENCHDNN_ROWS, rocsolver("", 30, 95), MLU_LOG], ids=range(4)
)
def test_a_file_saved_on_windows_reads_alike(text):
    assert outcomes("\ufeff" + text.replace("\n", " \r\n")) == outcomes(text)


def workbook(*sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def test_the_workbook_of_mlu_ops():
    titles = "operator mlu_hardware_time gpu_hardware_time mlu_io_efficiency file_path mlu_hardware_time_sum"
    cases = [
        [*titles.split(), "input", "mlu_platform", "status"],
        ["abs", 1.125, 7, 0.01, "/ci/7/zoo/abs/cases/0.pb", 22.5, "{'dims': [1,\n2]}", "MLU370", "poor"],
    ]
    content = workbook(cases, [["operator", "time_us"], ["abs", 22.5]])
    assert outcomes(content) == {"abs/cases/0.pb": 1.125}
    assert (run_of(content).hardware, run_of(content).measurements[0].metrics) == (
        "MLU370",
        {"io_efficiency": 0.01},
    )


def test_a_workbook_reads_as_its_csv_does():
    assert outcomes(workbook([["Results"], [], ["name", "n", "Time (ms)"], ["k", 8, 0.5]])) == {"k/n=8": 500}


def test_a_workbook_that_is_damaged_or_unpacks_to_too_much_is_refused(monkeypatch):
    content, other = workbook([["name", "us"], ["k", 1]]), io.BytesIO()
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr("results.csv", "name,us\nk,1")
    for damaged in (content[:-200], other.getvalue()):
        with pytest.raises(ApidocError, match="out is not an Excel workbook"):
            run_of(damaged)
    monkeypatch.setattr("apidoc.limits.RESULT_BYTES", 1000)
    with pytest.raises(ApidocError, match="unpacked"):
        run_of(content)


class TestOwnLayout:
    def test_a_pattern_and_a_unit_describe_a_log(self):
        log = "starting\nk_add n=8 took 0.5 [ok]\nk_mul n=8 took 0.7 [wrong]\n"
        pattern = r"^(?P<name>\w+) n=(?P<n>\d+) took (?P<time>\S+) \[(?P<status>\w+)"
        assert outcomes(log, pattern=pattern, time_unit="ms") == {"k_add/n=8": 500, "k_mul/n=8": "wrong"}
        assert outcomes("name,us\nk,5", pattern=pattern) == {"k": 5}

    def test_a_match_with_no_time_heads_those_after_it(self):
        log = "# k_add\ntype f16\n3 us\ntype f32\n4 us\n# k_mul\n5 us\n"
        pattern = r"^# (?P<name>\w+)|^type (?P<type>\w+)|^(?P<time>\d+ us)"
        assert outcomes(log, pattern=pattern) == {"k_add/type=f16": 3, "k_add/type=f32": 4, "k_mul": 5}

    def test_columns_are_renamed_and_ignored(self):
        layout = {"columns": {"what": "name", "t": "time", "check": "status"}, "ignore_columns": ("seed*",)}
        table = "what,seed_a,t,check\nk,7,2,ok\nj,8,2,bad"
        assert outcomes(table, time_unit="us", **layout) == {"k": 2, "j": "bad"}

    def test_a_unit_in_the_file_wins(self):
        assert outcomes("name,time_ms\nk,2", time_unit="us") == {"k": 2000}

    def test_a_pattern_that_backtracks_is_stopped(self, monkeypatch):
        monkeypatch.setattr(layouts, "_SEARCH_SECONDS", 0.05)
        with pytest.raises(ApidocError, match="backtracks"):
            run_of("a" * 60 + "!", pattern=r"^(?P<time>(a|aa)+)$")

    @pytest.mark.parametrize("layout", [{"pattern": "("}, {"failure": "FAILED"}])
    def test_a_wrong_pattern_is_refused_with_the_settings(self, layout):
        with pytest.raises(ValueError, match=r"regular expression|group"):
            BenchSettings(table=TableLayout(**layout))


def catch2(*tests, root="Catch2TestRun"):
    cases = "".join(f'<TestCase name="{name}">{body}</TestCase>' for name, body in tests)
    return f"<{root}><Group>{cases}</Group></{root}>"


def measured(name, mean=2000):
    figures = f'<mean value="{mean}"/><standardDeviation value="{mean / 50}"/>'
    return f'<BenchmarkResults name="{name}" samples="100" iterations="7">{figures}</BenchmarkResults>'


@pytest.mark.parametrize("root", ["Catch", "Catch2TestRun"])
def test_catch2(root):
    wrong = f'<Section name="f16">{measured("b")}<Expression success="false"/></Section>'
    report = catch2(
        ("add", f'{wrong}<Section name="f32">{measured("b")}</Section>'),
        ("mul", '<BenchmarkResults name="b"><failed message="no device"/></BenchmarkResults><Exception/>'),
        root=root,
    )
    failed, timed, thrown = run_of(report).measurements
    assert (failed.name, failed.failure, thrown.failure) == ("add/f16/b", "the test failed", "no device")
    assert timed.name == "add/f32/b"
    assert (timed.summary.mean, timed.summary.cv, timed.summary.count) == approx((2e-6, 0.02, 100))


def test_catch2_benchmarks_of_one_name_are_not_pooled():
    side = Side("a", (run_of(catch2(("add", measured("b") + measured("b", 2200)))),))
    assert [case.verdict for case in compare(side, side, 0.02).cases] == ["not-comparable"]


def test_catch2s_console_output_names_the_reporter_to_use():
    with pytest.raises(ApidocError, match="--reporter xml"):
        run_of("benchmark name      samples       iterations    est run time\nb  10  2  3 us\n")
