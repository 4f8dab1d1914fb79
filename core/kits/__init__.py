"""Works out the tiles that a folder of models makes. Points are in Blender's axes and in metres."""
