"""The words of the working. Every symbol is a field, so that each format can typeset it."""

from leastline.messages import Message

TITLE = Message("The least-squares line, step by step", "最小二乗法による回帰直線の求め方")

THE_AIM = Message(
    "We look for the line {line}, with slope {a} and intercept {b}, that fits best.",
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
CALENDAR_DATES = Message(
    "{x} is the time since 1970-01-01 00:00 of the {calendar} calendar, in {unit}.",
    "{x} は暦 {calendar} の 1970-01-01 00:00 からの経過時間（単位：{unit}）です。",
)
FROM_THE_EARLIEST = Message(
    "To keep the numbers short, count from the earliest time {origin}, {start}. With {shift}, "
    "the line is {line}.",
    "桁数を抑えるため、最初の時刻 {origin}（{start}）を起点にします。"
    "{shift} とおくと、直線は {line} と書けます。",
)
FROM_THE_LEAST = Message(
    "To keep the numbers short, count from the least value {origin}, {start}. With {shift}, "
    "the line is {line}.",
    "桁数を抑えるため、最小の値 {origin}（{start}）を起点にします。"
    "{shift} とおくと、直線は {line} と書けます。",
)
DURATIONS = Message("{x} is a duration, in {unit}.", "{x} は時間の長さ（単位：{unit}）です。")
WEIGHTED = Message(
    "Each point has a weight {w}, which goes inside every sum.",
    "各データには重み {w} があり、どの和も重みをかけてとります。",
)
WEIGHTED_BY = Message(
    "Each point has a weight {w}, here {rule}, which goes inside every sum.",
    "各データの重み {w} を {rule} とし、どの和も重みをかけてとります。",
)
FROM_SIGMA = Message(
    "A known standard deviation gives the weight {rule}, inside every sum.",
    "既知の標準偏差から重みを {rule} と定め、どの和も重みをかけてとります。",
)
DROPPED = Message(
    "Rows left out for a missing value: {dropped}.",
    "欠測のあるデータ {dropped} 個は除きました。",
)
ABOUT_DIGITS = Message(
    "The arithmetic is exact. A number that ends in … goes on, and each line shows as many of "
    "its digits as a calculator needs to redo that line. In tables, long entries are rounded, "
    "and totals are those of all rows before rounding.",
    "計算はすべて厳密です。末尾が … の数にはまだ続きがあり、"
    "その式を電卓で確かめるのに必要な桁までを示しています。表の長い数は丸めてありますが、"
    "合計は丸める前のすべてのデータから求めています。",
)

ROW = Message("row", "番号")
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
    "A deviation is a value minus its mean. Add up the squares and products of the deviations. "
    "Multiplying out the brackets shows how the totals above give the same sums more quickly.",
    "値から平均値を引いたものを偏差といいます。偏差の 2 乗の和（偏差平方和）と、"
    "偏差の積の和（偏差積和）を求めます。かっこを展開すると、"
    "上の合計だけからも計算できることが分かります。",
)
VARIANCE = Message(
    "Divided by {count}, {sxx} becomes the variance of {x}, {sxy} the covariance of {x} and {y}, "
    "and {syy} the variance of {y}.",
    "{count} で割ると、{sxx} は {x} の分散に、{sxy} は {x} と {y} の共分散に、"
    "{syy} は {y} の分散になります。",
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
    "Take any line. A point's residual is how far it lies above that line: the observed value "
    "minus the line's value, measured vertically. Below the line, it is negative.",
    "直線を 1 本引いたとき、測定値からその直線による予測値を引いた、"
    "縦方向のずれを残差といいます。点が直線より上にあれば正、下にあれば負です。",
)
THEY_CANCEL = Message(
    "A good line has small residuals, but their plain sum cannot tell us which line that is. "
    "Positive and negative ones cancel: the sum is 0 for every line through the point of means, "
    "however badly it fits.",
    "残差が全体として小さい直線がよい直線です。ただし、残差をそのまま足しても目安にはなりません。"
    "正と負が打ち消し合い、平均値の点（重心）を通る直線なら、"
    "どんな傾きでも和が 0 になるからです。",
)
THEY_CANCEL_AT_ORIGIN = Message(
    "A good line has small residuals, but their plain sum cannot tell us which line that is. "
    "Positive and negative ones cancel, so the sum can be 0 while every point is far from the "
    "line.",
    "残差が全体として小さい直線がよい直線です。ただし、残差をそのまま足しても目安にはなりません。"
    "正と負が打ち消し合い、どの点も直線から遠いのに、和が 0 になることがあるからです。",
)
WHY_SQUARES = Message(
    "So we square them. Absolute values would not cancel either, but they can leave many lines "
    "tied for best, and give no formula. Squares give one answer, by a formula, and it is the "
    "most likely line if the errors are normally distributed. The price is that one wild point "
    "pulls hard on the line.",
    "そこで残差を 2 乗します。絶対値でも打ち消し合いは防げますが、"
    "答えが 1 つに決まらないことがあり、公式も作れません。2 乗なら答えが公式で 1 つに決まり、"
    "誤差が正規分布に従うときには、それが最も確からしい直線になります。その代わり、"
    "大きく外れた点が 1 つあると、直線はその点に強く引かれます。",
)
THE_LOSS = Message(
    "Call the sum of the squared residuals {s}. The data is fixed, so {s} depends only on the "
    "line. The least-squares line is the one that makes {s} smallest.",
    "残差の 2 乗の和（残差平方和）を {s} とします。データは決まっているので、"
    "{s} は直線の選び方だけで変わります。{s} を最小にする直線を回帰直線といいます。",
)
THE_WEIGHTED_LOSS = Message(
    "Multiply each squared residual by its weight, and call the sum {s}. The data is fixed, so "
    "{s} depends only on the line. The least-squares line is the one that makes {s} smallest.",
    "残差の 2 乗に重みをかけた和（残差平方和）を {s} とします。データは決まっているので、"
    "{s} は直線の選び方だけで変わります。{s} を最小にする直線を回帰直線といいます。",
)

