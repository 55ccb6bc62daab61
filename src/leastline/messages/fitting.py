"""What is said when sums or a fit cannot give what was asked."""

from leastline.messages import Message

TOO_FEW_POINTS = Message(
    "A line needs at least {needed} usable points, but only {n} is left "
    "({dropped} dropped as missing).",
    "直線を求めるには有効な点が {needed} 個以上必要ですが、{n} 個しかありません"
    "（欠測で除いた行: {dropped}）。",
)
NO_POINTS = Message(
    "There are no usable points to fit ({dropped} dropped as missing).",
    "有効な点が 1 つもありません（欠測で除いた行: {dropped}）。",
)
CONSTANT_X = Message(
    "x is constant (all x values are equal), so every slope fits equally well. "
    "A line needs at least two different x values.",
    "x がすべて同じ値なので、傾きが 1 つに決まりません。異なる x の値が 2 つ以上必要です。",
)
ZERO_X = Message(
    "x is constant at 0, so every line through the origin fits equally well. "
    "It needs a point whose x is not 0.",
    "x がすべて 0 なので、原点を通る直線の傾きが決まりません。x が 0 でない点が必要です。",
)
UNLIKE_SUMS = Message(
    "These sums cannot be combined: one has {left}, the other {right}.",
    "種類の異なる和は合成できません。一方は {left}、もう一方は {right} です。",
)
IMPOSSIBLE_DIFFERENCE = Message(
    "No data has the sums that this subtraction leaves. Subtract only rows that were added.",
    "引き算の結果が、どんなデータの和にもなりません。引けるのは、足したことのある行だけです。",
)
DAMAGED_SUMS = Message(
    "This is not saved leastline sums, or it is damaged. Save the sums again from the data.",
    "leastline で保存した和ではないか、内容が壊れています。データから保存し直してください。",
)
NEWER_SUMS = Message(
    "These sums are in format version {version}, which this leastline does not know. Upgrade it.",
    "この和の形式（バージョン {version}）には対応していません。leastline を更新してください。",
)
NO_ROWS = Message(
    "This fit has no rows: it was made from sums, or from a stream that can be read only once. "
    "Fit the rows in memory instead.",
    "このあてはめは和だけ、または一度しか読めないストリームから求めたため、行を持っていません。"
    "メモリ上のデータからあてはめ直してください。",
)
ROWS_CHANGED = Message(
    "The data has changed since it was fitted, so its rows no longer belong to this line. "
    "Fit it again.",
    "あてはめた後でデータが変更されたため、この直線とは対応しません。あてはめ直してください。",
)
NEEDS_SECOND_PASS = Message(
    "--stderr {stderr} needs a second pass over the rows, which a one-shot stream does not give. "
    "Load the rows into memory, or use classical errors.",
    "--stderr {stderr} では行をもう一度読む必要がありますが、一度きりのストリームでは"
    "できません。メモリに読み込むか、classical を使ってください。",
)
NEEDS_ROWS_IN_ORDER = Message(
    "--stderr {stderr} needs a second pass over the rows in order, but they stay with Dask's "
    "workers. Fit them without Dask, or use classical errors or hc0 to hc3.",
    "--stderr {stderr} では行を順にもう一度読む必要がありますが、行は Dask のワーカーに残ります。"
    "Dask を使わずにあてはめるか、classical または hc0〜hc3 を使ってください。",
)
BAD_LEVEL = Message(
    "{argument} is {value}, but must lie between 0 and 1, such as {example}.",
    "{argument} に {value} は指定できません。{example} のように 0 と 1 の間の値にしてください。",
)
BAD_COUNT = Message(
    "{argument} is {value}, but must be a whole number of at least {least}.",
    "{argument} に {value} は指定できません。{least} 以上の整数にしてください。",
)
LAGS_WITHOUT_NEWEY_WEST = Message(
    "--lags belongs to --stderr newey-west. Give both, or neither.",
    "--lags を使えるのは --stderr newey-west のときだけです。",
)
NOT_FINITE = Message(
    "{argument} must be a finite number, not {value}.",
    "{argument} には {value} ではなく、有限の数を指定してください。",
)
NEEDS_NEW_WEIGHT = Message(
    "This fit was made with {argument}, so the new point needs its own {option} too.",
    "{argument} を使ったあてはめなので、新しい点にも {option} を指定してください。",
)
UNWANTED_NEW_WEIGHT = Message(
    "This fit was not made with {argument}, so the new point cannot have {option}.",
    "{argument} を使っていないあてはめなので、新しい点にも {option} は指定できません。",
)
NOT_POSITIVE = Message(
    "{argument} must be positive and finite.",
    "{argument} は正の有限な値でなければなりません。",
)
NEEDS_ONE_FIT = Message(
    "This takes the result of leastline.fit, not {found}.",
    "{found} ではなく、leastline.fit の結果を渡してください。",
)
SUMS_IN_UNLIKE_UNITS = Message(
    "These sums are in different units ({left} against {right}). Convert the values first.",
    "単位の異なる和は組み合わせられません（{left} と {right}）。先に値を換算してください。",
)
SUMS_WITH_UNITS = Message(
    "Saved sums hold no units. Take the sums of plain numbers, in the unit that you choose.",
    "保存する和には単位を記録できません。単位を決め、単位なしの数値から和を求めてください。",
)
