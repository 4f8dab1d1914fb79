"""The prop brush: what it holds, how that sits on a surface, and its strokes."""