BY_CALCULUS = Message("By partial derivatives", "偏微分による導出")
ROUTE = Message("Route {number}. {title}", "解法 {number}：{title}")
DERIVATIVE_IN_B = Message(
    "Hold {a} fixed, and differentiate {s} with respect to the intercept {b}. By the chain rule, "
    "each square gives twice its bracket, times the bracket's own derivative, which is −1.",
    "{a} を定数とみなして、{s} を切片 {b} で偏微分します。合成関数の微分により、2 乗の各項は、"
    "かっこの 2 倍に、かっこの中の微分 −1 をかけたものになります。",
)
FIRST_EQUATION = Message(
    "At its lowest point {s} is level, so this derivative is 0. Divide by −2 and rearrange to "
    "get the first equation.",
    "{s} が最小になるところでは、この偏微分係数は 0 です。−2 で割って移項すると、"
    "第 1 式が得られます。",
)
DERIVATIVE_IN_A = Message(
    "Now hold {b} fixed, and differentiate {s} with respect to the slope {a}. This time the "
    "bracket's own derivative is {minus_x}.",
    "次に {b} を定数とみなして、{s} を傾き {a} で偏微分します。今度は、"
    "かっこの中の微分が {minus_x} になります。",
)
SECOND_EQUATION = Message(
    "This derivative is 0 too, which gives the second equation. Together, the two are called the "
    "normal equations.",
    "この偏微分係数も 0 なので、第 2 式が得られます。"
    "第 1 式と第 2 式を合わせて正規方程式といいます。",
)
THROUGH_THE_MEANS = Message(
    "Divide by {count}. This says that the line passes through the point of means, "
    "{centre}, and gives {b} as soon as we know {a}.",
    "両辺を {count} で割ると、回帰直線が点 {centre}（重心）を通ることが分かります。"
    "{a} が決まれば、この式から {b} も決まります。",
)
ELIMINATE_B = Message(
    "Put {intercept} into the second equation, so that {a} is the only unknown.",
    "{intercept} を第 2 式に代入して、{a} だけの式にします。",
)
GATHER_A = Message(
    "Use {total}, multiply out, and gather the terms in {a} on the left.",
    "{total} を使ってかっこを展開し、{a} を含む項を左辺にまとめます。",
)
KNOWN_BRACKETS = Message(
    "We have met both sides already: the bracket is {sxx}, and the right side is {sxy}. Divided "
    "by {count}, they are the variance and the covariance.",
    "左辺のかっこは {sxx} に、右辺は {sxy} にほかなりません。両辺を {count} で割ると、"
    "分散と共分散の式になります。",
)
THE_SLOPE = Message(
    "So the slope is the covariance divided by the variance of {x}.",
    "したがって、傾きは共分散を {x} の分散で割ったものになります。",
)
THE_INTERCEPT = Message(
    "The intercept follows from the point of means.",
    "切片は、回帰直線が重心を通ることから求まります。",
)
A_MINIMUM = Message(
    "A level point could also be a peak or a saddle, so differentiate once more. Both {second} "
    "and the determinant of the Hessian, {hessian}, are positive, which makes it the minimum of "
    "{s}.",
    "偏微分係数が 0 になる点は極大点や鞍点のこともあるので、もう一度偏微分して確かめます。"
    "{second} とヘッセ行列式 {hessian} がともに正なので、{s} はここで最小になります。",
)
PUT_BACK = Message(
    "For the least value of {s}, put in {intercept}, multiply out, and then put in {slope}.",
    "{s} に {intercept} を代入して展開し、さらに {slope} を代入すると、最小値が得られます。",
)
PUT_SLOPE_BACK = Message(
    "For the least value of {s}, multiply out, and put in {slope}.",
    "{s} を展開して {slope} を代入すると、最小値が得られます。",
)

