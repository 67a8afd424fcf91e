"""Reads C++ headers. For a C library, only `detection` and `using_types` are loaded."""
