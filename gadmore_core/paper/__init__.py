"""GAD-MoRE as its paper gives it: alignment, geometry, the model, its training and one study."""
