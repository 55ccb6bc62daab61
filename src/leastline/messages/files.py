"""What is said about files and the tables in them."""

from leastline.messages import Message, Phrase
from leastline.messages.text import quoted


class _Lettered(Message):
    """Its `line` is said as a spreadsheet heads a column: 28 is AB."""

    def __call__(self, /, **fields: object) -> Phrase:
        number, letters = int(str(fields["line"])), ""
        while number:
            number, last = divmod(number - 1, 26)
            letters = chr(ord("A") + last) + letters
        return Phrase(self, fields | {"line": letters})


class AtCell(Message):
    """It names a `place` and a `column`. Where the place is a column, the other is a row."""

    def __call__(self, /, **fields: object) -> Phrase:
        if getattr(fields["place"], "message", None) not in (COLUMN, SHEET_COLUMN):
            return Phrase(self, fields)
        turned = self.en.replace(", column {", ", row {"), self.ja.replace("、列 {", "、行 {")
        return Message(*turned)(**fields)


STANDARD_INPUT = Message("standard input", "標準入力")
SHEET = Message("{file}, sheet {sheet}", "{file} のシート {sheet}")
LINE = Message("{file}, line {line}", "{file} の {line} 行目")
ROW = Message("{file}, row {line}", "{file} の {line} 行目")
COLUMN = Message("{file}, column {line}", "{file} の {line} 列目")
TYPED_POINTS = Message("--points", "--points")
POINT = Message("{file}, point {line}", "{file} の {line} 番目の点")
SHEET_COLUMN = _Lettered("{file}, column {line}", "{file} の {line} 列")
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
OTHER_SHEETS = Message(
    "{problem} To read another sheet, give --sheet: {names}.",
    "{problem}（別のシートを読むには --sheet で指定します: {names}）",
)
NO_SHEETS = Message(
    "{file} is not a workbook, so it has no sheets. Leave --sheet out.",
    "{file} はブックではないため、シートがありません。--sheet を外してください。",
)

POINTS_AND_FILES = Message(
    "Give a file or --points, but not both. Put all the points inside one pair of quotes.",
    "ファイルと --points は同時に指定できません。点はすべて 1 組の引用符で囲んでください。",
)
NOT_FOR_POINTS = Message(
    "{option} is for files, and not for --points.",
    "{option} はファイル用で、--points には使えません。",
)
POINTS_ARE_TEXT = Message(
    'points takes text such as "(1,2) (2,4)", not {found}. Give numbers to fit itself.',
    'points には {found} ではなく "(1,2) (2,4)" のような文字列を指定します。'
    "数値は fit に直接渡せます。",
)

# Limits.
LINE_TOO_LONG = Message(
    "{file} has a line longer than the limit of {limit} MiB. Is it a table?",
    "{file} に上限の {limit} MiB を超える長さの行があります。表のファイルか確認してください。",
)
TOO_MANY_COLUMNS = Message(
    "{file} has more columns than the limit of {limit:,}, which holds for --transpose too. "
    "Each point must be a row.",
    "{file} の列数が上限の {limit:,} を超えています（--transpose でも同じです）。"
    "1 行に 1 点ずつ並べてください。",
)
TOO_LARGE_TO_TRANSPOSE = Message(
    "{file} is too large for --transpose, which takes up to {rows:,} rows and {cells:,} cells.",
    "{file} は --transpose の上限（{rows:,} 行、{cells:,} セル）を超えています。",
)

