"""This package follows meson.build files, which Meson's own parser reads, without any effect."""
