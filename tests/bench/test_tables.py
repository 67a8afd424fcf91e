"""Tables as programs print them and as spreadsheets save them."""

import pytest
from pytest import approx

from apidoc.bench.compare import compare
from apidoc.bench.model import Side
from apidoc.bench.readers import read_run
from apidoc.config.bench import BenchSettings, TableLayout
from apidoc.errors import ApidocError


def run_of(text, **layout):
    return read_run(text.encode(), "t.csv", BenchSettings(table=TableLayout(**layout)))


def microseconds(text, **layout):
    cases = run_of(text, **layout).measurements
    return {case.name: [round(time * 1e6, 6) for time in case.samples] for case in cases}


@pytest.mark.parametrize(
    "text",
    [
        "name,time_us\nk,1250.5\nk,99\n",
        "\ufeffname,time_us\r\nk,1250.5\r\nk,99",
        "name,time_us\rk,1250.5\rk,99\r",
        "NAME;Time (µs)\nk;1250,5\nk;99\n",
        "sep=;\nName;Time [us];;\nk;1.250,5;;\n;;;\nk;99;;\n",
        "name\ttimeUs\nk\t1\u202f250,5\nk\t99\n",
        'name,time_us\n"k","1,250.5"\n"k","99"\n',
        'name,time_us\nk,"1250,5"\nk,99\n',
        'name,"time\n(us)"\nk,1250.5\nk,99\n',
        "Kernel timings, in us\nResults (ms),,\n\n,name,time_us\n,k,1250.5\n\n,k,99\n",
        "time_us,name\n1250.5,k\n99,k\n",
        "# first try\nname, time_ms\nk,  1.2505\n# again\nname, time_ms\nk,  9.9E-2\nChecked by hand\n",
        "name,time,unit\nk,1.2505,ms\nk,99000,ns\n",
        "name,time\nk,1.2505 ms\nk,99µs\n",
        "| name | time (us) |\n|---|--:|\n| k | 1250.5 |\n| k | 99 |\n",
        "name   time_us\nk       1250.5\nk           99\n",
        "用例,耗时（微秒）\nk,1250.5\nk,99\n",
        "run,name,min_us,mean_us,stddev_us,date,cycles,score\n1,k,1,1250.5,3,May,7,.5\n2,k,1,99,3,May,8,.7\n",
        "name,time_us\nk,1250.5\nk,99\nTotal,1349.5\n",
        "```csv\nname,time_us\nk,1250.5\nk,99\n```\n",
    ],
)
def test_every_spelling_gives_the_same_samples(text):
    assert microseconds(text) == {"k": [1250.5, 99]}


@pytest.mark.parametrize("text", ["op,R,S,time_us\nk,3,1,5\nk,3,3,6\n", "op,time_us,R,S\nk,5,3,1\nk,6,3,3\n"])
def test_rows_that_differ_in_a_parameter_are_not_pooled(text):
    assert microseconds(text) == {"k/R=3/S=1": [5], "k/R=3/S=3": [6]}


def test_a_case_is_matched_after_a_spreadsheet_respelt_its_parameters():
    old = run_of("name,dtype,size,time_us\nk,f32,1024,5.5\n")
    new = run_of('Name,Size,DType,Time_us\nk,"1,024.0",f32,5.5\n')
    assert [case.ratio for case in compare(Side("a", (old,)), Side("b", (new,)), 0.02).cases] == [1]


def test_a_banner_and_a_header_before_every_row():
    run = run_of(
        "Device ID 0 :  gfx90a\nwith 68.7 GB memory, max. SCLK 1700 MHz, compute capability 9.0\n-----\n"
        "Time to start is 2896 milliseconds.\n"
        "function,N,alpha,lib-Gflops,lib-GB/s,us,CPU-Gflops,CPU-us\n"
        "axpy,20,(1: 0), 180.5, 1080, 22.75,1,900\n"
        "with 68.7 GB memory, max. SCLK 1700 MHz\n"
        "function,M,N,lib-Gflops,us\ngemm,8,8, 33.5, 130744\n"
    )
    axpy, gemm = run.measurements
    assert (axpy.name, axpy.samples) == ("axpy/N=20/alpha=(1: 0)", approx((22.75e-6,)))
    assert axpy.metrics == {"flops_per_second": 180.5e9, "bytes_per_second": 1080e9}
    assert (gemm.name, gemm.samples, gemm.line) == ("gemm/M=8/N=8", approx((0.130744,)), 9)
    assert run.hardware == "gfx90a"


def test_efficiency_workspace_and_hardware_are_kept():
    run = run_of(
        "name,time_us,IO efficiency (%),compute_efficiency,workspace_KiB,hardware\nk,1,80,25%,2,G1\n"
    )
    assert run.measurements[0].metrics == {
        "io_efficiency": 0.8,
        "compute_efficiency": 0.25,
        "workspace_bytes": 2048,
    }
    assert (run.measurements[0].name, run.hardware) == ("k", "G1")


