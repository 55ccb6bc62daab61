"""All that the app says, besides what the package says. The build hands these to the page too."""

from answering.tables import MOST_DENOMINATOR_DIGITS, MOST_ROWS
from leastline.messages import Message, report_words, summary_words

TITLE = Message("The least-squares line, step by step", "最小二乗法の直線を、途中式から")
OTHER_LANGUAGE = Message("日本語", "English")
LOADING = Message(
    "Getting the calculator ready. You can type already.",
    "計算の準備をしています。入力はもう始められます。",
)
NOT_LOADED = Message(
    "The calculator could not be loaded. Check the connection and reload this page, or try a "
    "newer browser.",
    "計算プログラムを読み込めませんでした。接続を確かめて再読み込みするか、新しいブラウザーで"
    "開いてください。",
)
FAILED = Message(
    "This could not be worked out, through a fault in leastline. Your table is unchanged.",
    "leastline の不具合のため計算できませんでした。表の内容はそのまま残っています。",
)
TOO_SLOW = Message(
    "This takes too long in a browser. Use fewer or shorter numbers, or the leastline command.",
    "ブラウザーでは時間がかかりすぎます。数値の個数や桁数を減らすか、leastline コマンドを"
    "使ってください。",
)
PRIVATE = Message(
    "Your numbers stay on this device. After one visit, this page works offline.",
    "入力した数値がこの端末の外に送られることはありません。一度開けばオフラインでも使えます。",
)
CLOSE = Message("Close", "閉じる")
CANCEL = Message("Cancel", "キャンセル")

# The table.
DATA = Message("Data", "データ")
EXAMPLES = Message("Examples", "例")
MADE_UP = Message("All of these numbers are made up.", "数値はすべて架空のものです。")
PRACTISE = Message("Practice", "練習問題")
PASTE = Message("Paste", "貼り付け")
OPEN = Message("Open CSV", "CSV を開く")
NEW = Message("New", "新規")
UNDO = Message("Undo", "元に戻す")
REDO = Message("Redo", "やり直す")
NAME_HINT = Message("name (unit)", "名前 (単位)")
NAME_OF = Message("Name and unit of {axis}", "{axis} の名前と単位")
CELL = Message("{axis}, row {row}", "{row} 行目の {axis}")
ROW = Message("row {row}", "{row} 行目")
ROW_NUMBER = Message("Row", "行")
USE = Message("Use", "使う")
USE_ROW = Message("Use row {row}", "{row} 行目を使う")
KEYS = Message(
    "Enter goes to the next cell. The arrow keys also reach each row's tick and delete button.",
    "Enter キーで次のセルに進みます。矢印キーで各行の「使う」と「削除」にも移動できます。",
)
DELETE = Message("Delete", "削除")
DELETE_ROW = Message("Delete row {row}", "{row} 行目を削除")
TOO_MANY_ROWS = Message(
    f"This page takes up to {MOST_ROWS:,} points. For more, install leastline and run: "
    "leastline fit data.csv",
    f"このページで扱えるのは {MOST_ROWS:,} 点までです。それより多いときは leastline を"
    "インストールして、次を実行してください: leastline fit data.csv",
)
LONG_DENOMINATOR = Message(
    f"The common denominator of these numbers has over {MOST_DENOMINATOR_DIGITS:,} digits, which "
    "is too long for this page. Round them to decimals, or use the leastline command.",
    f"これらの数を通分すると分母が {MOST_DENOMINATOR_DIGITS:,} 桁を超え、このページでは"
    "計算できません。小数に丸めるか、leastline コマンドを使ってください。",
)

# Pasting and opening.
HOW_TO_PASTE = Message(
    "Paste cells from a spreadsheet, in columns or in rows, with or without names. Or type pairs, "
    "such as (1,2) (2,4) (4,5).",
    "表計算ソフトのセルを貼り付けてください。縦でも横でも、見出しがあってもなくても読めます。"
    "(1,2) (2,4) (4,5) のように組で入力することもできます。",
)
PUT_IN = Message("Put in the table", "表に入れる")
WHICH_COLUMNS = Message("Which columns?", "使う列を選んでください")
ERROR_OF_Y = Message("σ, the error of y", "σ（y の誤差）")
NONE = Message("None", "なし")
NOT_PLAIN = Message(
    "This file is not plain text in UTF-8. Save it as “CSV UTF-8”, or copy its cells and paste "
    "them here.",
    "このファイルは UTF-8 のテキストではありません。「CSV UTF-8」形式で保存し直すか、"
    "セルをコピーして貼り付けてください。",
)

