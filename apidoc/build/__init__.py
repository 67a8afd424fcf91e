"""Reads what CMake, Automake, Meson and Make files install and configure, without running a build.

`reader` finds the projects. An interpreter for each build system follows their files for x86-64 Linux, and
tells a `Recorder` what each rule does and in which builds it is reached. The recorder traces the installed
headers to their sources, and returns a `Build`.

Meson's files go through Meson's parser. The other parsers are apidoc's own, because Make and m4 must be
expanded as they are parsed, and tree-sitter's CMake grammar is slower and refuses some real files.
"""
