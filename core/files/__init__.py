"""Reading and writing bytes safely, and changing several files as one step."""
