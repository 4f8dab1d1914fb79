"""The Play panel and the console."""
