"""Trees of files (a revision, the work tree, a folder), and release tags. Alone imports git."""
