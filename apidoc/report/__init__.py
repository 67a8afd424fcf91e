"""Results as terminal text, JSON, CI formats, and notes and pages through the templates."""
