"""Findings about a fit, and the words of the diagnostic and calibration tables."""

from leastline.messages import Message

CURVED = Message(
    "The data is curved: a bend accounts for {share} of the scatter about the line. "
    "Fit a narrower range of x with {how}, {other}or use a curve.",
    "直線からの系統的なずれがあります。直線のまわりのばらつきの {share} は 2 次項で説明できます。"
    "{how} で x の範囲を狭めるか、{other}曲線をあてはめてください。",
)
EITHER_WAY = Message("{shell} (in Python, {python})", "{shell}（Python では {python}）")
TAKE_A_LOG = Message("try a log fit, ", "対数をとるか、")
DROP_THE_LOG = Message("try other scales for x and y, ", "x と y の尺度を変えるか、")
FREE_THE_INTERCEPT = Message("let the line miss the origin, ", "原点を通る条件を外すか、")
SEASONAL = Message(
    "There is a yearly cycle: the month accounts for {share} of the scatter about the line, and "
    "can bias its slope. The common slope of the months is a trend free of the season.{column}"
    "{stderr} To get it:{how}",
    "1 年周期の変動があります。直線のまわりのばらつきの {share} は月の違いで説明でき、"
    "傾きが偏るおそれがあります。月ごとの直線に共通の傾きなら、季節の影響を受けません。"
    "{column}{stderr}求め方:{how}",
)
MONTH_COLUMN = Message(
    " MONTH stands for a column of each row's month.", "MONTH は各行の月が入った列です。"
)
WITHOUT_STDERR = Message(" Leave stderr out.", "stderr は外してください。")
OUTLIER = Message(
    "Row {row} ({point}) is an outlier, far off the line that the other rows give. "
    "Check it for a mistake, and compare the fit with and without it.",
    "{row} 番目のデータ（{point}）は外れ値の可能性があり、"
    "ほかのデータから求めた直線から大きく離れています。"
    "測定や入力の誤りがないか確かめ、このデータを除いた場合の結果と比べてください。",
)
INFLUENTIAL = Message(
    "Row {row} ({point}) decides the line: the slope rests on this one point. "
    "Check it, and measure more points near it or between it and the rest.",
    "傾きが {row} 番目のデータ（{point}）の 1 点に大きく左右されています。"
    "この値を確かめ、その近くや、ほかの点との間で測定を増やしてください。",
)
UNEQUAL_SPREAD = {
    None: Message(
        "The spread {trend} with x, so the standard errors may mislead. "
        "Weight the rows, or use {errors} standard errors.",
        "x が大きいほどばらつきが{trend}ため、標準誤差が不正確なおそれがあります。"
        "重みを付けるか、標準誤差に {errors} を使ってください。",
    ),
    "weights": Message(
        "Even with these weights, the spread {trend} with x, so the standard errors may mislead. "
        "Try other weights, or use {errors} standard errors.",
        "この重みでも x が大きいほどばらつきが{trend}ため、標準誤差が不正確なおそれがあります。"
        "別の重みを試すか、標準誤差に {errors} を使ってください。",
    ),
    "sigma": Message(
        "Measured against sigma, the spread {trend} with x, so the standard errors may mislead. "
        "Check sigma, or use {errors} standard errors.",
        "sigma に対するばらつきは x が大きいほど{trend}ため、標準誤差が不正確なおそれがあります。"
        "sigma を見直すか、標準誤差に {errors} を使ってください。",
    ),
}
GROWS = Message("grows", "大きくなる")
SHRINKS = Message("shrinks", "小さくなる")
AUTOCORRELATED = Message(
    "The residuals are autocorrelated (r = {r}, {order}), so the p-value is too small and the "
    "intervals too narrow. {advice}",
    "残差に自己相関があります（r = {r}、{order}）。p 値は小さすぎ、信頼区間は狭すぎます。{advice}",
)
USE_EITHER = Message(
    "Use ar1 or newey-west standard errors.", "標準誤差に ar1 か newey-west を使ってください。"
)
USE_NEWEY_WEST = Message(
    "newey-west standard errors allow for this as well as for unequal spread.",
    "newey-west の標準誤差なら、不等分散に加えて自己相関も考慮できます。",
)
OVERDISPERSED = Message(
    "The scatter is {ratio} times what sigma states, so the standard errors are too small. "
    "Check sigma, or use 1/σ² as relative weights instead.",
    "ばらつきが sigma の {ratio} 倍あるため、標準誤差は小さすぎます。"
    "sigma を見直すか、1/σ² を相対的な重みとして使ってください。",
)
TOO_FEW_TO_TEST = Message(
    "There are too few points to test the residuals.", "点が少ないため、残差は検定していません。"
)
NO_FINDINGS = Message(
    "Nothing in the residuals speaks against a straight line.",
    "残差に目立った傾向や外れ値はありません。",
)
NOT_DIAGNOSED = Message(
    "The residuals were not checked, since there are over {limit} rows. --diagnose checks them.",
    "{limit} 行を超えるため、残差は調べていません。調べるには --diagnose を指定してください。",
)

