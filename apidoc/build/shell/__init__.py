"""This package follows the shell text of recipes and configure scripts. It starts no program."""
