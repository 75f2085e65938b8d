"""One kind of distribution to a file, on the interface in `distribution.py`."""
