"""From a tree to an Api. Alone imports clang, and only inside the worker process."""
