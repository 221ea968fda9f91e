"""Reads the files that `reverie import` accepts."""