BY_DERIVATIVE = Message("By differentiation", "微分による導出")
DERIVATIVE = Message(
    "Differentiate {s} with respect to the slope {a}. By the chain rule, each square gives twice "
    "its bracket, times the bracket's own derivative, which is {minus_x}.",
    "{s} を傾き {a} で微分します。合成関数の微分により、2 乗の各項は、かっこの 2 倍に、"
    "かっこの中の微分 {minus_x} をかけたものになります。",
)
NORMAL_EQUATION = Message(
    "At its lowest point {s} is level, so the derivative is 0. Divide by −2 and rearrange to get "
    "the normal equation.",
    "{s} が最小になるところでは、微分係数は 0 です。−2 で割って移項すると、"
    "正規方程式が得られます。",
)
SOLVE_FOR_SLOPE = Message("Solve it for the slope.", "これを解いて傾きを求めます。")
CURVES_UP = Message(
    "This is the minimum of {s}, because the second derivative is positive.",
    "2 階の微分係数が正なので、{s} はここで最小になります。",
)

BY_SQUARE = Message("By completing the square", "平方完成による導出")
EXPAND = Message(
    "This way needs no calculus. Multiply out one square, and then add up over all the points.",
    "この方法では微分を使いません。まず 2 乗を 1 つ展開し、"
    "それをすべてのデータについて足し合わせます。",
)
EXPAND_WEIGHTED = Message(
    "This way needs no calculus. Multiply out one square, and then add up over all the points, "
    "each times its weight.",
    "この方法では微分を使いません。まず 2 乗を 1 つ展開し、重みをかけて、"
    "すべてのデータについて足し合わせます。",
)
IN_POWERS_OF_B = Message(
    "Arrange {s} in powers of {b}, and use {x_total} and {y_total}.",
    "{s} を {b} について降べきの順に整理し、{x_total} と {y_total} を使います。",
)
SQUARE_IN_B = Message(
    "Complete the square in {b}. Multiplied out, the new square has the two terms in {b} and "
    "also {taken}, so we take that away again.",
    "{b} について平方完成します。平方を展開すると、"
    "{b} を含む 2 項のほかに {taken} が余分に出るので、その分を引いておきます。",
)
COLLECT_THE_REST = Message(
    "No {b} is left outside the square. Multiply out that part and arrange it in powers of {a}: "
    "its three brackets are {sxx}, {sxy} and {syy}.",
    "平方の外には {b} が残っていません。この部分を展開して {a} について整理すると、"
    "3 つのかっこは順に {sxx}、{sxy}、{syy} になります。",
)
SQUARE_IN_A = Message(
    "Complete the square in {a}. The extra term that we must take away is {taken}.",
    "{a} について平方完成します。余分に出る {taken} は引いておきます。",
)
BOTH_VANISH = Message(
    "A square is never negative, so {s} is smallest when both squares are 0, which fixes the "
    "slope and the intercept.",
    "2 乗は負にならないので、2 つの平方がともに 0 のとき {s} は最小になり、"
    "傾きと切片が決まります。",
)
IT_VANISHES = Message(
    "A square is never negative, so {s} is smallest when the square is 0, which fixes the slope.",
    "2 乗は負にならないので、平方が 0 のとき {s} は最小になり、傾きが決まります。",
)
WHAT_IS_LEFT = Message(
    "What is left is the least value of {s}. Any other line adds a square to it.",
    "このとき残る定数項が、{s} の最小値です。ほかの直線では、これに平方の分が加わります。",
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
    "したがって、重心を通る直線はどんな傾きでも同じだけよくあてはまり、"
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
    "Work out each point's fitted value {fitted} and residual {residual} on the line that we "
    "found.",
    "回帰直線を使って、各データの予測値 {fitted} と残差 {residual} を計算します。",
)
RESIDUALS_BALANCE = Message(
    "The residuals must add up to 0, and so must {x} times the residuals. Large terms cancel "
    "here, so with numbers that are cut short, a calculator leaves a tiny remainder.",
    "残差の和と、{x} と残差の積の和は 0 になります。大きな数どうしが打ち消し合うので、"
    "途中で切った数を電卓に入れると、ごくわずかな端数が残ります。",
)
WEIGHTED_RESIDUALS_BALANCE = Message(
    "With their weights, the residuals must add up to 0, and so must {x} times the residuals. "
    "Large terms cancel here, so with numbers that are cut short, a calculator leaves a tiny "
    "remainder.",
    "重みをかけると、残差の和と、{x} と残差の積の和は 0 になります。大きな数どうしが"
    "打ち消し合うので、途中で切った数を電卓に入れると、ごくわずかな端数が残ります。",
)
ONLY_ONE_BALANCE = Message(
    "This total must be 0. With no intercept, the residuals themselves need not add up to 0, nor "
    "the line pass through the means.",
    "次の和は 0 になります。切片がないため、残差そのものの和は 0 になるとは限らず、"
    "回帰直線が重心を通るとも限りません。",
)
SQUARES_ADD_UP = Message(
    "The squares add up to the least value found above.",
    "残差平方和は、上で求めた最小値と一致します。",
)