# Tables whose rows are the variables.
CANNOT_TRANSPOSE = Message(
    "{file} names its own columns. Leave out --transpose, which is for text and workbooks.",
    "{file} は列の決まった形式です。--transpose はテキストとブックにだけ使えます。",
)
TRY_TRANSPOSE = Message(
    "{problem}{gap}But if each row is a variable, give --transpose.",
    "{problem}{gap}（各行が変数の横向きの表なら、--transpose を指定してください）",
)
WAS_TRANSPOSED = Message(
    "{problem}{gap}The table is read as with --transpose, so these are its rows.",
    "{problem}{gap}（横向きの表として --transpose で読んでいるため、ここでの列は表の行のことです）",
)
ROWS_OR_COLUMNS = Message(
    "{file} has two labelled rows of two numbers. Give --transpose if the rows are x and y, "
    "or --header-row 0 if each is a point.",
    "{file} は、名前と 2 つの数値からなる 2 行の表です。x の行と y の行なら --transpose、"
    "各行が 1 つの点なら --header-row 0 を指定してください。",
)
LABELS_AGAIN = Message(
    "{place} starts the rows' labels again. If the table goes on there, join each row to the one "
    "of its label above. If it is another table, give it a file of its own.",
    "{place}から同じ名前の行が繰り返されています。表の続きなら上の同じ名前の行につなげ、"
    "別の表なら別のファイルに分けてください。",
)
UNEVEN_ROWS = Message(
    "{place} has fewer cells than another row, so its values cannot be paired with theirs. "
    "Complete it; an empty cell needs its separator too, or a mark such as NA.",
    "{place}は他の行よりセルが少なく、値の対応が分かりません。"
    "行を補ってください（空のセルにも区切り文字か NA などの記号が必要です）。",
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
    "{file} には数値か日付の列が 2 列必要です。見つかった列: {names}。"
    "列の分け方が違う場合は --separator か --header-row を指定してください。",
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
BAD_CELL = AtCell(
    "{place}, column {column}: {problem} "
    "Correct it, mark it as missing with --na, or leave such rows out with --skip-bad-rows.",
    "{place}、列 {column}: {problem}"
    "修正するか、--na で欠測として扱うか、--skip-bad-rows でこのような行を除いてください。",
)

SHORT = Message(
    "{place} has fewer cells than the other rows, so it may have been cut short or have lost one. "
    "Complete it (an empty cell needs its separator too), or leave it out with --skip-bad-rows.",
    "{place}は他の行よりセルが少なく、途中で切れたか、セルが抜けた可能性があります。"
    "行を補うか（空のセルにも区切り文字が必要です）、--skip-bad-rows で除いてください。",
)
ANOTHER_TABLE = Message(
    "{place} starts another table. Choose one: --table {above} is the table above that line, "
    "and --table {below} the one below it.",
    "{place}から別の表が始まっています。この行より上の表なら --table {above}、"
    "下の表なら --table {below} を指定してください。",
)
NO_SUCH_TABLE = Message(
    "{file} has no table {number}: the last is --table {count}.",
    "{file} に {number} 番目の表はありません。最後の表は --table {count} です。",
)
LIKE_A_TOTAL = Message(
    "{place} looks like a total or a statistic of other rows, by its numbers. "
    "Give --drop-totals to leave such rows out, or --keep-totals if they are data.",
    "{place}は、数値が他の行の合計か統計量と一致しています。"
    "このような行を除くなら --drop-totals、データなら --keep-totals を指定してください。",
)
LABELLED_TOTAL = Message(
    "{place} is labelled as a total or a statistic, but its numbers do not show it to be one. "
    "Give --drop-totals to leave such rows out, or --keep-totals if they are data.",
    "{place}には合計や統計量を表す名前がありますが、数値からはそうと確かめられません。"
    "このような行を除くなら --drop-totals、データなら --keep-totals を指定してください。",
)
TOO_MANY_SUBTOTALS = Message(
    "{file} has subtotals without labels, and more than the {limit:,} rows among which "
    "--drop-totals can find them all. Label them Total, or split the file.",
    "{file} には名前のない小計の行があり、--drop-totals がすべてを探せる上限の {limit:,} 行を"
    "超えています。それらの行に「小計」と書くか、ファイルを分けてください。",
)
KEEP_OR_DROP = Message(
    "Give --keep-totals or --drop-totals, but not both.",
    "--keep-totals と --drop-totals は同時に指定できません。",
)
FILL_VALUE = AtCell(
    "{place}, column {column}: {value} lies far from the other values, and may be a fill value "
    "for a missing reading. If so, give --na {value}. If it is real, give --keep-fill-values.",
    "{place}、列 {column}: {value} は他の値から大きく離れており、欠測を表す値の可能性があります。"
    "欠測なら --na {value}、実際の値なら --keep-fill-values を指定してください。",
)

# Notes.
NO_HEADER = Message(
    "{file} has no header, so the data starts on line {line}. If that is wrong, give --header-row.",
    "{file} には見出しがないものとして、{line} 行目からデータを読みます。"
    "違う場合は --header-row を指定してください。",
)
REPEATED_NAME = Message(
    "{file} has {count} columns named {name}. The first, column {position}, is used.",
    "{file} には {name} という列が {count} 列あります。最初の {position} 列目を使います。",
)
SEVERAL_COLUMNS = Message(
    "In {file}, {name} could be any of {names}. Write the whole name.",
    "{file} には {name} に当てはまる列が複数あります（{names}）。列名全体を書いてください。",
)
AND_MORE = Message("{place}, and {more:,} more", "{place}、ほか {more:,} 行")
TOTALS = Message(
    "Left out as a total or a statistic: {place}. To keep such rows, give --keep-totals.",
    "合計や統計量の行として除きました: {place}（含めるには --keep-totals を指定します）",
)
UNITS = Message(
    "Left out as a row of units or details: {place}.", "単位や説明の行として除きました: {place}"
)
REPEATED_HEADER = Message(
    "Left out as a repeat of the header: {place}.", "見出しの繰り返しとして除きました: {place}"
)
COMMENTS = Message("Left out as a comment: {place}.", "コメント行として除きました: {place}")
FOOTNOTES = Message(
    "Left out as a note below the table: {place}.", "表の下の注記として除きました: {place}"
)
SKIPPED = Message(
    "Bad rows left out: {count:,}. The first is {first}.",
    "読めない行を {count:,} 行除きました。最初の行: {first}",
)


def title_of(path: str) -> Message | str:
    return STANDARD_INPUT if path == "-" else quoted(path, 200)
