"""`rulecard play`: the companion in a terminal."""
