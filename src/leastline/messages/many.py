"""What is said about groups, windows and the series of an array."""

from leastline.messages import Message

POSITION = Message("index {index}", "インデックス {index}")
BAD_KEYS = Message(
    "The keys in by must be numbers, strings or dates, of one kind in each column.",
    "by のキーは数値、文字列、日付のいずれかで、列ごとに同じ種類でなければなりません。",
)
INEXACT_KEYS = Message(
    "No one type holds all the keys in by exactly, so groups could merge. Convert them to strings.",
    "by のキーをすべて正確に表せる型がなく、別のグループが混ざるおそれがあります。"
    "キーを文字列に変換してください。",
)
NO_KEYS = Message(
    "by must be a column of keys, one for each row, or several such columns.",
    "by には、行ごとのキーの列（複数でも可）を指定してください。",
)
BAD_AXIS = Message(
    "axis is {axis}, but y has {ndim} dimensions.",
    "axis に {axis} が指定されていますが、y は {ndim} 次元です。",
)
NO_SUCH_DIM = Message(
    "y has no dimension {dim}. Its dimensions are: {dims}.",
    "y に次元 {dim} はありません。次元は次のとおりです: {dims}",
)
DIM_NEEDS_XARRAY = Message(
    "dim names a dimension of an xarray DataArray. For other arrays, give axis.",
    "dim を使えるのは xarray の DataArray だけです。それ以外では axis を指定してください。",
)
AXIS_AND_DIM = Message("Give axis or dim, not both.", "axis と dim は同時に指定できません。")
WHICH_DIM = Message(
    "Say with dim= which dimension to fit along: {dims}.",
    "どの次元に沿ってあてはめるかを dim= で指定してください: {dims}",
)
NOT_AN_ARRAY = Message(
    "{argument} must be a rectangular array, not {found}.",
    "{argument} には {found} ではなく、各行の長さがそろった配列を指定してください。",
)
WRONG_SHAPE = Message(
    "{argument} has shape {shape}, but must have {length} values, one for each step along the "
    "axis, or the shape of y, {wanted}.",
    "{argument} の形状は {shape} ですが、軸に沿った {length} 個の値か、"
    "y と同じ形状 {wanted} でなければなりません。",
)
DIFFERENT_COORDINATES = Message(
    "{argument} and y have different dimensions or coordinates. Align them first.",
    "{argument} と y の次元または座標が異なります。先にそろえてください。",
)
UNMATCHED_LABELS = Message(
    "The labels of {argument} do not match one to one: {labels}. Give one value for each label, "
    "or pass .to_numpy() to pair them by position.",
    "{argument} のラベルが 1 対 1 に対応しません: {labels}。ラベルごとに値を 1 つずつ指定するか、"
    "位置で対応させるなら .to_numpy() を渡してください。",
)
NOTHING_TO_MATCH = Message(
    "The labels or dimensions of {argument} have nothing to be matched to. Use DataArrays with "
    "the same names for their dimensions, or pass .to_numpy() to pair values by position.",
    "{argument} のラベルまたは次元に対応するものがありません。次元名をそろえた DataArray を使うか、"
    "位置で対応させるなら .to_numpy() を渡してください。",
)
NEEDS_LABELS = Message(
    "The new points are matched by label, so {argument} must be one number or have labels too.",
    "新しい点はラベルで対応づけるため、{argument} も 1 つの数値かラベル付きの値にしてください。",
)
CANNOT_BROADCAST = Message(
    "{argument} has shape {shape}, which does not broadcast against lines of shape {lines}.",
    "{argument} の形状 {shape} は、直線の形状 {lines} とブロードキャストできません。",
)
NOT_FROM_XARRAY = Message(
    "to_xarray needs lines from fit_along. Use to_frame for groups and windows.",
    "to_xarray を使えるのは fit_along の結果だけです。グループや窓には to_frame を使ってください。",
)
NO_COLUMNS = Message("y has no columns to fit.", "y にあてはめる列がありません。")
NOT_COLUMNS = Message(
    "Here y must be a list of column names, or a frame, not {found}.",
    "ここでは y に {found} ではなく、列名のリストかデータフレームを指定してください。",
)
NAMED_TWICE = Message("y has {name} twice.", "y に {name} が 2 回指定されています。")
WIDE_NEEDS_REREADING = Message(
    "Several columns of y need data that can be read again. Read it into a frame first.",
    "y に複数の列を指定するには、読み直せるデータが必要です。"
    "先にデータフレームに読み込んでください。",
)
OTHER_ROWS = Message(
    "The column {name} of y does not have the same rows as the first. Choose the rows by what all "
    "columns share, or fit each column on its own.",
    "y の列 {name} の行が最初の列と異なります。すべての列に共通する条件で行を選ぶか、"
    "列ごとにあてはめてください。",
)
TABLE_HAS_ROWS = Message(
    "The columns of a table are fitted along its rows, so leave out {argument}.",
    "表の列は行に沿ってあてはめるため、{argument} は指定しないでください。",
)
NO_VARIABLES = Message(
    "y has no variable of numbers along {dim}.", "y には {dim} に沿った数値の変数がありません。"
)
NO_SUCH_WINDOW = Message(
    "No line has the key {key}. Give a row from 0 and a column, as in fits[{example}].",
    "キーが {key} の直線はありません。fits[{example}] のように、"
    "0 から数えた行と列を指定してください。",
)
BAD_WINDOW = Message(
    "--window is {window}, but must be a number of rows, or a length of time such as 30d, 12h, "
    "15min or 90s. Months and years vary in length, so give them in days.",
    "--window に {window} は指定できません。行数か、30d、12h、15min、90s のような時間の長さを"
    "指定してください。月と年は長さが一定でないので、日数で指定します。",
)
WINDOW_TOO_SHORT = Message(
    "A window of {window} rows can never hold the {least} points that --min-points asks for.",
    "{window} 行の窓には、--min-points で指定された {least} 個の点が入りません。",
)
WINDOW_NEEDS_TIMES = Message(
    "A window of time needs dates or durations, but {column} holds numbers. Name a column of "
    "times with --on, or give the window as a number of rows.",
    "時間の窓には日付か時間の列が必要ですが、{column} は数値です。"
    "--on で時刻の列を指定するか、窓を行数で指定してください。",
)
NOT_SORTED = Message(
    "{column} goes back in time ({place}). Sort the rows by it, within each group.",
    "{column} の時刻が前の行より戻っています（{place}）。グループごとに時刻順に並べてください。",
)
NO_TIME = Message(
    "{column} has a missing time ({place}), so that row belongs to no window. Remove it.",
    "{column} の時刻が欠けているため（{place}）、この行はどの窓にも入りません。"
    "取り除いてください。",
)
ROWS_GONE = Message(
    "These lines no longer have their rows: they came from Dask partitions, a cluster, or a stream "
    "that can be read only once. Fit the rows in memory instead.",
    "これらの直線は Dask のパーティション、クラスター、または一度しか読めないストリームから"
    "求めたため、行を持っていません。メモリ上のデータからあてはめ直してください。",
)
NO_SUCH_KEY = Message(
    "No line has the key {key}. The keys are: {keys}.",
    "キーが {key} の直線はありません。キーは次のとおりです: {keys}",
)
NO_SUCH_INDEX = Message(
    "No line has the index {key}. Give a whole number for each axis of the shape {shape}.",
    "インデックスが {key} の直線はありません。形状 {shape} の軸ごとに整数を 1 つ指定してください。",
)
REPEATED_KEY = Message(
    "Several columns are named {key}. items() gives each of their lines.",
    "{key} という名前の列が複数あります。それぞれの直線は items() で取り出せます。",
)
ONE_VALUE_EACH = Message(
    "Each entry of values must be one value, or a pair of a text and one value.",
    "values の各要素は、1 つの値か、文字列と 1 つの値の組にしてください。",
)

