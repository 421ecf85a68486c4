"""What a study has been through: freezes, runs, seals and the results that it builds on."""
