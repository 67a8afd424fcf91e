"""This package holds the frozen values that flow from headers to reports, and no logic."""