@pytest.mark.parametrize(
    ("cells", "skipped"),
    [
        ("FAILED,", False),
        ("nan,", False),
        ("#DIV/0!,", False),
        ("0,ok", False),
        ("-1,ok", False),
        ("1.5,Failed", False),
        ("1.5,CUDA_ERROR_ILLEGAL_ADDRESS", False),
        ("1.5,,out of memory", False),
        ("1.5,,TRUE", False),
        ("1.5,skipped", True),
        ("n/a,", True),
        (",", True),
    ],
)
def test_failed_and_skipped_rows_are_no_timings(cells, skipped):
    good, case = run_of(f"name,time_us,status,error\nk,2,K_SUCCESS,1e-7\nmean,{cells}\n").measurements
    assert list(good.samples) == [2e-6]
    assert (case.name, case.samples, bool(case.failure), case.skipped) == ("mean", (), True, skipped)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("name,time\nk,5\n", "t.csv:2: the time 5 has no unit"),
        ("name,old_us,new_us\nk,5,6\n", "t.csv:1: the time could be in old_us or new_us"),
        ("name,time_us\nk,5\nk,5,25\n", "t.csv:3: this row has 3 cells"),
        ("name,time_us\nk,5\nk,about 5\n", "t.csv:3: 'about 5' is not a time"),
        ("name;time_us\nk;5,5\nk;5.5\n", "t.csv:3: '5.5' is not a time"),
        (
            'name,time_ns\nk,950\nk,"1,250"\n',
            "t.csv:3: the mark in 1,250 could set off decimals or thousands",
        ),
        ("name;time_ns\nk;950\nk;1.250\n", "t.csv:3: the mark in 1.250"),
        ("name,time_us\nk,5\n,6\n", "t.csv:3: this row names no case"),
        ("name,time_us\n" + "k" * 5000 + ",5\n", "t.csv:2: a case's name is past the limit"),
        pytest.param("name,time_us\nk,5" + "," * 10_000_001, "limit of 10,000,000 cells", id="cells"),
        ("name,time_us" + ",p" * 300 + "\nk,5\n", "t.csv:1: this header is past the limit"),
        ("run,time_us\n1,5\n", "t.csv:1: no column names the cases"),
        ('name,time_us\nk,5\n"' + "x" * 300_000, "stray quote"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_in_doubt_is_refused_with_its_line(text, problem):
    with pytest.raises(ApidocError, match=problem):
        run_of(text)


def test_three_decimals_are_read_by_the_delimiter_and_a_guess_is_reported():
    assert (
        microseconds("name,time_us\nk,100.250\n")
        == microseconds("name;time_us\nk;100,250\n")
        == {"k": [100.25]}
    )
    [guess] = run_of("name\ttime_us\nk\t100,250\n").diagnostics
    assert (guess.level, guess.line) == ("guess", 2)


def test_the_settings_settle_each_doubt():
    text = 'name,seed,old_us,new_us\nk,1,5,950\nk,2,5,"1,250"\n'
    layout = {"time_column": "new_us", "key_columns": ("name",), "decimal_mark": "."}
    assert microseconds(text, **layout) == {"k": [950, 1250]}


def test_a_leading_zero_shows_the_decimal_mark_also_before_an_exponent():
    assert microseconds("name\ttime_us\nk\t0,125e3\n") == {"k": [125]}


def test_zero_means_what_the_columns_title_says():
    assert microseconds("name,time_us,passed\nk,5,1\nj,5,0\n") == {"k": [5], "j": []}
    assert microseconds("name,time_us,exit_code\nk,5,0\nj,5,1\n") == {"k": [5], "j": []}


def sweep(column, times, repeats):
    rows = "".join(f"k,{value},{time}\n" * repeats for value, time in enumerate(times, 1))
    return f"op,{column},time_us\n{rows}"


@pytest.mark.parametrize("column", ["samples", "id", "Index"])
@pytest.mark.parametrize("times", [(1, 8, 20), (5, 5, 5)])
def test_a_counter_whose_values_repeat_is_a_parameter(column, times):
    text = sweep(column, times, 3)
    assert microseconds(text) == {f"k/{column}={n}": [time] * 3 for n, time in enumerate(times, 1)}
    assert "key_columns" in run_of(text).diagnostics[0].message
    assert list(microseconds(text, key_columns=("op",))) == ["k"]


@pytest.mark.parametrize(
    ("column", "times", "repeats", "is_doubted"),
    [
        ("samples", (1, 8, 20), 1, True),
        ("iterations", (1, 8, 20), 5, True),
        ("version", (1, 8), 5, True),
        ("run", (10, 11, 12), 5, False),
        ("id", (90, 10, 11, 10, 12), 1, False),
        ("id", (10, 11, 12), 2, False),
    ],
)
def test_times_that_are_far_apart_are_not_pooled(column, times, repeats, is_doubted):
    side = Side("a", (run_of(sweep(column, times, repeats)),))
    [case] = compare(side, side, 0.02).cases
    assert (case.name, case.verdict == "not-comparable") == ("k", is_doubted)


@pytest.mark.parametrize("rows", [999, 1000, 2500])
def test_a_long_table_keeps_each_row_and_its_line(rows):
    body = "".join(f"k{row % 7},{row + 1}  \n" for row in range(rows - 1))
    run = run_of(f"name,time_us\n{body}Total,1\n")
    assert [(case.name, case.line) for case in run.measurements] == [(f"k{n}", n + 2) for n in range(7)]
    assert [time * 1e6 for time in run.measurements[0].samples] == approx(list(range(1, rows, 7)))
    assert [(note.line, "sum of the others" in note.message) for note in run.diagnostics] == [
        (rows + 1, True)
    ]
