"""The words of the working. Every symbol is a field, so that each format can typeset it."""

from leastline.messages import Message

TITLE = Message("The least-squares line, step by step", "最小二乗法による回帰直線の求め方")

THE_AIM = Message(
    "We look for the line {line}, with slope {a} and intercept {b}, that fits the points best.",
    "データに最もよくあてはまる直線 {line} の傾き {a} と切片 {b} を求めます。",
)
THE_AIM_THROUGH_ORIGIN = Message(
    "We look for the line through the origin, {line}, whose slope {a} fits the points best.",
    "原点を通る直線 {line} のうち、データに最もよくあてはまるものの傾き {a} を求めます。",
)
COLUMN = Message("{symbol}: {name}", "{symbol}：{name}")
LOGARITHM = Message(
    "{symbol} is the natural logarithm of {given}.", "{given} の自然対数を {symbol} とおきます。"
)
DATES = Message(
    "{x} is the time since 1970-01-01 00:00 UTC, in {unit}.",
    "{x} は 1970-01-01 00:00 UTC からの経過時間（単位：{unit}）です。",
)
DURATIONS = Message("{x} is a duration, in {unit}.", "{x} は時間の長さ（単位：{unit}）です。")
WEIGHTED = Message(
    "Each row has a weight {w}, which goes inside every sum.",
    "各行には重み {w} があり、どの和も重みをかけてとります。",
)
FROM_SIGMA = Message(
    "Each row's known standard deviation gives it the weight {rule}, which goes inside every sum.",
    "各行の既知の標準偏差から重みを {rule} と定め、どの和も重みをかけてとります。",
)
DROPPED = Message(
    "Rows left out for a missing value: {dropped}.", "欠測のある {dropped} 行は除きました。"
)
ABOUT_DIGITS = Message(
    "The arithmetic is exact. A number that ends in … goes on, and is shown with enough digits to "
    "redo each step. In tables, long entries are rounded, and totals are those of all rows before "
    "rounding.",
    "計算はすべて厳密です。末尾が … の数は、検算に必要な桁までを示しています。"
    "表の長い数は丸めてありますが、合計はすべての行の丸める前の値から求めています。",
)

ROW = Message("row", "行")
DATE = Message("date", "日時")
TIME_IN = Message("date ({zone})", "日時（{zone}）")
TOTAL = Message("total", "合計")

THE_DATA = Message("The data", "データの整理")
THE_TOTALS = Message(
    "Multiply out each of the {n} rows and add up the columns; the line depends only on these "
    "totals.",
    "{n} 個のデータについて 2 乗と積を表にまとめ、列ごとに合計します"
    "（直線はこの合計だけで決まります）。",
)
ONLY_TOTALS = Message(
    "The {n} rows themselves were not kept, but the line depends only on their totals.",
    "{n} 個のデータそのものは残っていませんが、直線は次の合計だけで決まります。",
)
MEANS = Message(
    "Divide the totals by {count} to get the means.", "合計を {count} で割って平均値を求めます。"
)
WEIGHTED_MEANS = Message(
    "Divide by the total weight {count} to get the weighted means.",
    "重みの合計 {count} で割って、重み付きの平均値を求めます。",
)
CENTRED_SUMS = Message(
    "Add up the squares and products of the deviations from the means; the totals above give the "
    "same values more quickly.",
    "平均値からの偏差について、2 乗の和（偏差平方和）と積の和（偏差積和）を求めます"
    "（上の合計からも計算できます）。",
)
VARIANCE = Message(
    "Divided by {count}, they are the variance of {x} and the covariance of {x} and {y}.",
    "これらを {count} で割ったものが、{x} の分散と、{x} と {y} の共分散です。",
)
ONE_BEST_LINE = Message(
    "A single best line exists exactly when {condition}, as it does here.",
    "最もよい直線がただ 1 つに決まる条件は {condition} で、このデータはそれを満たします。",
)
ALL_EQUAL = Message(
    "A single best line exists only when {condition}, but here every {x} is the same.",
    "最もよい直線がただ 1 つに決まる条件は {condition} ですが、"
    "このデータの {x} はすべて同じ値です。",
)
ALL_ZERO = Message(
    "A single best line exists only when {condition}, but here every {x} is 0.",
    "最もよい直線がただ 1 つに決まる条件は {condition} ですが、このデータの {x} はすべて 0 です。",
)