# Drafts and links.
MY_TABLES = Message("My tables", "保存した表")
ABOUT_DRAFTS = Message(
    "Every table that you change is kept in this browser, until you delete it.",
    "編集した表は、削除するまでこのブラウザーに自動で保存されます。",
)
DRAFT = Message("{names}, rows: {count}", "{names}、{count} 行")
DELETE_DRAFT = Message("Delete {name}", "{name} を削除")
SURE = Message("Delete this table? {name}", "この表を削除しますか。{name}")
DRAFT_KEPT = Message(
    "Your own table is kept under “My tables”.", "前の表は「保存した表」に残っています。"
)
NOT_SAVED = Message(
    "This browser cannot save your table, so it is kept in the page's address. Copy the link to "
    "keep it.",
    "このブラウザーには表を保存できないため、ページのアドレスに記録しています。"
    "残すにはリンクをコピーしてください。",
)
NEWER_LINK = Message(
    "This link was made by a newer version of this page. Go online and reload to open it.",
    "このリンクは新しい版のページで作られています。オンラインで再読み込みしてください。",
)

# Options.
OPTIONS = Message("More options", "詳しい設定")
ORIGIN = Message("Through the origin (y = ax)", "原点を通る直線（y = ax）")
ERRORS = Message("A column for the errors σ of y", "y の誤差 σ の列を使う")
X_FORMULA = Message("For x, use a formula", "x の代わりに使う式")
Y_FORMULA = Message("For y, use a formula", "y の代わりに使う式")
SIGMA_FORMULA = Message("One σ for all rows, or a formula", "全行に共通の σ、または σ の式")
DERIVE = Message("A quantity from a and b", "a と b から求める量")
SUCH_AS = Message("such as {example}", "例: {example}")
ABOUT_FORMULAS = Message(
    "Call a column x, y or sigma, or by its own name. In the formula for σ, x and y are what is "
    "fitted, after their own formulas. You may use + − * / ^, pi, ln, log10, exp, sqrt, abs, sin, "
    "cos, tan and radians.",
    "列は x、y、sigma か、列の名前で指定します。σ の式の中の x と y は、式で変換したあとの値です。"
    "+ − * / ^、pi、ln、log10、exp、sqrt、abs、sin、cos、tan、radians が使えます。",
)
SIGMA_NOT_POSITIVE = Message("σ must be greater than 0.", "σ は 0 より大きい値にしてください。")
SIGMA_OF_FORMULA = Message(
    "σ counts as the error of {formula}, which the formula for σ calls y. To convert the error of "
    "the column as typed, write sigma/exp(y) there for ln, or 2*sqrt(y)*sigma for a square.",
    "σ は {formula} の誤差として扱います。σ の式の中の y も {formula} のことです。入力した列の"
    "誤差から換算するには、ln なら sigma/exp(y)、2 乗なら 2*sqrt(y)*sigma と書きます。",
)
NO_DATES = Message("This page fits numbers, not dates.", "このページでは日付は扱えません。")

