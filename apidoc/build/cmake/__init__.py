"""This package follows CMake's listfiles as a configure step would, without any effect."""
