"""What `--help` says. Every option of every command has an entry in `SUBJECTS`."""

from leastline.messages import Message

PROGRAM = Message(
    "The least-squares straight line: exact, fast, and it shows its work.",
    "最小二乗法で直線を求めます。正確で速く、途中の計算も示します。",
)
PROGRAM_USAGE = Message(
    "Usage: leastline COMMAND FILE... [OPTIONS]", "使い方: leastline コマンド FILE... [オプション]"
)
USAGE = Message(
    "Usage: leastline {command} FILE... [OPTIONS]",
    "使い方: leastline {command} FILE... [オプション]",
)
EXAMPLE = Message("For example:", "例:")
COMMANDS_HEADING = Message("Commands:", "コマンド:")
OPTIONS_HEADING = Message("Options:", "オプション:")
REPEATS = Message("Repeatable.", "複数回指定できます。")
NEEDED = Message("Required.", "必ず指定します。")
DEFAULT = Message("Default: {value}.", "既定値は {value}。")

COMMANDS = {
    "fit": Message(
        "Fit a straight line to two columns of a table.", "表の 2 つの列に直線をあてはめます。"
    ),
    "explain": Message(
        "Show how the line follows from the data, step by step.",
        "データから直線を求める計算を、順を追って示します。",
    ),
    "report": Message(
        "Write one HTML file with the result, plots, a line to move, and the working.",
        "結果、グラフ、動かせる直線、途中の計算を 1 つの HTML ファイルにまとめます。",
    ),
    "rolling": Message(
        "Fit a line to the window that ends at each row.",
        "各行で終わる区間（窓）ごとに直線をあてはめます。",
    ),
    "merge": Message(
        "Fit one line to all the rows behind several files of saved sums.",
        "保存した和のファイルを合わせて、全体に 1 本の直線をあてはめます。",
    ),
}
EXAMPLES = {
    "": ['fit --points "(1,2) (2,4) (4,5)"', "fit data.csv --plot line.png", "explain data.csv"],
    "fit": ["fit data.csv -x load -y length --plot line.png"],
    "explain": [
        'explain --points "(1,2) (2,4) (4,5)"',
        "explain data.csv -x load -y length --short",
    ],
    "report": ["report data.csv -x load -y length -o report.html"],
    "rolling": ["rolling data.csv -x date -y level --window 30d"],
    "merge": ["merge monday.json tuesday.json"],
}
PROGRAM_OPTIONS = {
    "-h, --help": Message(
        "Show this help. After a command, show that command's options.",
        "この説明を表示します。コマンドの後に付けると、そのコマンドのオプションを表示します。",
    ),
    "--lang en|ja": Message(
        "English, or Japanese (日本語).", "英語（en）か日本語（ja）かを選びます。"
    ),
    "--version": Message("Show the version.", "バージョンを表示します。"),
}

