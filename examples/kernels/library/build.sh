#!/bin/sh
# Builds the shared library, its tests and its benchmarks into build/.
set -eu
compile() { ${CC:-cc} -std=c11 -O3 -Wall -Wextra -Iinclude "$@" -lm; }

mkdir -p build
compile -shared -fPIC -fvisibility=hidden src/*.c -o build/libkernels.so
compile tests/test_kernels.c src/*.c -o build/test_kernels
compile bench/bench.c src/*.c -o build/bench
