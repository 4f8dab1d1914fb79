"""Reading and writing bytes safely, changing several files as one step, and what model and image files hold."""
