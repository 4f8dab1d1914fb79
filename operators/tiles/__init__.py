"""The operators of the Tile tool and of the list of layers."""
