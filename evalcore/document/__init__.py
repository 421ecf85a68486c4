"""A report as sections, paragraphs, tables and figures, whatever its format."""