# The answer.
RESULT = report_words.RESULT
EMPTY = Message(
    "There are no points yet. Type x and y in the table, tap the graph, or open an example.",
    "まだ点がありません。表に x と y を入力するか、グラフをタップするか、例を開いてください。",
)
NO_USABLE_ROW = Message(
    "There is no point to use yet. A row needs a number in every column, and a tick under “Use”.",
    "使える点がまだありません。すべての列に数値があり、「使う」に印のある行が必要です。",
)
ONE_POINT = Message(
    "Any number of lines pass through one point. Add a second point, with a different x.",
    "1 点を通る直線は無数にあります。x の異なる点をもう 1 つ加えてください。",
)
MEND_FORMULA = Message(
    "A formula under “More options” cannot be read. Correct it, or clear it.",
    "「詳しい設定」の式が読めません。式を直すか、消してください。",
)
ROWS_UNREAD = Message(
    "Not used, since a cell is empty or has a mistake: row {rows}.",
    "空欄や誤りがあるため使っていない行: {rows}",
)
ROWS_LEFT_OUT = Message("Left out: row {rows}.", "除外した行: {rows}")
SLOPE = Message("slope a", "傾き a")
INTERCEPT = Message("intercept b", "切片 b")
EXACTLY = Message("exactly", "厳密な値")
R = summary_words.R
CONSTANT_Y = Message("undefined: y does not vary", "求められません（y が一定のため）")
ALL_DIGITS = Message("All digits", "すべての桁")
SLOPE_STDERR = Message("standard error of a", "a の標準誤差")
INTERCEPT_STDERR = Message("standard error of b", "b の標準誤差")
R2 = summary_words.R2
RSS = report_words.LOSS

# The figure.
GRAPH = Message("Graph", "グラフ")
BEST_LINE = Message("Best line", "回帰直線")
TRY = Message("Try a line", "直線を動かす")
RESIDUALS = Message("Residuals", "残差")
SEGMENTS = Message("Segments", "線分")
SQUARES = Message("Squares", "正方形")
HOW_TO_EDIT = Message(
    "Tap to add a point. Drag a point to move it, or tap it to leave it out.",
    "タップで点を追加、ドラッグで移動します。点をタップすると除外できます。",
)
HOW_TO_LEAVE_OUT = Message(
    "Tap a point to leave it out. With a formula, points are added and moved in the table.",
    "点をタップすると除外できます。式を使っている間は、点の追加と変更は表で行います。",
)
HOW_TO_TRY = report_words.HOW_TO_TRY
VERDICT = Message(
    "Your line (dashed) had S = {loss}. That is {excess} above the least, {least}.",
    "あなたの直線（破線）では S = {loss} でした。最小値 {least} より {excess} だけ大きい値です。",
)
WHY_LARGER = Message("Where the difference comes from", "差の内訳を見る")

# Practice.
_LINE = "y = ax + b".replace(" ", "\N{NO-BREAK SPACE}")
TASK = Message(
    f"Find the least-squares line {_LINE} for these points by hand. Fractions such as 3/2 are "
    "welcome.",
    f"表の点について、最小二乗法の直線 {_LINE} を手計算で求めましょう。3/2 のような分数で"
    "答えられます。",
)
CHECK = Message("Check", "答え合わせ")
SHOW_ANSWER = Message("Show the answer", "答えを見る")
RIGHT = Message("✓ The {name} is right.", "✓ {name}は正解です。")
WRONG = Message(
    "✗ The {name} is not right yet. The working below can give a hint.",
    "✗ {name}が違います。下の「計算の過程」がヒントになります。",
)
UNREAD = Message("The {name}: {reason}", "{name}：{reason}")
NOT_GIVEN = Message("type a number.", "数値を入力してください。")

# The working.
WORKING = report_words.WORKING
ROUTE = Message("Route", "解き方")
CALCULUS = Message("Derivatives", "偏微分")
SQUARE = Message("Completing the square", "平方完成")
BOTH = Message("Both", "両方")
LENGTH = Message("Length", "詳しさ")
FULL = Message("Full", "詳しく")
SHORT = Message("Short", "短く")
STEPWISE = Message("A step at a time", "1 ステップずつ表示")
BACK = Message("Back", "戻る")
NEXT = Message("Next step", "次へ")

# Out.
COPY_LINK = Message("Copy link", "リンクをコピー")
PRINT = Message("Print", "印刷")
SAVE_PLOT = Message("Save the graph", "グラフを保存")
COPY_LATEX = Message("Copy as LaTeX", "LaTeX でコピー")
COPY_MARKDOWN = Message("Copy as Markdown", "Markdown でコピー")
COPIED = Message("Copied.", "コピーしました。")
COPY_BY_HAND = Message("Copy this text", "この文字列をコピーしてください")
