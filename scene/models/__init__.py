"""Shows model files in the viewport: each is imported once, into a collection that entities instance."""
