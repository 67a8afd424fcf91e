"""This package reads what CMake, Automake, Meson and Make files install and configure. It runs nothing."""
