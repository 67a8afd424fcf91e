"""This package reads C++ headers. None of it but `detection` is loaded for a C library."""
