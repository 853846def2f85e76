"""Rulecard: tabletop rules as one text that is checked, runs and prints."""
