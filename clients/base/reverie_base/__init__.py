"""What the service, its clients and hooks share. Standard library only, so that hooks start quickly."""