RESIDUALS_AND_LOSS = Message("Residuals and their squares", "残差と残差平方和")
A_RESIDUAL = Message(
    "A residual is how far a point lies above the line: the observed value minus the fitted "
    "value, measured vertically.",
    "測定値から直線による予測値を引いた、縦方向のずれを残差といいます。",
)
THE_LOSS = Message(
    "Residuals of opposite sign would cancel, so we add up their squares, and call the line that "
    "makes this sum {s} smallest the best.",
    "残差をそのまま足すと正と負が打ち消し合うので、2 乗の和"
    "（残差平方和） {s} を考え、これを最小にする直線を最もよい直線とします。",
)
THE_WEIGHTED_LOSS = Message(
    "Residuals of opposite sign would cancel, so we add up their squares, each times its weight, "
    "and call the line that makes this sum {s} smallest the best.",
    "残差をそのまま足すと正と負が打ち消し合うので、2 乗に重みをかけた和"
    "（残差平方和） {s} を考え、これを最小にする直線を最もよい直線とします。",
)

BY_CALCULUS = Message("Route 1: partial derivatives", "解法 1：偏微分")
DERIVATIVE_IN_B = Message(
    "Hold {a} fixed, and differentiate {s} with respect to the intercept {b}.",
    "{a} を定数とみなして、{s} を切片 {b} で偏微分します。",
)
DERIVATIVE_IN_A = Message(
    "Hold {b} fixed, and differentiate {s} with respect to the slope {a}.",
    "{b} を定数とみなして、{s} を傾き {a} で偏微分します。",
)
NORMAL_EQUATIONS = Message(
    "Where {s} is smallest both derivatives are 0, which gives the two normal equations.",
    "{s} が最小になるところでは 2 つの偏微分がともに 0 になるので、次の正規方程式が得られます。",
)
THROUGH_THE_MEANS = Message(
    "Divided by {count}, the first says that the line passes through the point of means.",
    "第 1 式を {count} で割ると、直線が平均値の点を通ることが分かります。",
)
ELIMINATE_B = Message(
    "Put {intercept} into the second, so that {a} is the only unknown.",
    "{intercept} を第 2 式に代入して、{a} だけの式にします。",
)
THE_SLOPE = Message(
    "So the slope is the covariance divided by the variance of {x}.",
    "したがって、傾きは共分散を {x} の分散で割ったものになります。",
)
THE_INTERCEPT = Message(
    "The intercept follows from the point of means.", "切片は、平均値の点を通ることから求まります。"
)
A_MINIMUM = Message(
    "This is the minimum of {s}, because the second derivative and the determinant of the Hessian "
    "are both positive.",
    "2 階の偏微分とヘッセ行列式がともに正なので、{s} はここで確かに最小になります。",
)
PUT_BACK = Message(
    "Putting this line back into {s} gives its least value.",
    "求めた直線を {s} に代入すると、最小値が得られます。",
)

BY_DERIVATIVE = Message("Route 1: differentiation", "解法 1：微分")
DERIVATIVE = Message(
    "Differentiate {s} with respect to the slope {a}.", "{s} を傾き {a} で微分します。"
)
NORMAL_EQUATION = Message(
    "Where {s} is smallest the derivative is 0, which gives the normal equation.",
    "{s} が最小になるところでは微分が 0 になるので、次の正規方程式が得られます。",
)
SOLVE_FOR_SLOPE = Message("Solve it for the slope.", "これを解いて傾きを求めます。")
CURVES_UP = Message(
    "This is the minimum of {s}, because the second derivative is positive.",
    "2 階の微分が正なので、{s} はここで確かに最小になります。",
)

