"""What is said about the numbers, dates and keys in the cells of a file."""

from leastline.messages import Message

BAD_VALUE = Message("{cell} {fault}.", "{cell} は{fault}。")
NOT_A_NUMBER = Message("is not a number", "数値ではありません")
NOT_AN_X = Message(
    "is not a number (if the column holds dates, give their --date-format)",
    "数値ではありません（日付の列であれば --date-format で形式を指定します）",
)
OTHER_MARK = Message(
    'does not fit the decimal mark "{mark}" of its column (see --decimal)',
    'この列の小数点 "{mark}" と合いません（--decimal で指定できます）',
)
OUT_OF_RANGE = Message("is outside the range of float64", " float64 の範囲を超えています")
TOO_LONG = Message(
    "is longer than the limit of {limit:,} characters", "上限の {limit:,} 文字を超えています"
)
NOT_A_DATE = Message(
    "is not a date or time in the form of its column (see --date-format)",
    "この列の形式の日付・時刻ではありません（形式は --date-format で指定できます）",
)
KEY_CHANGES = Message(
    "{place}, column {column}: {cell} is unlike the numbers or dates in the rows before it.",
    "{place}、列 {column}: {cell} は、それまでの行の数値や日付と形式が異なります。",
)
IN_COLUMN = Message("{file}, column {column}: {problem}", "{file} の列 {column}: {problem}")
IN_OPTION = Message("{option}: {problem}", "{option}: {problem}")
NEEDS_OFFSET = Message(
    "the offset from UTC changes in this column. Give the time with its own, such as +09:00.",
    "この列は途中で UTC との時差が変わります。+09:00 のように時差を付けて指定してください。",
)
WHICH_MARK = Message(
    '{cell} can be read in two ways, since "{mark}" may mark decimals or thousands. '
    'Give the decimal mark: --decimal "." or --decimal ",".',
    '{cell} は "{mark}" が小数点とも桁区切りとも読めます。'
    '--decimal "." か --decimal "," で小数点を指定してください。',
)
WHICH_DATE = Message(
    "{cell} can be read in more than one way. Say which with {options}.",
    "{cell} には複数の読み方があります。{options} で指定してください。",
)
EITHER = Message("{first} or {second}", "{first} か {second}")
DATE_OR_NUMBER = Message(
    "{cell} may be a date or a plain number. "
    'Give --date-format {format} for dates, or --decimal "." for numbers.',
    "{cell} は日付とも数値とも読めます。"
    '日付なら --date-format {format}、数値なら --decimal "." を指定してください。',
)
MIDNIGHT = Message(
    "{place}: the time of day jumps, as it does at midnight. Give --midnight next-day if each "
    "step back starts a new day, or --midnight same-day to take the times as they are.",
    "{place}で時刻が大きく飛んでおり、日付をまたいでいる可能性があります。"
    "時刻が戻るたびに翌日とするなら --midnight next-day、"
    "そのまま読むなら --midnight same-day を指定してください。",
)
NOT_PLAIN = Message(
    "{file}, column {column} holds lists, records or bytes. Choose one of numbers, dates or text.",
    "{file} の列 {column} はリスト、構造体、またはバイト列です。"
    "数値、日付、文字列の列を選んでください。",
)
UNLIKE_FILES = Message(
    "Column {column} holds {found} in {file}, but {first} in the files before it.",
    "列 {column} は、{file} では{found}ですが、それより前のファイルでは{first}です。",
)
ZONED_TIMES = Message("times with a time zone", "タイムゾーン付きの時刻")
TEXT = Message("text", "文字列")
FINER_TIMES = Message(
    "{file} has times finer than the microseconds of the first file. Name it first.",
    "{file} の時刻は、最初のファイルのマイクロ秒より細かい単位です。"
    "このファイルを先頭に指定してください。",
)
FIRST_YEAR = Message(
    "{cell} and the like are read as the year in which they start.",
    "{cell} などは年度とみなし、始まりの年（西暦）として読みます。",
)
