"""An analysis to copy: how many scores lie in a range in which nobody would act on them."""

OUTCOMES = ("binary",)
