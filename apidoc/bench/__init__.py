"""Benchmark results: one reader per format, the statistics, and running a project's benchmarks."""
