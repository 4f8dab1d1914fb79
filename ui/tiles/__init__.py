"""The Tiles panel, and the options and pictures that it shares with the Tile tool."""
