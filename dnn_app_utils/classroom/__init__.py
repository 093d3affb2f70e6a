"""What students see and touch: plots, labs and exercises. Only this part draws anything."""
