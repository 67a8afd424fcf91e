"""Reads a tree's headers into an Api. Only this package imports clang, and only in the parser process.

1. `gather` follows the includes inside the tree, and makes a `Unit` of all the text that the parse may see.
   Its hash is the cache key.
2. `pool` sends it to a child process, where clang sees no disk. After a crash, `isolation` finds the header
   to blame and sets it aside. The answer comes back in `parts`, which two releases share.
3. `parser` parses the headers as C. C++ headers and C++-only regions get a second parse, with stand-ins for
   the standard library.
4. `declarations` makes symbols of C-style declarations, and `cpp` of the rest. Types and layouts come from
   clang. Spellings (`written`) and comments (`attachment`) come from the text, because clang loses both.
5. `public` picks the API from the symbols of both languages.
6. `twins` separately reads headers that declare the same names, such as k_cuda.h and k_hip.h.

With no build, some names are undefined, so a parse has errors. `recovery` runs the stages of `fixers` until
one changes clang's input, and parses again. Within a stage, `statements` cuts up the text, `triage` sorts the
errors by statement, `positions` infers what an unknown word is, and `guesses` records it. Errors in function
bodies are ignored.
"""
