"""What is said about workbooks and the formats that have types."""

from leastline.messages import Message

NO_SUCH_SHEET = Message(
    "{file} has no sheet {sheet}. Its sheets are: {names}.",
    "{file} にシート {sheet} がありません。シートは次のとおりです: {names}",
)
ALL_HIDDEN = Message(
    "{file} has cells only in hidden sheets. Name one with --sheet: {names}.",
    "{file} のワークシートはすべて非表示です。--sheet で名前を指定してください: {names}",
)
NO_CELLS = Message(
    "{sheet} is a chart or the like, and has no cells. Name a worksheet with --sheet: {names}.",
    "{sheet} はグラフなどのシートで、セルがありません。"
    "--sheet でワークシートの名前を指定してください: {names}",
)
WORKBOOK_TOO_LARGE = Message(
    "{file} unpacks to more than the limit of {limit:,} MiB. Save the sheet as CSV.",
    "{file} は展開すると上限の {limit:,} MiB を超えます。シートを CSV で保存してください。",
)
SHEET_TOO_LARGE = Message(
    "{file} has a sheet that reaches row {row} and column {column}, "
    "and so spans more than the limit of {limit:,} cells. "
    "Delete stray cells far from the table, or save the sheet as CSV.",
    "{file} に、{row} 行目・{column} 列目まで広がり、"
    "範囲が上限の {limit:,} セルを超えるシートがあります。"
    "表から離れた不要なセルを削除するか、シートを CSV で保存してください。",
)
A_WORKBOOK = Message("an xlsx, xls or ods workbook", "xlsx・xls・ods のブック")
TIME_OUT_OF_RANGE = Message(
    "{place}, column {column}: the time is outside the years 1678 to 2261, which nanoseconds "
    "(INT96) can be read in. Save the column as timestamps in microseconds.",
    "{place}、列 {column}: 日時が、ナノ秒 (INT96) で読める 1678 年から 2261 年の範囲外です。"
    "この列をマイクロ秒単位のタイムスタンプで保存し直してください。",
)
NOT_JSON_LINES = Message(
    "{place} is not one whole JSON object. JSON Lines has one object on each line.",
    "{place}が 1 つの JSON オブジェクトになっていません。"
    "JSON Lines では 1 行に 1 つのオブジェクトを書きます。",
)
