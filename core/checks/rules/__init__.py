"""The rules, by subject. Each `Rule` of each module here is found by itself, and runs wherever levels are checked."""
