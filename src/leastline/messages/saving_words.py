"""What is said about files that cannot be written."""

from leastline.messages import Message

CANNOT_WRITE = Message("Cannot write {path}: {reason}.", "{path} に書き込めません: {reason}")
STANDARD_OUTPUT = Message("standard output", "標準出力")
OTHER_FORMAT = Message(
    "{path} would hold {format}, which is not what its name says. End the name in {suffix}.",
    "{path} に書き込む内容は {format} で、拡張子と合いません。拡張子を {suffix} にしてください。",
)
OUTPUT_IS_INPUT = Message(
    "{path} is one of the inputs, and would be replaced. Name another file for the output.",
    "{path} は入力ファイルなので、上書きできません。出力には別のファイルを指定してください。",
)