BY_SQUARE = Message("Route 2: completing the square", "解法 2：平方完成")
IN_POWERS_OF_B = Message(
    "With no calculus at all, first arrange {s} in powers of {b}.",
    "微分を使わない方法として、まず {s} を {b} について降べきの順に整理します。",
)
SQUARE_IN_B = Message("Complete the square in {b}.", "{b} について平方完成します。")
SQUARE_IN_A = Message(
    "Complete the square in {a} in the rest, and call the constant that remains {s_min}.",
    "残りの部分を {a} について平方完成し、定数項を {s_min} とおきます。",
)
BOTH_VANISH = Message(
    "A square is never negative, so {s} is smallest when both squares are 0, which fixes the "
    "slope and the intercept.",
    "2 乗は負にならないので、2 つの平方がともに 0 のとき {s} は最小になり、"
    "傾きと切片が決まります。",
)
ONE_SQUARE = Message(
    "With no calculus at all, complete the square in {a}, and call the constant that remains "
    "{s_min}.",
    "微分を使わない方法として、{a} について平方完成し、定数項を {s_min} とおきます。",
)
IT_VANISHES = Message(
    "A square is never negative, so {s} is smallest when the square is 0, which fixes the slope.",
    "2 乗は負にならないので、平方が 0 のとき {s} は最小になり、傾きが決まります。",
)
WHAT_IS_LEFT = Message(
    "What is left is the least value of {s}.", "このとき残る定数項が、{s} の最小値です。"
)

NO_LINE = Message("Why there is no single line", "直線が 1 つに決まらない理由")
NO_SECOND_SQUARE = Message(
    "Complete the square in {b}: since {sxx} and {sxy} are 0, no term outside the square depends "
    "on the slope.",
    "{b} について平方完成すると、{sxx} と {sxy} が 0 なので、"
    "平方の外には傾きを含む項が残りません。",
)
ALL_AS_GOOD = Message(
    "So every line through the point of means is equally good, whatever its slope, and choosing "
    "one takes a point with a different {x}.",
    "したがって、平均値の点を通る直線はどんな傾きでも同じだけよくあてはまり、"
    "1 つに決めるには {x} の異なる点が必要です。",
)
NO_SLOPE_LEFT = Message(
    "Every term in {a} is 0, so all slopes are equally good, and choosing one takes a point whose "
    "{x} is not 0.",
    "{a} を含む項がすべて 0 になるので、どの傾きでもあてはまりは変わらず、"
    "1 つに決めるには {x} が 0 でない点が必要です。",
)

CHECKS = Message("Checks", "検算")
FITTED_AND_RESIDUALS = Message(
    "Work out each row's fitted value {fitted} and residual {residual} on the line that we found.",
    "求めた直線で、各行の予測値 {fitted} と残差 {residual} を計算します。",
)
RESIDUALS_BALANCE = Message(
    "The residuals of the best line balance: both of these totals are exactly 0.",
    "最もよい直線の残差はつり合っていて、次の 2 つの合計はちょうど 0 になります。",
)
ONLY_ONE_BALANCE = Message(
    "This total is exactly 0, but with no intercept the residuals themselves need not add up to 0, "
    "nor the line pass through the means.",
    "次の合計はちょうど 0 になりますが、切片がないため、残差そのものの合計は 0 になるとは限らず、"
    "直線が平均値の点を通るとも限りません。",
)
SQUARES_ADD_UP = Message(
    "Its sum of squares is the least value found above.",
    "残差平方和は、上で求めた最小値と一致します。",
)