SOURCE = Message("source", "要因")
DOF = Message("dof", "自由度")
SUM_OF_SQUARES = Message("sum of squares", "平方和")
MEAN_SQUARE = Message("mean square", "平均平方")
REGRESSION = Message("regression", "回帰")
RESIDUAL = Message("residual", "残差")
TOTAL = Message("total", "合計")
LACK_OF_FIT = Message("lack of fit", "不適合")
PURE_ERROR = Message("pure error", "純誤差")
LOG_LIKELIHOOD = Message("log-likelihood", "対数尤度")
CURVATURE = Message("curvature F", "2 次項の F 値")
NO_REPLICATES = Message(
    "A lack-of-fit test needs repeated readings at some x, and at least {needed} different x "
    "values. These {n} rows have {levels}.",
    "不適合を検定するには、同じ x での繰り返し測定と、{needed} 種類以上の x が必要です。"
    "この {n} 行の x は {levels} 種類です。",
)

METHOD = Message("method", "方法")
DIN_METHOD = Message(
    "DIN 32645 (α = {alpha}, β = {beta}, k = {k}, readings: {replicates})",
    "DIN 32645（α = {alpha}、β = {beta}、k = {k}、測定 {replicates} 回）",
)
ICH_METHOD = Message(
    "ICH Q2 (3.3 and 10 residual standard deviations, over the slope)",
    "ICH Q2（残差標準偏差の 3.3 倍と 10 倍を傾きで割る）",
)
DECISION_LIMIT = Message("decision limit", "判定限界")
DETECTION_LIMIT = Message("detection limit", "検出限界")
QUANTITATION_LIMIT = Message("quantitation limit", "定量下限")
NO_BLANK = Message(
    "Detection limits are distances from a blank at x = 0, so they need plain numbers as x and "
    "no logarithm.",
    "検出限界はブランク（x = 0）からの距離なので、"
    "x が数値で、対数をとらない場合にだけ求められます。",
)
LIMITS_NEED_EQUAL_SPREAD = Message(
    "DIN 32645 and ICH Q2 take the scatter of a blank from the residuals, which a weighted fit "
    "does not allow. Fit the lowest standards without weights.",
    "DIN 32645 と ICH Q2 はブランクのばらつきを残差から見積もるため、重み付きでは使えません。"
    "低濃度の標準だけを、重みなしであてはめてください。",
)

FITTED = Message("predicted y", "y の予測値")
CONFIDENCE = Message("{level} confidence interval", "{level} 信頼区間")
PREDICTION = Message("{level} prediction interval", "{level} 予測区間")
FROM_TO = Message("{low} to {high}", "{low} ～ {high}")
INVERSE = Message("x (inverse prediction)", "x（逆推定）")
UNBOUNDED = Message(
    "unbounded: the slope cannot be told from 0", "定まりません（傾きが 0 と区別できない）"
)
EXTRAPOLATED = Message("extrapolated", "外挿")

CROSSING = Message("line reaches y at", "直線が y に達する x")
ONSET = Message("band first holds y at", "信頼帯が初めて y を含む x")
NEVER = Message("never", "なし")
OPEN_ENDS = Message("no limit", "下限なし"), Message("no limit", "上限なし")
AHEAD = Message("ahead of the data", "データの範囲より先")
WITHIN = Message("within the data", "データの範囲内")
BEHIND = Message(
    "behind the data: the line leads away from this y", "データの範囲より前（直線は遠ざかる向き）"
)
BEHIND_THE_MEAN = Message("behind the middle of the data", "データの中心より前")
QUANTITY = Message("quantity", "求める量")
VALUE = Message("value ± standard error", "値 ± 標準誤差")
P_OF_ZERO = Message("p (= 0)", "p 値（= 0）")

# Programs written for SciPy match on how these begin.
BAD_ALTERNATIVE = Message(
    "`alternative` must be 'less' or 'greater' for a one-sided test, or else 'two-sided'.",
    "alternative は、片側検定なら 'less' か 'greater'、両側検定なら 'two-sided' です。",
)
CONTAINS_NAN = Message(
    "The input contains nan values, and nan_policy is 'raise'.",
    "入力に NaN があり、nan_policy が 'raise' です。",
)
INCOMPATIBLE_SHAPES = Message(
    "Array shapes are incompatible for broadcasting: x is {x} and y is {y}.",
    "x の形状 {x} と y の形状 {y} はブロードキャストできません。",
)
TOO_SMALL = Message(
    "One or more samples are too small for a line, which needs two points. Their results are NaN.",
    "点が 2 個に満たない標本があるため、その結果は NaN です。",
)

NEEDS_READING_WEIGHT = Message(
    "--inverse on a weighted fit needs the reading's own {option}.",
    "重み付きのあてはめで --inverse を使うには、測定値の {option} も指定してください。",
)
INTERVAL = Message("{level} interval", "{level} 信頼区間")
