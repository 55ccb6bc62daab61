"""What is said about files and the tables in them."""

from leastline.messages import Message

STANDARD_INPUT = Message("standard input", "標準入力")
SHEET = Message("{file}, sheet {sheet}", "{file} のシート {sheet}")
LINE = Message("{file}, line {line}", "{file} の {line} 行目")
ROW = Message("{file}, row {line}", "{file} の {line} 行目")
UNNAMED = Message("column {position}", "列 {position}")

# Opening a file.
NO_SUCH_FILE = Message("There is no file {file}.", "ファイル {file} がありません。")
IS_A_FOLDER = Message(
    "{file} is a folder. Name the files in it, or give a pattern such as *.csv.",
    "{file} はフォルダーです。中のファイルか、*.csv のようなパターンを指定してください。",
)
CANNOT_READ = Message("Cannot read {file}: {reason}", "{file} を読み込めません: {reason}")
DAMAGED = Message(
    "{file} is damaged, locked, or not {format}: {reason}",
    "{file} は壊れているか、保護されているか、{format}ではありません: {reason}",
)
A_WORKBOOK = Message("an xlsx, xls or ods workbook", "xlsx・xls・ods のブック")
A_TYPED_FILE = Message("a valid {name} file", "正しい {name} ファイル")
NOT_TEXT = Message(
    "{file} is not text, a workbook, Parquet or Arrow. If it is text, give its --encoding.",
    "{file} はテキスト、ブック、Parquet、Arrow のいずれでもありません。"
    "テキストであれば --encoding で文字コードを指定してください。",
)
WRONG_ENCODING = Message(
    "{file} cannot be read as {encoding}. Give its encoding with --encoding.",
    "{file} を {encoding} として読めません。--encoding で文字コードを指定してください。",
)
NOT_JSON_LINES = Message(
    "{place} is not one whole JSON object. JSON Lines has one object on each line.",
    "{place}が 1 つの JSON オブジェクトになっていません。"
    "JSON Lines では 1 行に 1 つのオブジェクトを書きます。",
)
NO_SUCH_SHEET = Message(
    "{file} has no sheet {sheet}. Its sheets are: {names}.",
    "{file} にシート {sheet} がありません。シートは次のとおりです: {names}",
)
OTHER_SHEETS = Message(
    "{problem} To read another sheet, give --sheet: {names}.",
    "{problem}（別のシートを読むには --sheet で指定します: {names}）",
)
NO_SHEETS = Message(
    "{file} is not a workbook, so it has no sheets. Leave --sheet out.",
    "{file} はブックではないため、シートがありません。--sheet を外してください。",
)

# Limits.
LINE_TOO_LONG = Message(
    "{file} has a line longer than the limit of {limit} MiB. Is it a table?",
    "{file} に上限の {limit} MiB を超える長さの行があります。表のファイルか確認してください。",
)
TOO_MANY_COLUMNS = Message(
    "{file} has more columns than the limit of {limit:,}. Each point must be a row.",
    "{file} の列数が上限の {limit:,} を超えています。1 行に 1 点ずつ並べてください。",
)
WORKBOOK_TOO_LARGE = Message(
    "{file} unpacks to more than the limit of {limit:,} MiB. Save the sheet as CSV.",
    "{file} は展開すると上限の {limit:,} MiB を超えます。シートを CSV で保存してください。",
)
SHEET_TOO_LARGE = Message(
    "{file} has a sheet that spans more than the limit of {limit:,} cells. "
    "Delete stray cells far from the table, or save the sheet as CSV.",
    "{file} に、範囲が上限の {limit:,} セルを超えるシートがあります。"
    "表から離れた不要なセルを削除するか、シートを CSV で保存してください。",
)

