"""This package reads benchmark results, judges which cases got faster or slower, and reports that."""
