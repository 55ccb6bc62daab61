"""The words of a fit's printed summary."""

from leastline.messages import Message

SLOPE = Message("slope", "傾き")
INTERCEPT = Message("intercept", "切片")
R = Message("correlation r", "相関係数 r")
R2 = Message("R²", "決定係数 R²")
RESIDUAL_STD = Message("residual std. dev.", "残差標準偏差")
CHI_SQUARE = Message("χ² / dof", "χ² / 自由度")
P_VALUE = Message("p (slope = 0)", "p 値（傾き = 0）")
CONDITION = Message("where", "行の条件")
ROWS_USED = Message("rows used", "データ数")
WEIGHTS = Message("weights", "重み")
PLUS_MINUS = Message("±", "± の意味")
LINE_IN_LOGS = Message("fitted as", "あてはめた式")
DOUBLING_TIME = Message("doubling time", "倍加時間")
HALF_LIFE = Message("half-life", "半減期")

INTERVAL = Message("{level} interval {low} to {high}", "{level} 信頼区間 {low} ～ {high}")
WITH_DROPPED = Message("{n} ({dropped} dropped as missing)", "{n}（欠測の {dropped} 行を除く）")
HELD_AT_ZERO = Message("0 (through the origin)", "0（原点を通る）")
UNCENTRED = Message("{value} (uncentred)", "{value}（原点まわり）")
RELATIVE_WEIGHTS = Message("relative", "相対的な重み")
WEIGHTS_BY = Message("{rule} (relative)", "{rule}（相対的な重み）")
KNOWN_SIGMA = Message("1/σ², from known σ", "1/σ²（σ は既知）")
WEIGHTING = {"weights": RELATIVE_WEIGHTS, "sigma": KNOWN_SIGMA}
NO_FREEDOM = Message(
    "undefined: no point is left over to show the scatter",
    "求められません（ばらつきを見積もる点が残らないため）",
)
SINCE_EPOCH = Message("{unit} since 1970-01-01 UTC", "1970-01-01 UTC からの経過時間、単位: {unit}")
SINCE_EPOCH_OF = Message(
    "{unit} since 1970-01-01, {calendar} calendar",
    "暦 {calendar} の 1970-01-01 からの経過時間、単位: {unit}",
)
CALENDAR_YEAR = Message("year, {calendar} calendar", "年、暦: {calendar}")
IN_UNITS = Message("in {unit}", "単位: {unit}")
ANNOTATED = Message("{name} ({note})", "{name}（{note}）")
PER = Message("per {unit}", "/{unit}")

STANDARD_ERROR = Message("standard error", "標準誤差")
FROM_SIGMA = Message("standard error, from σ", "標準誤差（σ から計算）")
HC = Message(
    "standard error, {name} (robust to unequal spread)", "標準誤差（{name}、不等分散に頑健）"
)
NEWEY_WEST = Message(
    "standard error, Newey-West (lags: {lags}, {order})",
    "標準誤差（Newey-West、ラグ {lags}、{order}）",
)
AR1 = Message(
    "standard error, AR(1) (effective n: {n}, {order})",
    "標準誤差（AR(1)、有効標本サイズ {n}、{order}）",
)
IN_X_ORDER = Message("rows in time order", "時刻の順")
IN_ROW_ORDER = Message("rows in the order given", "入力の行の順")

UNIT = {
    "second": Message("second", "秒"),
    "minute": Message("minute", "分"),
    "hour": Message("hour", "時間"),
    "day": Message("day", "日"),
    "week": Message("week", "週"),
    "month": Message("month", "月"),
    "year": Message("year", "年"),
    "decade": Message("decade", "10年"),
}
UNITS = {per: Message(f"{unit.en}s", unit.ja) for per, unit in UNIT.items()} | {
    "month": Message("months", "か月"),
    "decade": Message("decades", "十年"),
}
