"""Operators. Each gathers its context, makes a call or two into scene/ or core/, and reports."""