KEY_MISSING = Message("(missing)", "（欠測）")
NO_LINE = Message("no line: {reason}", "直線なし（{reason}）")
TOO_FEW = Message("too few points", "点が足りない")
CONSTANT = Message("x is constant", "x が一定")
INFINITE = Message("an infinite value", "無限大を含む")
ROW = Message("row", "行")
GROUPS = Message("groups", "グループ数")
WINDOW = Message("window", "窓")
WINDOW_ROWS = Message("{count} rows", "{count} 行")
EXPANDING = Message("all rows so far", "先頭からその行まで")
ROWS_READ = Message("rows", "行数")
SERIAL_ERRORS = Message("standard error, {name} ({order})", "標準誤差（{name}、{order}）")
UNCENTRED = Message("uncentred", "原点まわり")
NOT_WITH_BY = Message(
    "{option} is for one line, so it cannot be used with --by.",
    "{option} は 1 本の直線のためのオプションなので、--by とは併用できません。",
)
SLOPES = Message("The slope of each group", "グループごとの傾き")
ROLLING_SLOPE = Message("Rolling slope (window: {window})", "移動回帰の傾き（窓: {window}）")
BAND = Message("{level} interval", "{level} 信頼区間")
MORE_ROWS = Message(
    "{count} rows are not shown. --format csv prints them all.",
    "{count} 行を省略しました。すべて表示するには --format csv を指定してください。",
)
MORE_LINES = Message(
    "{count} lines are not shown. to_frame() has them all.",
    "{count} 本の直線を省略しました。to_frame() ですべて取り出せます。",
)
SERIES = Message("series", "系列数")
INDEX = Message("index", "インデックス")
SERIES_SLOPES = Message("The slope of each series", "系列ごとの傾き")
FIRST_GROUPS = Message(
    "the first {count} of {total} groups", "{total} グループのうち最初の {count} 個"
)
ON_IS_TEXT = Message(
    "--on needs times, but {column} does not read as such. For dates, give their --date-format.",
    "--on には時刻の列が必要ですが、{column} は時刻として読めません。"
    "日付なら --date-format で形式を指定してください。",
)
