"""The sections that every report has, and building the whole. No statistic is computed here."""