CORRELATION = Message("Correlation", "相関係数と決定係数")
THE_CORRELATION = Message(
    "A standard deviation is the root of a variance. The covariance divided by both standard "
    "deviations is the correlation coefficient {r}. It lies between −1 and 1, and the nearer it "
    "is to either, the closer the points are to a line.",
    "分散の平方根を標準偏差といい、共分散を 2 つの標準偏差で割ったものを相関係数 {r} といいます。"
    "値は −1 から 1 の間で、−1 か 1 に近いほど、点は直線の近くに並びます。",
)
SLOPE_FROM_R = Message(
    "The slope can be written with {r}, and so always has the same sign.",
    "傾きは {r} を使っても表せます。傾きと相関係数の符号はいつも同じです。",
)
R2 = Message(
    "So can the least value of {s}. That shows that the square of {r} is the share of the "
    "variation in {y} that the line accounts for: the coefficient of determination.",
    "{s} の最小値も相関係数で表せます。この式から、{r} の 2 乗は、"
    "{y} のばらつきのうち回帰直線で説明できる割合だと分かります。これを決定係数といいます。",
)
X_ON_Y = Message(
    "It matters which quantity is {x}. Predicting {x} from {y} gives another line, with slope "
    "{other}. The two slopes multiply to {r2}, so the lines agree only if every point is on them.",
    "どちらの量を {x} にするかで結果は変わります。"
    "{y} から {x} を予測する回帰直線の傾きを {other} とすると、2 つの傾きの積は {r2} です。"
    "2 本が一致するのは、すべての点が一直線上にあるときだけです。",
)
UNCENTRED_R = Message(
    "Through the origin, the correlation coefficient {r} measures {x} and {y} from 0, not from "
    "their means. It cannot be compared with the usual one.",
    "原点を通る直線の相関係数 {r} では、{x} と {y} を平均値からではなく 0 から測ります。"
    "通常の相関係数とは比べられません。",
)
UNCENTRED_R2 = Message(
    "The coefficient of determination also measures the variation in {y} from 0.",
    "決定係数でも、{y} のばらつきを 0 から測ります。",
)
NO_R = Message(
    "{y} has no variation to account for, so the correlation coefficient and the coefficient of "
    "determination are undefined.",
    "{y} にばらつきがないため、相関係数と決定係数は定義できません。",
)

