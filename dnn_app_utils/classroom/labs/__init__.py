"""Labs: controls above one figure, which is redrawn whenever a control changes."""
