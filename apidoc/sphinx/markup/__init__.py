"""Text that others wrote, as nodes. Only a fixed set of markup is read; the rest stays text."""
