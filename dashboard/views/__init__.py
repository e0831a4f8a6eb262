"""A package for each page: widgets and their arrangement, and no mathematics."""
