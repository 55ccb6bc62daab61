"""The app's Python, which runs in a Web Worker with NumPy alone. Start reading at `replies.py`."""
