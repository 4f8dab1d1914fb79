"""The maths of picking, dragging and drawing in the viewport."""
