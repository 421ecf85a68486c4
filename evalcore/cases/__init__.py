"""From columns to the canonical tables of cases and scores."""
