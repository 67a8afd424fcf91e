"""This package follows Makefiles, and the Automake and Autoconf files from which they are made."""
