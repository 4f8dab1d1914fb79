"""The toolbar's tools. A tool's keys work only while it is in hand."""
