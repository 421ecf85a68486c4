"""Words by which a heading or a footer could claim a result without naming a verdict."""

CLAIM = (
    r"\b(meets?|passes|fails|satisf\w+|fulfil\w*|succe\w+|achiev\w+|exceed\w*|outperform\w*|"
    r"criteri\w+|conclu\w+|verdicts?|goals?|endpoints?|acceptable|compliant|validated|proven)\b"
)
