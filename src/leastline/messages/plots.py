"""The words on plots."""

from leastline.messages import Message

OBSERVED = Message("observed", "測定値")
WITH_SIGMA = Message("observed ± σ", "測定値 ± σ")
BY_WEIGHT = Message("observed (larger: more weight)", "測定値（大きいほど重み大）")
LINE = Message("least-squares line", "回帰直線")
CURVE = Message("fitted curve", "回帰曲線")
MEANS = Message("point of means", "平均値の点")
GEOMETRIC_MEANS = Message("point of means (in logs)", "平均値の点（対数で平均）")
CONFIDENCE_BAND = Message("{level} confidence band", "{level} 信頼区間")
PREDICTION_BAND = Message("{level} prediction band", "{level} 予測区間")
NO_POINTS_KEPT = Message("The points themselves were not kept.", "個々の点は保存されていません。")
PER_CELL = Message("points per cell", "1 マスあたりの点の数")

RESIDUALS = Message("Residuals: observed minus fitted", "残差（測定値 − 予測値）")
RESIDUAL = Message("residual", "残差")
RESIDUAL_OF_LOG = Message("residual of ln y", "ln y の残差")
WEIGHTED_RESIDUALS = Message("Weighted residuals", "重み付き残差")
TIMES_ROOT_WEIGHT = Message("{residual} × √weight", "{residual} × √重み")
OVER_SIGMA = Message("{residual} / σ", "{residual} / σ")

SQUARES = Message("Residuals as squares: S = {loss}", "残差の正方形：S = {loss}")
SQUARED_RESIDUAL = Message("area: residual²", "面積：残差の 2 乗")
WEIGHTED_SQUARE = Message("area: weight × residual², to scale", "面積：重み × 残差の 2 乗に比例")
LARGEST_SQUARES = Message("{what} (the {count} largest)", "{what}（大きい順に {count} 個）")

CONTOURS = Message("Contours of the sum of squares S(a, b)", "残差平方和 S(a, b) の等高線")
PARABOLA = Message("The sum of squares S(a)", "残差平方和 S(a)")
SLOPE = Message("slope a", "傾き a")
INTERCEPT = Message("intercept b", "切片 b")
HEIGHT = Message("height", "高さ")
HEIGHT_AT = Message("{height} at {place}", "{place} での{height}")
HEIGHT_ON = Message("{height} on {place}", "{place} での{height}")
MINIMUM = Message("minimum, S = {loss}", "最小値 S = {loss}")

QQ = Message("Normal Q-Q plot", "正規 Q-Q プロット")
NORMAL_QUANTILE = Message("quantile of the normal distribution", "正規分布の分位点")
STANDARDIZED = Message("standardised residual", "標準化残差")
INFLUENCE = Message("How much each row moves the line", "各行が直線に与える影響")
ROW = Message("row", "行")
COOKS_DISTANCE = Message("Cook's distance", "クックの距離")
NO_SCATTER = Message(
    "Undefined: the points do not scatter about the line.",
    "直線のまわりにばらつきがないため、求められません。",
)

UNITS_SINCE = Message("{unit} since {time}", "{time} からの経過時間、単位: {unit}")
TIME = Message("time", "時間")
DATE = Message("date", "日時")

# For each step between ticks, from years to seconds: a tick, a tick that starts a larger unit,
# and the note in the corner. These are the three lists of Matplotlib's ConciseDateFormatter.
DATE_TICKS = Message("%Y|%b|%d|%H:%M|%H:%M|%S.%f", "%Y年|%m月|%d日|%H:%M|%H:%M|%S.%f")
FIRST_DATE_TICKS = Message("|%Y|%b|%b %d|%H:%M|%H:%M", "|%Y年|%m月|%m月%d日|%H:%M|%H:%M")
DATE_CORNERS = Message(
    "|%Y|%b %Y|%Y-%m-%d|%Y-%m-%d|%Y-%m-%d %H:%M",
    "|%Y年|%Y年%m月|%Y-%m-%d|%Y-%m-%d|%Y-%m-%d %H:%M",
)

BAD_SUFFIX = Message(
    "Cannot tell what kind of image {path} should be. End its name with .png, .svg or .pdf.",
    "{path} の画像形式が分かりません。拡張子を .png、.svg、.pdf のいずれかにしてください。",
)
BAD_COLOR = Message(
    'color must be one Matplotlib colour, such as "black", not {value}.',
    'color には {value} ではなく、"black" など Matplotlib の色を 1 つ指定してください。',
)
BAD_MARKER = Message(
    'marker must be a Matplotlib marker, such as "o", "s" or "^", not {value}.',
    'marker には {value} ではなく、"o"、"s"、"^" など Matplotlib のマーカーを指定してください。',
)
NOT_FOR_KIND = Message(
    '{option} does not apply to a plot of the kind "{kind}".',
    '{option} は、種類が "{kind}" のグラフには使えません。',
)
NOT_FOR_MANY = Message(
    "{option} applies to the plot of one line. Pick one with fits[key].",
    "{option} は直線 1 本のグラフにだけ使えます。fits[key] で 1 本を選んでください。",
)
OTHER_SCALES = Message(
    "These axes already show a fit on other scales (dates and numbers, or another unit or origin). "
    "Draw this one on axes of its own.",
    "この Axes には、目盛りの取り方（日時か数値か、単位、原点）が異なる直線がすでに描かれています。"
    "別の Axes に描いてください。",
)
NOT_AXES = Message(
    "ax must be one Matplotlib Axes, not {found}.",
    "ax には {found} ではなく、Matplotlib の Axes を 1 つ指定してください。",
)
TOO_MANY_PANELS = Message(
    "One image holds up to {limit} plots. Choose fewer columns of y.",
    "1 つの画像に描ける図は {limit} 枚までです。y の列を減らしてください。",
)
