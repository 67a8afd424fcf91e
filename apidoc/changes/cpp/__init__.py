"""This package compares C++ APIs. It is not loaded for a C library."""
