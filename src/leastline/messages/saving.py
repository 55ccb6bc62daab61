"""What is said about files that cannot be written."""

from leastline.messages import Message

CANNOT_WRITE = Message("Cannot write {path}: {reason}.", "{path} に書き込めません: {reason}")
