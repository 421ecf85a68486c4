"""From result records to tables, figures, HTML and PDF. No statistic is computed here."""