UNCERTAINTIES = Message("Uncertainties", "不確かさ")
SCATTER = Message(
    "Divide {s_min} by the degrees of freedom: the number of points, less one for each "
    "coefficient fitted. The root of that is the residual standard deviation {sigma}, the "
    "typical size of a residual.",
    "{s_min} を自由度（データ数から、求めた係数の個数を引いた数）で割って平方根をとると、"
    "残差標準偏差 {sigma} になります。点が回帰直線からどの程度ばらつくかを表します。",
)
UNIT_WEIGHT_SCATTER = Message(
    "Divide {s_min} by the degrees of freedom, which count points and not weights. The root of "
    "that is {sigma}, the typical size of the residual of a point of weight 1.",
    "{s_min} を自由度（重みではなくデータ数から数えます）で割って平方根をとると、"
    "重み 1 の点の残差標準偏差 {sigma} になります。",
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
    "Measuring again would give a slightly different line. The standard errors estimate by how "
    "much the slope and the intercept would vary.",
    "測定をやり直すと、回帰直線も少し変わります。傾きと切片がどの程度変わるかの目安が、"
    "標準誤差です。",
)
SLOPE_ERROR = Message(
    "Measuring again would give a slightly different line. The standard error estimates by how "
    "much the slope would vary.",
    "測定をやり直すと、回帰直線も少し変わります。傾きがどの程度変わるかの目安が、標準誤差です。",
)
OTHER_ERRORS = Message(
    "That is the classical calculation; the result below has the robust errors that were asked "
    "for instead, which do not follow from the totals alone.",
    "以上は通常の標準誤差ですが、下の結果には、指定された頑健な標準誤差を示します"
    "（これは合計だけからは計算できません）。",
)

BACK_TO_ZERO = Message("The intercept at {x} = 0", "{x} = 0 での切片")
THE_WAY_BACK = Message(
    "Put {shift} into the line. The slope stays the same, and the terms without {x} make up {b}.",
    "直線の式に {shift} を代入します。傾きは変わらず、{x} を含まない項が切片 {b} になります。",
)
FAR_INTERCEPT_ERROR = Message(
    "So far from the data, the slope's error makes that of {b} large.",
    "データから遠く離れた点での値なので、傾きの誤差が効いて {b} の標準誤差は大きくなります。",
)
HEIGHT_AT_START = Message("height at {x} = 0,", "{x} = 0 での値")

