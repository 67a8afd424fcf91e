#!/bin/sh
# Builds the shared library, its tests and its benchmarks into build/.
set -eu

# Unaligned, a small loop can take twice as long merely because other code moved it.
compile() { ${CC:-cc} -std=c11 -O3 -falign-functions=64 -falign-loops=64 -Wall -Wextra -Iinclude "$@" -lm; }

mkdir -p build
compile -shared -fPIC -fvisibility=hidden src/*.c -o build/libkernels.so
compile tests/test_kernels.c src/*.c -o build/test_kernels
compile bench/bench.c src/*.c -o build/bench
