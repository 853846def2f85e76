"""What stands behind the names that `rulecard` exports, and the JSON Schemas."""
