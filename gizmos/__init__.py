"""Gizmos, and everything else that is drawn in the viewport."""
