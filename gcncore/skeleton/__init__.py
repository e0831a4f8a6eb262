"""Moving skeletons: their files, their graphs and their pictures. The model is in `gcncore.nn.skeleton`."""
