"""Fits the weights that recall ships with. Reads the .fit files and no others."""
