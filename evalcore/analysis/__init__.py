"""From the plan and the canonical tables to result records."""