DERIVED = Message("Derived quantity: {name}", "不確かさの伝播：{name}")
CALLED = Message("{symbol} = {name}", "{symbol} = {name}")
THE_QUANTITY = Message(
    "Put the line's coefficients into the formula for {f}.",
    "求めた係数を {f} の式に代入します。",
)
THE_NAMED_QUANTITY = Message(
    "Write {f} for {name}, and put the line's coefficients into its formula.",
    "{name} を {f} とおき、求めた係数をその式に代入します。",
)
THE_PARTIALS = Message(
    "The partial derivatives say how fast {f} changes with {a}, and with {b}.",
    "{a} と {b} がそれぞれ少し変わったときに {f} がどれだけ変わるかは、偏微分係数で分かります。",
)
THE_PARTIAL = Message(
    "Only one coefficient is uncertain here. The derivative says how fast {f} changes with it.",
    "この式で不確かさをもつ係数は 1 つだけです。"
    "それが少し変わったときに {f} がどれだけ変わるかは、微分係数で分かります。",
)
THE_COVARIANCE = Message(
    "{a} and {b} come from the same points, so their errors are linked: tilting the line about the "
    "point of means moves the intercept too. Their covariance measures that link.",
    "{a} と {b} は同じデータから求めたので、誤差は独立ではありません。"
    "重心のまわりに直線を傾けると、切片も動くからです。その関係を表すのが共分散です。",
)
ROBUST_COVARIANCE = Message(
    "From here on we use the robust errors that were asked for.",
    "ここからは、指定された頑健な方法で求めた値を使います。",
)
PROPAGATE = Message(
    "Each standard error, times its derivative, is an error in {f}. Add their squares and the term "
    "for the covariance, and take the root. This holds while the errors are small.",
    "それぞれの標準誤差に偏微分係数をかけて 2 乗し、共分散の項と合わせて平方根をとると、"
    "{f} の標準誤差になります。この近似は、誤差が小さいときに成り立ちます。",
)
PROPAGATE_ONE = Message(
    "The coefficient's standard error, times the size of the derivative, is that of {f}. This "
    "holds while the error is small.",
    "係数の標準誤差に微分係数の大きさをかけると、{f} の標準誤差になります。"
    "この近似は、誤差が小さいときに成り立ちます。",
)

A_GUESS = Message("Your own line", "自分で選んだ直線との比較")
YOUR_LINE = Message(
    "Now let the line be the one that you chose.", "ここからは、自分で選んだ直線について考えます。"
)
COST_OF_HEIGHT = Message(
    "Missing the point of means adds this much to {s}.",
    "重心から外れていることによる {s} の増加分は次のとおりです。",
)
COST_OF_SLOPE = Message(
    "Differing from the best slope adds this much to {s}.",
    "傾きが回帰直線と違うことによる {s} の増加分は次のとおりです。",
)
LOSS_OF_GUESS = Message(
    "Your line's sum of squares is the least value plus what is added, so it can never be smaller.",
    "この直線の残差平方和は最小値に増加分を足したものなので、最小値を下回ることはありません。",
)

SHORT_TOTALS = Message("The totals, for {rows} points.", "合計（データ数 {rows}）")
SHORT_SUMS = Message("The means, and the sums about them.", "平均値、偏差平方和、偏差積和")
SHORT_LINE = Message("The slope, the intercept and the correlation.", "傾き、切片、相関係数")
SHORT_SLOPE = Message("The slope, and the uncentred correlation.", "傾きと、原点まわりの相関係数")
SHORT_ERRORS = Message("The scatter and the standard errors.", "残差平方和と標準誤差")

FINDINGS = Message("What the residuals say", "残差から分かること")
CORRELATION_COEFFICIENT = Message("correlation coefficient", "相関係数")
RESULT = Message("Result", "結果")
LINE = Message("line", "回帰直線")
CURVE = Message("curve", "回帰曲線")
THAT_IS = Message("{line}, that is, {own}", "{line}、すなわち {own}")
LABELLED = Message("{label}: {value}", "{label}：{value}")
ESTIMATE = Message("{label} {symbol}: {value}", "{label} {symbol}：{value}")

SETTINGS_OF_A_FIT = Message(
    "data, weights, sigma and log go with a pair (x, y), and through_origin and per with that or "
    "with Sums. For a fit, give them to leastline.fit.",
    "data、weights、sigma、log は (x, y) の組に、"
    "through_origin と per はその組か Sums に使います。"
    "あてはめには leastline.fit で指定してください。",
)
BAD_DERIVE = Message(
    'derive is {value}, but must be a formula such as "g = 4*pi^2/a", or a list of them.',
    "derive に {value} は指定できません。"
    '"g = 4*pi^2/a" のような式か、そのリストを指定してください。',
)
BAD_GUESS = Message(
    "The line to try is {value}, but must be a slope and an intercept, such as 1.5,0.3.",
    "試す直線に {value} は指定できません。1.5,0.3 のように傾きと切片を指定してください。",
)
GUESS_OFF_ORIGIN = Message(
    "This line is held through the origin, so the line to try has only a slope.",
    "原点を通る直線なので、試す直線には傾きだけを指定してください。",
)
