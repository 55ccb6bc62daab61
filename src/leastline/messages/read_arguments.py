"""What is said about the arguments of `read`."""

from leastline.messages import Message

NOT_A_PATH = Message(
    'read takes one or more paths, patterns or "-", not {found}.',
    'read には {found} ではなく、パス、パターン、"-" のいずれかを 1 つ以上渡してください。',
)
PIPE_USED_UP = Message(
    "{file} is a pipe that has been read and was not kept. Give keep_pipe=True, or save it first.",
    "{file} はすでに読み終えたパイプで、内容を残していません。"
    "keep_pipe=True を指定するか、先にファイルへ保存してください。",
)
NOT_FITTED_YET = Message(
    "read_x reads a value as the cells of x were read, so fit these files first.",
    "read_x は x の列と同じ読み方で値を読みます。先にこのファイルであてはめてください。",
)
NOT_A_NAME = Message(
    "With data from read, {argument} must be a column's name or position, not {found}.",
    "read のデータでは、{argument} に {found} ではなく列の名前か番号を指定してください。",
)
BAD_FIRST_YEAR = Message(
    "--first-year is {value}, but must be a year from 1000 to 9900.",
    "--first-year に {value} は指定できません。1000 から 9900 までの年にしてください。",
)
BAD_SEPARATOR = Message(
    '--separator is {value}, but must be one character, "tab" or "space".',
    '--separator に {value} は指定できません。1 文字か、"tab"、"space" を指定してください。',
)
BAD_ENCODING = Message(
    "--encoding is {value}, which is not a known text encoding. Try utf-8, cp932 or cp1252.",
    "--encoding の {value} は不明な文字コードです。utf-8、cp932、cp1252 などを指定してください。",
)
BAD_DATE_FORMAT = Message(
    '--date-format is {value}, but must be "serial" or have strftime codes, as "%d/%m/%Y" has.',
    '--date-format に {value} は指定できません。"%Y/%m/%d" のような strftime 形式か、'
    '"serial" を指定してください。',
)