# Finding the table and its columns.
EMPTY = Message("{file} is empty.", "{file} は空です。")
NO_DATA = Message("{file} has no rows of data.", "{file} にデータの行がありません。")
NO_HEADER_THERE = Message(
    "{place} is empty, so it cannot be the header. Check --header-row.",
    "{place}は空なので、見出しにできません。--header-row を確認してください。",
)
HEADER_OR_DATA = Message(
    "{place} holds {cell} among numbers, so it may be a header or a row with a typo. "
    "Correct it, or give --header-row {line} (or --header-row 0 for no header).",
    "{place}は数値に {cell} が混じっていて、見出しなのか入力ミスなのか判断できません。"
    "修正するか、--header-row {line}（見出しがなければ --header-row 0）を指定してください。",
)
NO_SUCH_COLUMN = Message(
    "{file} has no column {name}{option}. {hint}The columns are: {names}.",
    "{file} には列 {name}{option}がありません。{hint}列は次のとおりです: {names}",
)
FOR_OPTION = Message(" for {option}", "（{option} に指定）")
DID_YOU_MEAN = Message("Did you mean {name}? ", "{name} のことでしょうか。")
CHOOSE_COLUMNS = Message(
    "{file} has {count} columns of numbers or dates. Choose two with -x and -y: {names}.",
    "{file} には数値か日付の列が {count} 列あります。-x と -y で 2 列を選んでください: {names}",
)
TOO_FEW_COLUMNS = Message(
    "{file} does not have two columns of numbers or dates. The columns found are: {names}. "
    "If they look wrong, give --separator or --header-row.",
    "{file} には数値か日付の列が 2 列ありません。見つかった列: {names}。"
    "列の分け方が違う場合は --separator か --header-row を指定してください。",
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

# Reading rows and cells.
OPEN_QUOTE = Message(
    '{place} opens a quotation mark (") that is not closed in its cell. '
    "Close or remove it; if it is above the header, --header-row passes over it.",
    '{place}の引用符（"）がセルの中で閉じられていません。閉じるか取り除いてください。'
    "見出しより上の行であれば、--header-row で読み飛ばせます。",
)
RAGGED = Message(
    "{place} does not have the table's {width} cells, so its columns cannot be told apart. "
    "Look for a stray or absent separator, give --separator or --header-row, "
    "or leave such rows out with --skip-bad-rows.",
    "{place}はセルの数が表の {width} 列と合わず、列の対応が分かりません。"
    "区切り文字の過不足を直すか、--separator や --header-row を指定するか、"
    "--skip-bad-rows でこのような行を除いてください。",
)
BAD_CELL = Message(
    "{place}, column {column}: {problem} "
    "Correct it, mark it as missing with --na, or leave such rows out with --skip-bad-rows.",
    "{place}、列 {column}: {problem}"
    "修正するか、--na で欠測として扱うか、--skip-bad-rows でこのような行を除いてください。",
)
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

# Notes.
FIRST_YEAR = Message(
    "{cell} and the like are read as the year in which they start.",
    "{cell} などは年度とみなし、始まりの年（西暦）として読みます。",
)
LIKELY_GAP = Message(
    "Column {column} holds {value}, far from its other values, and it is used as a number. "
    "If it marks a missing value, give --na {value}.",
    "列 {column} の {value} は他の値から大きく離れていますが、数値として使います。"
    "欠測を表す値であれば --na {value} を指定してください。",
)
NO_HEADER = Message(
    "{file} has no header, so the data starts on line {line}. If that is wrong, give --header-row.",
    "{file} には見出しがないものとして、{line} 行目からデータを読みます。"
    "違う場合は --header-row を指定してください。",
)
REPEATED_NAME = Message(
    "{file} has {count} columns named {name}. The first, column {position}, is used.",
    "{file} には {name} という列が {count} 列あります。最初の {position} 列目を使います。",
)
AND_MORE = Message("{place}, and {more:,} more", "{place}、ほか {more:,} 行")
TOTALS = Message(
    "Left out as a total or an average: {place}. To keep such rows, give --keep-totals.",
    "合計や平均の行として除きました: {place}（含めるには --keep-totals を指定します）",
)
UNITS = Message(
    "Left out as a row of units or details: {place}.", "単位や説明の行として除きました: {place}"
)
COMMENTS = Message("Left out as a comment: {place}.", "コメント行として除きました: {place}")
FOOTNOTES = Message(
    "Left out as a note below the table: {place}.", "表の下の注記として除きました: {place}"
)
SKIPPED = Message(
    "Bad rows left out: {count:,}. The first is {first}.",
    "読めない行を {count:,} 行除きました。最初の行: {first}",
)
