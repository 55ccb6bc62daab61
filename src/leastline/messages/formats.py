"""What is said about workbooks and the formats that have types."""

from leastline.messages import Message

NO_SUCH_SHEET = Message(
    "{file} has no sheet {sheet}. Its sheets are: {names}.",
    "{file} にシート {sheet} がありません。シートは次のとおりです: {names}",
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
A_WORKBOOK = Message("an xlsx, xls or ods workbook", "xlsx・xls・ods のブック")
NOT_JSON_LINES = Message(
    "{place} is not one whole JSON object. JSON Lines has one object on each line.",
    "{place}が 1 つの JSON オブジェクトになっていません。"
    "JSON Lines では 1 行に 1 つのオブジェクトを書きます。",
)