# Each key is an option's long flag and, unless it has choices, a placeholder for its value.
_DATA = {
    "FILE...": Message(
        "Delimited text such as CSV, a workbook, Parquet, Arrow or JSON Lines; - for standard "
        "input.",
        "CSV などのテキスト、Excel などのブック、Parquet、Arrow、JSON Lines。- は標準入力です。",
    ),
    "--points PAIRS": Message(
        'Type the points, in place of a file: "(1,2) (2,4) (4,5)".',
        'ファイルの代わりに点を直接書きます（例: "(1,2) (2,4) (4,5)"）。',
    ),
    "-x COL": Message(
        "x: a column's name, its position from 1, or a formula. A table of two columns needs "
        "neither -x nor -y.",
        "x にする列の名前、番号（1 から）、または式。列が 2 つだけなら -x も -y も省けます。",
    ),
    "-y COL": Message('y, likewise: -y "(t/10)^2".', 'y にする列や式（例: -y "(t/10)^2"）。'),
    "--transpose": Message(
        "Rows are the variables. Just an x row and a y row are read so without it.",
        "横向きの表（各行が変数）を読みます。x の行と y の行だけなら省けます。",
    ),
    "--where CONDITION": Message(
        'Use only the rows where this holds: "x < 5 and row != 3".',
        '条件に合う行だけを使います（例: "x < 5 and row != 3"）。',
    ),
}
_WINDOWS = {
    "--window N|DURATION": Message(
        "A number of rows, a time such as 30d or 12h, or all.",
        "窓の長さ。行数か、30d や 12h のような時間か、all（先頭からすべて）。",
    ),
    "--min-points N": Message("The fewest rows for a line.", "直線を求めるのに必要な最小の行数。"),
    "--on COL": Message(
        "The times of the rows, if they are not x.", "各行の時刻の列（x と異なる場合）。"
    ),
}
_WORKING = {
    "--short": Message(
        "Only what goes in a lab notebook: the table, the sums, a and b, and their uncertainties.",
        "実験ノート用の短い形にします（表、合計、a と b、不確かさ、結果）。",
    ),
    "--method": Message(
        "By partial derivatives (calculus), by completing the square, or both.",
        "偏微分（calculus）、平方完成（square）、両方（both）のどれで導くか。",
    ),
    "--try SLOPE,INTERCEPT": Message(
        "Compare a line of your own too.", "自分で決めた直線（傾き,切片）とも比べます。"
    ),
}
_OUTPUT = {
    "--output FILE": Message(
        "The HTML file; - to print it.", "保存先の HTML ファイル。- は標準出力です。"
    ),
    "--plot FILE": Message(
        "Also save a plot: .png, .svg or .pdf.", "グラフも保存します（.png、.svg、.pdf）。"
    ),
    "--plot-kind": Message("What --plot shows.", "--plot で描く図の種類。"),
    "--x-label TEXT": Message("What to call x, with its unit.", "x の表示名（単位も書けます）。"),
    "--y-label TEXT": Message("What to call y, with its unit.", "y の表示名（単位も書けます）。"),
    "--format": Message("How to print.", "出力の形式。"),
    "--lang": Message(
        "English or Japanese. By default, the locale's language.",
        "英語か日本語か。省くとロケールに従います。",
    ),
    "--digits N": Message("Significant digits of each uncertainty.", "不確かさの有効数字の桁数。"),
    "--level P": Message("The coverage of intervals.", "区間の信頼水準。"),
    "--residuals FILE": Message(
        "Write the rows, fitted values and residuals as CSV.",
        "各行の値、あてはめ値、残差を CSV に保存します。",
    ),
}
_LINE = {
    "--through-origin": Message("Hold the intercept at 0.", "原点を通る直線にします（切片は 0）。"),
    "--log": Message(
        "Fit logarithms: y is exponential, xy a power law.",
        "対数をとってあてはめます。y は指数関数、xy はべき乗則です。",
    ),
    "--sigma COL": Message(
        "Known standard deviations of y: a column, a formula or a constant.",
        "y の既知の標準偏差。列、式、または定数。",
    ),
    "--weights COL": Message(
        "Relative weights: a column, or a formula such as 1/x or 1/y^2.",
        "相対的な重み。列か、1/x や 1/y^2 のような式。",
    ),
    "--per": Message(
        "The slope's unit of time, where x is a date. Default: day.",
        "x が日時のとき、傾きの時間の単位。既定値は day。",
    ),
    "--missing": Message(
        "Drop rows that lack a value, or stop at one.",
        "値の欠けた行を除く（drop）か、エラーにする（raise）か。",
    ),
    "--stderr": Message("The kind of standard errors.", "標準誤差の種類。"),
    "--lags N": Message("Lags for --stderr newey-west.", "--stderr newey-west のラグの数。"),
}
_QUESTIONS = {
    "--derive FORMULA": Message(
        'A quantity from the slope a and intercept b: "g = 4*pi^2/a".',
        '傾き a と切片 b から量を求めます（例: "g = 4*pi^2/a"）。',
    ),
    "--predict X": Message("Predict y at this x.", "この x での y を予測します。"),
    "--crossing Y": Message(
        "Find where the line reaches this y.", "直線がこの y に達する x を求めます。"
    ),
    "--inverse Y": Message(
        "Find the x of a new reading y.", "新しい測定値 y から x を逆推定します。"
    ),
    "--save-unknowns FILE": Message(
        "Write each row's x, found from its y, as CSV.",
        "各行の y から逆推定した x を CSV に保存します。",
    ),
    "--replicates N": Message(
        "The readings averaged in each new y.", "新しい y が何回の測定の平均か。"
    ),
    "--new-weight W": Message(
        "The new point's weight, for a --weights column.",
        "新しい点の重み（--weights が列のとき）。",
    ),
    "--new-sigma S": Message(
        "The new point's standard deviation, for --sigma.",
        "新しい点の標準偏差（--sigma を使うとき）。",
    ),
}
_CHECKS = {
    "--diagnose": Message(
        "Add ANOVA and residual tests, at any size.",
        "行数にかかわらず、分散分析と残差の検定を行います。",
    ),
    "--lack-of-fit": Message(
        "Test straightness from repeated x.", "同じ x での繰り返し測定から直線性を検定します。"
    ),
    "--detection-limits": Message(
        "Add the limits of DIN 32645 and ICH Q2.",
        "DIN 32645 と ICH Q2 の検出限界と定量限界を求めます。",
    ),
    "--alpha P": Message(
        "DIN 32645's chance of a false detection.",
        "DIN 32645 で誤って検出する確率。",
    ),
}
_GROUPS = {
    "--by COL": Message(
        "Fit a line for each value of this column.", "この列の値ごとに直線をあてはめます。"
    ),
    "--compare": Message(
        "Test whether the lines of the groups, or of several -y, are the same.",
        "グループごと、または -y ごとの直線に差があるかを検定します。",
    ),
}
_READING = {
    "--sheet NAME": Message(
        "A sheet's name or position. Else the first.", "シートの名前か番号。省くと最初のシート。"
    ),
    "--table N": Message(
        "Which of several tables in a file, from 1.", "表が複数あるとき、何番目を読むか（1 から）。"
    ),
    "--header-row LINE": Message(
        "The line of the names; 0 for none.", "列名のある行の番号。なければ 0。"
    ),
    "--separator CHAR": Message(
        "One character, tab or space.", "区切り文字。1 文字か、tab か space。"
    ),
    "--decimal": Message("The decimal mark.", "小数点の記号。"),
    "--encoding NAME": Message("The encoding, such as euc-jp.", "文字コード（例: euc-jp）。"),
    "--na TEXT": Message("One more mark for a missing value.", "欠測を表す記号を追加します。"),
    "--date-format FORMAT": Message(
        "Such as %d/%m/%Y; or serial, as in Excel.",
        "日付の書式（例: %d/%m/%Y）。Excel のシリアル値なら serial。",
    ),
    "--timezone NAME": Message(
        "The zone of times that have none: Asia/Tokyo.",
        "タイムゾーンのない時刻に使うタイムゾーン（例: Asia/Tokyo）。",
    ),
    "--midnight": Message(
        "The day of a time that is earlier than the one above it.",
        "上の行より早い時刻を、翌日とみなすか同じ日とみなすか。",
    ),
    "--first-year YEAR": Message(
        "The earliest that a year of two digits is.", "2 桁の年が表す最も古い年。"
    ),
    "--skip-bad-rows": Message(
        "Drop and count rows that cannot be read.", "読めない行を除き、その数を示します。"
    ),
    "--keep-totals": Message(
        "Take rows that look like totals for data.", "合計に見える行もデータとして使います。"
    ),
    "--drop-totals": Message(
        "Leave out rows that look like totals or statistics.", "合計や統計量に見える行を除きます。"
    ),
    "--keep-fill-values": Message(
        "Take a far-off -999 or the like for a value.",
        "-999 のようなかけ離れた値も測定値として使います。",
    ),
}
_BIG_DATA = {
    "--save-sums FILE": Message(
        "Save the exact sums, for leastline merge.", "leastline merge で使う正確な和を保存します。"
    ),
    "--scheduler ADDRESS": Message(
        "Read the files on the workers of a Dask cluster.",
        "Dask クラスターのワーカーでファイルを読みます。",
    ),
}
SUBJECTS = {
    Message("The data:", "データ:"): _DATA,
    Message("The window:", "窓:"): _WINDOWS,
    Message("The working:", "途中の計算:"): _WORKING,
    Message("Output:", "出力:"): _OUTPUT,
    Message("The line:", "直線の求め方:"): _LINE,
    Message("Reading off the line:", "直線から読み取る:"): _QUESTIONS,
    Message("Checking the line:", "直線を確かめる:"): _CHECKS,
    Message("Groups:", "グループ:"): _GROUPS,
    Message(
        "Reading the file (found from it unless given):", "ファイルの読み方（省くと自動で判断）:"
    ): _READING,
    Message("Data in many places:", "分散したデータ:"): _BIG_DATA,
}
ONCE_ONLY = {"explain -y", "report -y"}
IN_ONE_COMMAND = {
    "merge FILE...": Message("Files written by --save-sums.", "--save-sums で保存したファイル。"),
    "report --diagnose": Message(
        "Check the residuals even of over a million rows.", "100 万行を超えても残差を調べます。"
    ),
    "rolling --by": Message("Keep windows inside groups.", "この列の値ごとに窓をとります。"),
    "rolling --plot": Message(
        "Also plot the slope: .png, .svg or .pdf.", "傾きのグラフも保存します（.png、.svg、.pdf）。"
    ),
    "rolling --stderr": Message(
        "Windows have classical errors only.", "窓では classical のみです。"
    ),
}
