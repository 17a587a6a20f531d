# Finds the local lights that touch each band of the view.
version: 1
compute: clusters.comp
