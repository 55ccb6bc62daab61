"""What is said about the numbers, dates and keys in the cells of a file."""

from leastline.messages import Message
from leastline.messages.files import AtCell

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
NOT_A_DURATION = Message(
    "is not a duration in hours, minutes and seconds, such as 72:00:00",
    "72:00:00 のような 時:分:秒 の形の時間の長さではありません",
)
KEY_CHANGES = AtCell(
    "{place}, column {column}: {cell} is unlike the numbers or dates in the rows before it.",
    "{place}、列 {column}: {cell} は、それまでの行の数値や日付と形式が異なります。",
)
IN_COLUMN = AtCell("{place}, column {column}: {problem}", "{place}、列 {column}: {problem}")
WITH_FORMAT = Message('--date-format "{format}"', '--date-format "{format}"')
AS_SERIAL = Message("--date-format serial", "--date-format serial")
IN_OPTION = Message("{option}: {problem}", "{option}: {problem}")
NEEDS_OFFSET = Message(
    "the offset from UTC changes in this column. Give the time with its own, such as +09:00.",
    "この列は途中で UTC との時差が変わります。+09:00 のように時差を付けて指定してください。",
)
OTHER_UNIT = Message(
    "differs in its unit, currency or percent sign from {example} in its column",
    "、同じ列の {example} と単位（通貨記号や % を含む）が異なります",
)
UNITS_BESIDE = Message(
    "{place}: {cell} is not in the unit of {example} above it. Convert the values to one unit.",
    "{place}: {cell} は、上の {example} と単位が異なります。値を同じ単位に換算してください。",
)
NO_UNIT = Message("none", "「なし」")
UNLIKE_UNITS = Message(
    "the unit is {own} here, but {other} in {file}. "
    "Convert the values to one unit, and write it alike in every file.",
    "単位は {own} ですが、{file} では {other} です。"
    "値を同じ単位に換算し、どのファイルでも同じ表記にしてください。",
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
DECIMAL_OPTION = Message('--decimal "{mark}"', '--decimal "{mark}"')
DATE_OR_NUMBER = Message(
    "{cell} may be a date or a plain number. Give {options} for dates, or {decimal} for numbers.",
    "{cell} は日付とも数値とも読めます。"
    "日付なら {options}、数値なら {decimal} を指定してください。",
)
DATE_WITHOUT_YEAR = Message(
    "{cell} may be a date without its year, a time of day or a plain number. Write dates in full, "
    'as in 2024-01-28. Give --date-format "%H%M" for times, or {decimal} for numbers.',
    "{cell} は年のない日付とも、時刻とも、数値とも読めます。日付なら 2024-01-28 のように年を付けて"
    '書き、時刻なら --date-format "%H%M"、数値なら {decimal} を指定してください。',
)
UNKNOWN_CODE = Message(
    "--date-format cannot read the code {code}. The codes are: {known}.",
    "--date-format では {code} を使えません。使えるコード: {known}",
)
PARTIAL_FORMAT = Message(
    "--date-format {format} does not fix a date or a time. A date needs its year, a day its "
    "month, and %I and %p each other; no field may come twice.",
    "--date-format {format} では日付や時刻が定まりません。日付には年が、日には月が必要です。"
    "%I と %p は組で使い、同じ項目は 1 回だけ書いてください。",
)
WHICH_ZONE = Message(
    "has a zone's short name, which does not fix its offset "
    "(give the zone that uses it, as in --timezone America/New_York)",
    "、タイムゾーンの略称だけでは時差が定まりません"
    "（--timezone Asia/Tokyo のように、その略称を使う地域を指定します）",
)
BAD_ZONE = Message(
    "--timezone {name} is not a time zone. Give a name such as Europe/Paris or UTC.",
    "--timezone {name} というタイムゾーンはありません。"
    "Asia/Tokyo や UTC のように指定してください。",
)
CLOCK_GOES_BACK = AtCell(
    "{place}, column {column}: {time} follows {before}, as if the clock went back an hour when "
    "summer time ended. Give the clock's zone, as in --timezone America/New_York, or "
    "--timezone UTC to take the times as they are.",
    "{place}、列 {column}: {before} の次が {time} で、夏時間の終了で時計が 1 時間戻ったようです。"
    "--timezone America/New_York のようにタイムゾーンを指定してください。"
    "時刻をそのまま読むなら --timezone UTC を指定します。",
)
SKIPPED_TIME = AtCell(
    "{place}, column {column}: there was no {time} in {zone}, as the clocks went forward. "
    "Correct it or, if this clock ignores summer time, give a fixed zone such as --timezone UTC.",
    "{place}、列 {column}: {time} は、{zone} では時計が進められたため存在しない時刻です。"
    "修正するか、夏時間のない時計であれば --timezone UTC など時差が一定のものを指定してください。",
)
REPEATED_TIME = AtCell(
    "{place}, column {column}: {time} came twice in {zone}, and the order of the rows does not "
    "show which is meant. Write the times with their offsets, such as -05:00, remove that hour's "
    "rows or, if this clock ignores summer time, give a fixed zone such as --timezone UTC.",
    "{place}、列 {column}: {time} は {zone} では 2 回あり、行の順序からはどちらか分かりません。"
    "時刻に -05:00 のような時差を付けるか、この 1 時間の行を除いてください。"
    "夏時間のない時計であれば --timezone UTC など時差が一定のものを指定します。",
)
WHICH_CENTURY = AtCell(
    "{place}, column {column}: the years have two digits, and reading this one as {time.year} "
    "after {before.year} breaks the order of the rows. Give the earliest that a year can be, as "
    "in --first-year 1900, or --first-year 1969 to keep this reading.",
    "{place}、列 {column}: 年が 2 桁で、{before.year} 年の次を {time.year} 年と読むと行の順序が"
    "崩れます。--first-year 1900 のように、ありうる最初の年を指定してください。"
    "このまま読むなら --first-year 1969 を指定します。",
)
FAR_YEAR = AtCell(
    "{place}, column {column}: the year has two digits, and may be {time.year} or a century "
    "before. Give the earliest that a year can be, as in --first-year 1900 or --first-year 2000.",
    "{place}、列 {column}: 年が 2 桁で、{time.year} 年ともその 100 年前とも読めます。"
    "--first-year 1900 や --first-year 2000 のように、ありうる最初の年を指定してください。",
)
NO_KEYS = Message(
    "{file}, column {column} has no values, so it cannot group or order the rows. "
    "Choose another column.",
    "{file} の列 {column} には値がなく、行のグループ分けや順序付けに使えません。"
    "別の列を選んでください。",
)
LIKE_KEYS = Message(
    "Column {column} holds {first} and {second}, which differ only in case or width. "
    "They are separate groups.",
    "列 {column} の {first} と {second} は、大文字・小文字または全角・半角だけが異なります。"
    "別のグループとして扱います。",
)
FILE_CHANGED = Message(
    "{file} changed while it was being read, so its rows may not be those that were fitted. "
    "Run the command again, on a copy if the file is still being written.",
    "{file} が読み込み中に変更されたため、当てはめに使った行と一致しない可能性があります。"
    "もう一度実行してください。書き込み中のファイルであれば、コピーを使ってください。",
)
MIDNIGHT = Message(
    "{place}: the time of day jumps, as it does at midnight. Give --midnight next-day if each "
    "step back starts a new day, or --midnight same-day to take the times as they are.",
    "{place}で時刻が大きく飛んでおり、日付をまたいでいる可能性があります。"
    "時刻が戻るたびに翌日とするなら --midnight next-day、"
    "そのまま読むなら --midnight same-day を指定してください。",
)
TWELVE_HOURS = Message(
    "{place}: the time starts over, as a 12-hour clock does at 1. Add AM and PM, or write 13 for "
    "1 in the afternoon. To take the times as they are, give --midnight same-day.",
    "{place}で時刻が 12 時間ほど戻っており、12 時間制の可能性があります。"
    "午前・午後を付けるか、24 時間制に直してください。"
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
