"""Rates, cycles, work and numerical error, and what harnesses print around their results."""

import json
import math

import pytest
from pytest import approx

from apidoc.bench.compare import compare
from apidoc.bench.model import Side
from apidoc.bench.readers import UnknownFormat, read_run
from apidoc.config.bench import BenchSettings, TableLayout

NOISE = (0.991, 0.996, 1.0003, 1.004, 1.009, 1.002)


def run_of(text, **settings):
    return read_run(text.encode(), "out", BenchSettings(**settings))


def names(text):
    return [measurement.name for measurement in run_of(text).measurements]


def compared(old, new, **settings):
    """Each side is a function from the noise of a run to its output."""
    sides = (Side("a", tuple(run_of(side(noise), **settings) for noise in NOISE)) for side in (old, new))
    return compare(*sides, 0.02).cases


def table(titles, *values):
    return lambda noise: f"name,{titles}\nk," + ",".join(f"{value * noise:.6g}" for value in values)


def report(*rows):
    return json.dumps({"benchmarks": [{"name": "k", "time_unit": "ns", **row} for row in rows]})


def google(real, cpu, work, counter="bytes_per_second", **others):
    return lambda noise: report(
        {"real_time": real * noise, "cpu_time": cpu * noise, counter: work / (cpu * noise * 1e-9), **others}
    )


@pytest.mark.parametrize(
    ("title", "quantity", "old", "verdict"),
    [
        ("MB/s", "bytes_per_second", 600e6, "faster"),
        ("TFLOP/s", "flops_per_second", 600e12, "faster"),
        ("items_per_second", "items_per_second", 600, "faster"),
        ("cycles", "cycles", 600, "slower"),
        ("cycles/byte", "cycles", 600, "slower"),
    ],
)
def test_a_rate_or_cycles_stand_in_for_the_time(title, quantity, old, verdict):
    (case,) = compared(table(title, 600), table(title, 1200))
    assert (case.quantity, case.verdict, case.old) == (quantity, verdict, approx(old, rel=0.01))
    assert case.ratio == approx(0.5 if verdict == "faster" else 2, rel=0.01)


def test_a_time_comes_first_unless_one_side_lacks_it():
    both = table("time_us,GB/s", 5, 20)
    assert compared(both, both)[0].quantity == "time"
    assert compared(both, both, table=TableLayout(time_column="GB/s"))[0].quantity == "bytes_per_second"
    (case,) = compared(table("MB/s", 10_000), both)
    assert (case.quantity, case.verdict) == ("bytes_per_second", "faster")
    assert compared(table("cycles", 5), both)[0].failure == "quantity"
    assert compared(table("cycles", 5), table("cycles/byte", 5))[0].failure == "quantity"
    assert names("peak,GB/s\ndram,900\n\nname,time_us\nk,5\n") == ["k"]


def test_one_step_of_a_rounded_rate_is_no_change():
    (case,) = compared(lambda _: "name,MB/s\nk,12", lambda noise: f"name,MB/s\nk,{12 + (noise > 0.992)}")
    assert case.verdict == "no-clear-change"


@pytest.mark.parametrize("counter", ["bytes_per_second", "bytes", "pairs"])
def test_other_work_is_no_change_in_speed(counter):
    old = google(260, 260, 6144, counter)
    assert compared(old, google(520, 520, 12288, counter))[0].failure == "work"
    assert compared(old, google(273, 273, 6451, counter))[0].failure == "work"
    assert compared(old, google(520, 520, 6144, counter))[0].verdict == "slower"
    waits_for_a_lock = google(520, 260, 6144, counter)
    assert compared(old, waits_for_a_lock)[0].verdict == "slower"


def test_the_work_in_a_table_is_its_time_by_its_rate():
    old = table("time_us,GB/s", 5, 20)
    assert compared(old, table("time_us,GB/s", 10, 20))[0].failure == "work"
    assert compared(old, table("time_us,GB/s", 10, 10))[0].verdict == "slower"
    assert compared(*(lambda _, t=t: f"name,time_ms,MB/s\nk,{t}" for t in ("1,520", "2,490")))[0].ratio == 2


@pytest.mark.parametrize(
    ("old", "new", "grew"),
    [(1e-7, 3e-3, True), (1e-7, 1.5e-7, False), (1e-3, 1e-7, False), (0, 0, False), (0, math.nan, True)],
)
def test_an_error_that_doubles_is_less_accurate(old, new, grew):
    for side in (lambda error: google(9, 9, 8, error=error), lambda error: table("us,error", 9, error)):
        (case,) = compared(side(old), side(new), accuracy=("err*",))
        assert (case.name, bool(case.less_accurate)) == ("k", grew)
        assert case.old_errors == {"error": approx(old, rel=0.01)}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "banner", ["Features:\r\n- AVX2: true\r\n\r\n", "[info] start\n{x}\n", "<k> 1.0\n", "99%\r"]
)
def test_a_banner_before_json_is_passed_over(banner, indent):
    assert names(banner + json.dumps(json.loads(report({"real_time": 5})), indent=indent) + "\n") == ["k"]