UNCERTAINTIES = Message("Uncertainties", "不確かさ")
SCATTER = Message(
    "The residual standard deviation divides {s_min} by the degrees of freedom: the number of "
    "rows, less one for each coefficient fitted.",
    "{s_min} を自由度（データの個数から、求めた係数の個数を引いた数）で割って平方根をとると、"
    "残差標準偏差になります。",
)
UNIT_WEIGHT_SCATTER = Message(
    "The residual standard deviation of a point of weight 1 divides {s_min} by the degrees of "
    "freedom, which count rows and not weights.",
    "{s_min} を自由度（重みではなくデータの個数から数えます）で割って平方根をとると、"
    "重み 1 の点の残差標準偏差になります。",
)
CHI_SQUARE = Message(
    "With known standard deviations {s_min} is chi-square, to be compared with the degrees of "
    "freedom, here {dof}.",
    "標準偏差が既知のとき {s_min} はカイ二乗値になるので、自由度（ここでは {dof}）と比べます。",
)
NO_FREEDOM = Message(
    "No degree of freedom is left to show the scatter, so the uncertainties are undefined.",
    "自由度が 0 で、ばらつきを見積もる点が残らないため、不確かさは求められません。",
)
STANDARD_ERRORS = Message(
    "These are the standard errors of the slope and of the intercept.",
    "傾きと切片の標準誤差は、次の式で求めます。",
)
SLOPE_ERROR = Message(
    "This is the standard error of the slope.", "傾きの標準誤差は、次の式で求めます。"
)
OTHER_ERRORS = Message(
    "That is the classical calculation; the result below has the robust errors that were asked "
    "for instead, which do not follow from the totals alone.",
    "以上は通常の標準誤差ですが、下の結果には、指定された頑健な標準誤差を示します"
    "（これは合計だけからは計算できません）。",
)
R2 = Message(
    "The coefficient of determination is the share of the variation in {y} that the line accounts "
    "for.",
    "決定係数は、{y} のばらつきのうち直線で説明できる割合です。",
)
UNCENTRED_R2 = Message(
    "Through the origin, the coefficient of determination measures the variation in {y} from 0, "
    "not from its mean.",
    "原点を通る直線の決定係数では、{y} のばらつきを平均値からではなく 0 から測ります。",
)
NO_R2 = Message(
    "{y} has no variation to account for, so the coefficient of determination is undefined.",
    "{y} にばらつきがないため、決定係数は定義できません。",
)

A_GUESS = Message("Your own line", "自分で選んだ直線との比較")
YOUR_LINE = Message(
    "Now let the line be the one that you chose.", "ここからは、自分で選んだ直線について考えます。"
)
COST_OF_HEIGHT = Message(
    "This square is what it costs to miss the point of means.",
    "平均値の点から外れていることによる増加分は、次の平方です。",
)
COST_OF_SLOPE = Message(
    "This square is what it costs to differ from the best slope.",
    "傾きが最もよい値からずれていることによる増加分は、次の平方です。",
)
LOSS_OF_GUESS = Message(
    "Your line's sum of squares is the least value plus its cost, so it can never be smaller.",
    "この直線の残差平方和は最小値に増加分を足したものなので、最小値を下回ることはありません。",
)

RESULT = Message("Result", "結果")
LINE = Message("line", "回帰直線")
CURVE = Message("curve", "回帰曲線")
LABELLED = Message("{label}: {value}", "{label}：{value}")
ESTIMATE = Message("{label} {symbol}: {value}", "{label} {symbol}：{value}")

SETTINGS_OF_A_FIT = Message(
    "through_origin and per go with Sums. For a fit, give them to leastline.fit.",
    "through_origin と per は Sums 用です。あてはめには leastline.fit で指定してください。",
)
BAD_GUESS = Message(
    "The line to try is {value}, but must be a slope and an intercept, such as 1.5,0.3.",
    "試す直線に {value} は指定できません。1.5,0.3 のように傾きと切片を指定してください。",
)
GUESS_OFF_ORIGIN = Message(
    "This line is held through the origin, so the line to try has only a slope.",
    "原点を通る直線なので、試す直線には傾きだけを指定してください。",
)
