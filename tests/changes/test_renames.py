"""What is named as the replacement of a removed symbol."""

import pytest

DOC = "/** Multiplies two matrices. */ "


@pytest.mark.parametrize(
    ("old", "new", "replacement"),
    [
        ("int k_run(int a);", "int k_run_v2(long a);", "k_run_v2"),
        ("int k_run_v2(int a);", "int k_run_v3(long a);", "k_run_v3"),
        ("int kGetBakcwardSize(int a);", "int kGetBackwardSize(int a);", "kGetBackwardSize"),
        ("int k_runfast(int a);", "int k_run_fast(int a);", "k_run_fast"),
        ("int k_conv_forward(int a, int b);", "int k_conv_backward(int a, int b);", None),
        ("int k_sgemm(int a);", "int k_dgemm(int a);", None),
        ("int k_abs(int a);", "int k_log(int a);", None),
        ("int kRun(int a);", "int kRunV2(long a);", "kRunV2"),
        ("int k_parse_ipv4(int a);", "int k_parse_ipv6(int a);", None),
        ("int k_tensor_add(int a, int b);", "int k_tensor_mul(int a, int b);", None),
        ("int k_tan(int a, int b);", "int k_tanh(int a, int b);", None),
        ("int k_add(int a, int b);", "int k_addmm(int a, int b);", None),
        ("int k_lower(int a);", "int k_power(int a);", None),
        ("int k_float16(int a);", "int k_float64(int a);", None),
        ("int k_get_desc(int a, int b);", "int k_get_descriptor(int a, int b);", "k_get_descriptor"),
        ("int k_get_len(int a, int b);", "int k_get_length(int a, int b);", "k_get_length"),
        ("int k_size(int a, int b);", "int k_work_size(int a, int b);", None),
        ("int k_get_size(int a, int b);", "int k_get_max_work_size(int a, int b);", None),
        ("typedef int k_colour;", "typedef int k_color;", "k_color"),
        ("typedef int k_colour;", "typedef long k_color;", None),
        (DOC + "int k_get_gemm(int a);", DOC + "int k_matmul(int a);", "k_matmul"),
        ("int k_get_desc(int a);", "int k_get_descriptor(int a);", None),
        ("int k_get_size(int a, int b);", "int k_get_work_size(int a, int b);", "k_get_work_size"),
        ("int k_get_size(int a, int b);", "int k_get_work_size(int a, int c);", None),
        ("int k_tensor_create(int a);", "int k_create_tensor(int a);", "k_create_tensor"),
        ("int k_tensor_create(int a);", "int k_create_tensor(long a);", None),
        ("int k_half_to_float(int a);", "int k_float_to_half(int a);", None),
        (DOC + "int k_gemm(int a);", DOC + "int k_matmul(int a);", "k_matmul"),
        (DOC + "int k_get_gemm(int a);", DOC + "int k_set_gemm(int a);", None),
        ("/** Runs. */ int k_gemm(int a);", "/** Runs. */ int k_matmul(int a);", None),
        ("int k_start(int a);", "/** Formerly k_start(). */ int k_run(long a);", "k_run"),
        ("int k_start(int a);", "/** Unlike k_start(). */ int k_run(long a);", None),
        ("enum k { K_OP_NONE, K_OP_COPY };", "enum k { K_OP_NONE, K_OP_ONEARG };", None),
        ("enum k { K_OP_NONE, K_OP_REDUSE };", "enum k { K_OP_NONE, K_OP_REDUCE };", "K_OP_REDUCE"),
    ],
)
def test_a_rename_is_a_removal_with_a_replacement(changes, old, new, replacement):
    removed, added = changes(old, new)
    assert (removed.change, removed.replacement, added.change) == ("removed", replacement, "added")


def test_a_new_symbol_that_two_removed_ones_resemble_replaces_neither(changes):
    found = changes(f"{DOC}int k_a(int n);\n{DOC}int k_b(int n);", f"{DOC}int k_c(int n);")
    assert [change.replacement for change in found] == [None, None, None]


def test_a_deprecated_function_is_replaced_by_its_latest_version_in_use(changes):
    gone = "__attribute__((deprecated)) "
    later = f"int k_f_v2(long); int k_f_v3(char); {gone}int k_f_v4(short);"
    (change,) = changes(f"int k_f(int); {later}", f"{gone}int k_f(int); {later}")
    assert (change.change, change.replacement) == ("deprecated", "k_f_v3")


def test_a_deprecated_function_does_not_replace_itself(changes):
    (change,) = changes("int k_f_v2(int);", "__attribute__((deprecated)) int k_f_v2(int);")
    assert change.replacement is None
