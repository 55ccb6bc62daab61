"""What is said about arguments that cannot be used."""

from leastline.messages import Message

ROW_INDEX = Message("row index {index}", "行インデックス {index}")
NAMED_ARGUMENT = Message("{argument} ({name})", "{argument}（{name}）")

NOT_A_COLUMN = Message(
    "{column} must be a sequence of numbers, not {found}.",
    "{column} には {found} ではなく、数値の並びを指定してください。",
)
NOT_ONE_COLUMN = Message(
    "{column} has shape {shape}, but must be one column. "
    "leastline fits one predictor; for a line per series, use fit_along.",
    "{column} の形状は {shape} ですが、1 列でなければなりません。"
    "説明変数は 1 つだけです。系列ごとに直線を求めるには fit_along を使ってください。",
)
WRONG_TYPE = Message(
    "{column} holds {found} values, not real numbers. Convert them to numbers or dates first.",
    "{column} の値は実数ではなく {found} です。先に数値か日付に変換してください。",
)
WRONG_VALUE = Message(
    "{column} holds {value} ({place}), which is not {wanted}. Convert or remove it.",
    "{column} の値 {value}（{place}）は{wanted}ではありません。変換するか取り除いてください。",
)
A_NUMBER = Message("a real number", "実数")
A_DATE = Message("a date", "日付")
A_DURATION = Message("a duration", "時間の長さ")
MIXED_ZONES = Message(
    "{column} mixes times with and without a time zone. Give all of them a zone, or none.",
    "{column} にタイムゾーンのある時刻とない時刻が混在しています。どちらかに統一してください。",
)
OUT_OF_RANGE = Message(
    "{column} holds a number outside the range of float64 ({place}). Rescale the column.",
    "{column} に float64 の範囲を超える数があります（{place}）。単位を変えてください。",
)
ONLY_X_IS_TIME = Message(
    "{column} holds dates or durations, which only x may. Convert them to numbers in the unit "
    "that you want.",
    "{column} が日付または時間ですが、それを使えるのは x だけです。"
    "必要な単位の数値に変換してください。",
)
UNEQUAL_LENGTHS = Message(
    "{first} has {first_length} values but {second} has {second_length}. "
    "They must have the same length.",
    "{first} の値は {first_length} 個ですが、{second} は {second_length} 個です。"
    "長さをそろえてください。",
)
DIFFERENT_INDEXES = Message(
    "{first} and {second} have different indexes, so their rows may not belong together. "
    "Align them, or pass .to_numpy() to pair them by position.",
    "{first} と {second} のインデックスが異なるため、行の対応が分かりません。"
    "インデックスをそろえるか、位置で対応させるなら .to_numpy() を渡してください。",
)
LABELS_ARE_NOT_X = Message(
    "x is None, but the labels of y are not one level of numbers or times. Convert them (for "
    "dates as text, with pd.to_datetime), or pass x: one level of the index, or range(n) for "
    "0, 1, 2 ...",
    "x が None ですが、y のラベルが 1 階層の数値または時刻ではありません。ラベルを変換する"
    "（文字列の日付なら pd.to_datetime）か、x にインデックスの 1 階層、"
    "または 0, 1, 2 … なら range(n) を指定してください。",
)
UNIT_UNWANTED = Message(
    "{argument} is in {unit}, but the values that it goes with have no unit to convert it to. "
    "Give both a unit, or pass plain numbers in the same unit.",
    "{argument} の単位は {unit} ですが、対応する値に単位がないため換算できません。"
    "両方に単位を付けるか、同じ単位の数値を渡してください。",
)
UNIT_UNLIKE = Message(
    "{argument} is in {unit}, which cannot be converted to {wanted}. Pass it in that unit.",
    "{argument} の単位 {unit} は {wanted} に換算できません。{wanted} の値で渡してください。",
)
UNITS_IN_A_LIST = Message(
    "{argument} is a list of quantities, whose units may differ. Join them with np.stack.",
    "{argument} は単位付きの量のリストで、単位がそろっているとは限りません。"
    "np.stack で 1 つにまとめてください。",
)
NAME_WITHOUT_DATA = Message(
    "{argument} is the string {name}. Pass its values, or pass data= to use it as a column name.",
    "{argument} に文字列 {name} が指定されています。"
    "値そのものを渡すか、列名として使うなら data= を指定してください。",
)
NOT_A_TABLE = Message(
    "data= must be a data frame, a mapping of columns or an Arrow stream, not {found}.",
    "data= には {found} ではなく、データフレーム、列の辞書、Arrow ストリームを指定してください。",
)
NO_SUCH_COLUMN = Message(
    "There is no column {name} for {argument}.{hint} The columns are: {names}.",
    "{argument} に指定された列 {name} がありません。{hint}列は次のとおりです: {names}",
)
DID_YOU_MEAN = Message(" Did you mean {name}?", "{name} の間違いではありませんか？")
STREAM_NEEDS_NAMES = Message(
    "data= is read in batches, so {argument} must be the name of one of its columns.",
    "data= は分割して読み込むため、{argument} にはその列名を指定してください。",
)
NOT_A_CHOICE = Message(
    "{argument} is {value}, but must be one of: {choices}.",
    "{argument} に {value} は指定できません。次から選んでください: {choices}",
)
WEIGHTS_AND_SIGMA = Message(
    "Give --weights or --sigma, not both: sigma already sets the weights to 1/sigma².",
    "--weights と --sigma は同時に指定できません。sigma を指定すると重みは 1/sigma² になります。",
)
SIGMA_WITH_LOG = Message(
    "sigma is in the units of y, so it cannot be used with log y. Fit log(y) yourself, "
    "with sigma / y as its sigma.",
    "sigma は y の単位なので、y の対数とは併用できません。"
    "log(y) を自分で求め、sigma / y を sigma に指定してください。",
)
LOG_OF_TIME = Message(
    "x holds dates or durations, which have no logarithm. Convert them to numbers first.",
    "x は日付または時間なので、対数をとれません。先に数値に変換してください。",
)
PER_NEEDS_TIME = Message(
    "--per {per} needs dates or durations as x, but x holds plain numbers. Leave it out, "
    "or read x as dates (for years in a file: --date-format %Y).",
    "--per {per} を使えるのは x が日付か時間のときだけですが、x は数値です。"
    "これを外すか、x を日付として読んでください（ファイルの年なら --date-format %Y）。",
)
INFINITE = Message(
    "{column} holds an infinite value ({place}). Remove the row, or mark the value as missing.",
    "{column} に無限大があります（{place}）。その行を取り除くか、欠測にしてください。",
)
NEGATIVE_WEIGHT = Message(
    "{column} holds a negative value ({place}). A weight must be 0 or more.",
    "{column} に負の値があります（{place}）。重みは 0 以上でなければなりません。",
)
MISSING = Message(
    "{column} has a missing value ({place}). Fill it in, or leave it out with --missing drop.",
    "{column} に欠測があります（{place}）。値を補うか、--missing drop でその行を除いてください。",
)
NO_LOGARITHM = Message(
    "{column} holds {value} ({place}), which has no logarithm. A log fit needs positive values.",
    "{column} の値 {value}（{place}）は対数をとれません。すべて正の値でなければなりません。",
)
NO_WEIGHT = Message(
    "{column} holds {value} ({place}), so the weight 1/sigma^2 cannot be used. "
    "It needs a positive value, and a result within the range of float64.",
    "{column} の値 {value}（{place}）からは重み 1/sigma^2 を求められません。"
    "値が正で、結果が float64 の範囲に収まる必要があります。",
)
WRONG_KIND_OF_X = Message(
    "The line was fitted to {fitted} as x, but was given {given}. Pass the same kind.",
    "この直線の x は{fitted}ですが、{given}が渡されました。同じ種類の値を渡してください。",
)
OTHER_CALENDAR = Message(
    "{column} has a date of the calendar {given}, where one of {wanted} is needed.",
    "{column} に暦が {given} の日付がありますが、{wanted} の日付が必要です。",
)
NOT_IN_CALENDAR = Message(
    "{argument} is {value}, which is not a date such as 2050-01-30 in the calendar {calendar}.",
    "{argument} の {value} は、暦 {calendar} の日付（2050-01-30 など）ではありません。",
)
CALENDAR_NOT_HERE = Message(
    "{column} has dates of the calendar {calendar}, which can only be a 1-D x, or on.",
    "{column} は暦が {calendar} の日付です。これは 1 次元の x か on にしか使えません。",
)
KINDS = {
    "number": Message("numbers", "数値"),
    "date": Message("dates", "日付"),
    "duration": Message("durations", "時間の長さ"),
}
NOT_ISO_DATE = Message(
    "{argument} is {value}, which is not a date such as 2030-01-31.",
    "{argument} の {value} は、2030-01-31 のような日付ではありません。",
)
REPEATED_COLUMN = Message(
    "Several columns are named {name}, so {argument} could be any of them. Rename them.",
    "{name} という名前の列が複数あるため、{argument} がどれか決まりません。名前を変えてください。",
)
UNLIKE_COLUMNS = Message(
    "The columns of {argument} hold different kinds of value. Pass only those to fit.",
    "{argument} の列に種類の異なる値があります。あてはめる列だけを渡してください。",
)
OBJECT_TIMES = Message(
    "x holds times as Python objects, whose unit Dask cannot know. Give it a datetime dtype.",
    "x の時刻が Python のオブジェクトのため、Dask には単位が分かりません。"
    "日時の dtype にしてください。",
)
