"""One module for each way to explain findings. ../stage.py lists them."""