@pytest.mark.parametrize(
    "line", ['68633af0\t"data"\t{} ms\t636 MB/s', "crc,{} MB/s", "crc; took {}ms", "crc|{} cycles"]
)
def test_a_log_with_no_header_is_refused_with_its_first_lines(line):
    with pytest.raises(UnknownFormat, match=r"(?s)It begins:.*18.*31"):
        run_of("\n".join(map(line.format, (18, 31, 7))))


def test_families_with_one_name_are_separate_cases():
    rows = [{"family_index": family, "real_time": 5} for family in (7, 3, 7)]
    assert names(report(*rows)) == ["k/2 of 2", "k/1 of 2"]


def test_a_device_is_named_by_its_model_and_only_where_there_are_several():
    def nvbench(*models):
        devices = [{"id": 4 + at, "name": model} for at, model in enumerate(models)]
        states = [{"device": device["id"], "is_skipped": True} for device in devices]
        return json.dumps({"devices": devices, "benchmarks": [{"name": "k", "states": states}]})

    assert names(nvbench("X", "X")) == names("name,device,time_us\nk,4,5") == ["k"]
    assert names(nvbench("X", "Y")) == ["k/Device=X", "k/Device=Y"]
    assert names("name,device,time_us\nk,gpu,5") == ["k/device=gpu"]


@pytest.mark.parametrize(
    ("macro", "fails"), [("CHECKED_IF", False), ("CHECK_NOFAIL", False), ("CHECK", True)]
)
def test_only_an_assertion_that_fails_its_test_voids_a_catch2_benchmark(macro, fails):
    text = (
        f'<Catch2TestRun><TestCase name="k"><Expression success="false" type="{macro}"/>'
        '<BenchmarkResults name="n"><mean value="9"/></BenchmarkResults></TestCase></Catch2TestRun>'
    )
    assert bool(run_of(text).measurements[0].failure) == fails


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "Output template: perf,%engine%,%name%,%dir%,%attr%,%DESC%,%Gops%,%Gfreq%,%-time%,%0time%\n"
            'perf,cpu,"a:b",FWD_B,,112,1000,1,0.4,0,0.4,0.5\n',
            "112,1000,1/dir=FWD_B",
        ),
        (
            "Template entries: perf,%impl%,%dir%,%bia_dt%,%attr%,%desc%,%+ctime%,%-time%,%0time%\n"
            "perf,impl,dir,bia_dt,attr,desc,max_ctime,min_time,avg_time\n"
            'perf,jit,FWD_B,f32,,ic8n"a:b",0.9,0.4,0.5\n...\n',
            'ic8n"a:b"/dir=FWD_B/bia_dt=f32',
        ),
        (
            "Template entries: %prb%,%-time%,%-Gflops%\nprb,min_time,min_Gflops\n"
            "--mode=P --engine=gpu:1 --ip ic8,0.5,349.5\n",
            "--engine=gpu --ip ic8",
        ),
    ],
)
def test_the_forms_of_benchdnn(text, name):
    (measurement,) = run_of(text).measurements
    assert (measurement.name, list(measurement.samples)) == (name, [approx(5e-4)])


def test_the_benchmark_of_libdeflate_needs_no_settings():
    text = "".join(
        f"Benchmarking DEFLATE compression:\n\tCompression level: {level}\n\tChunk size: 1048576\n"
        f"\tCompression engine: {engine}\n\tDecompression engine: libdeflate\n"
        'Processing "data"...\n\tCompressed 100 => 50 bytes (50.000%)\n'
        "\tCompression time: 12 ms (85 MB/s)\n\tDecompression time: 0 ms (1250 MB/s)\n"
        for level, engine in ((1, "libz"), (6, "libdeflate"))
    )
    text += "\n" * 100_000 + "Done."
    assert {case.name: case.new for case in compared(lambda _: text, lambda _: text)} == {
        "DEFLATE/Compression/level=1/compressor=libz/file=data": approx(85e6),
        "DEFLATE/Decompression/level=1/compressor=libz/file=data": approx(1250e6),
        "DEFLATE/Compression/level=6/file=data": approx(85e6),
        "DEFLATE/Decompression/level=6/file=data": approx(1250e6),
    }
