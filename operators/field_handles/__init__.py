"""The drags and clicks of field handles."""
