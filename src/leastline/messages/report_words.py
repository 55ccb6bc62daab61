"""The words of the HTML report."""

from leastline.messages import Message

TITLE = Message("Least-squares line", "最小二乗法による回帰直線")
TITLE_WITH_NAMES = Message("{y} against {x}", "{x} と {y} の関係")

RESULT = Message("Result", "結果")
FINDINGS = Message("What the residuals say", "残差から分かること")
PLOTS = Message("Plots", "グラフ")
TRY = Message("Try a line yourself", "直線を動かしてみる")
WORKING = Message("The working", "計算の過程")
TABLE = Message("The rows", "データと残差の一覧")

NO_ROWS = Message(
    "This line was fitted from totals, so there are no rows to draw, list or check.",
    "この直線は合計だけから求めたため、個々の点の表示や残差の確認はできません。",
)
NOT_DIAGNOSED = Message(
    "The residuals were not checked, since there are over {limit} rows. "
    "To check them, pass --diagnose, or diagnose=True in Python.",
    "{limit} 行を超えるため、残差は調べていません。"
    "調べるには --diagnose（Python では diagnose=True）を指定してください。",
)
NOTHING_TO_CHECK = Message(
    "The line passes through every point, so there is no scatter to check.",
    "直線がすべての点を通るため、調べるばらつきがありません。",
)

CAPTIONS = {
    "fit": Message(
        "The points and the line. The true line is likely to lie in the confidence band.",
        "測定値と回帰直線。信頼区間は、真の直線があると考えられる範囲です。",
    ),
    "residuals": Message(
        "If a line suits the data, the residuals scatter about 0 with no pattern.",
        "直線がデータに合っていれば、残差は 0 のまわりに規則性なく散らばります。",
    ),
    "qq": Message(
        "Residuals from a normal distribution lie near the diagonal.",
        "残差が正規分布に従っていれば、点は直線の近くに並びます。",
    ),
    "influence": Message(
        "The higher a point, the more the line would change without that row.",
        "値が大きいデータほど、それを除いたときに回帰直線が大きく変わります。",
    ),
}
WEIGHTED_CAPTION = Message(
    "If the line and the weights suit the data, the weighted residuals scatter evenly about 0.",
    "直線と重みがデータに合っていれば、重み付き残差は 0 のまわりに同じ幅で散らばります。",
)

HOW_TO_TRY = Message(
    "Drag the handles on the line or the marker on the graph of S, or move the sliders, also with "
    "the arrow keys. Each square stands for one squared residual. How small can you make S?",
    "直線上のつまみや S のグラフ上の印をドラッグするか、スライダーを動かしてください"
    "（矢印キーも使えます）。正方形は残差の 2 乗を表します。S をどこまで小さくできるでしょうか。",
)
WEIGHTED_SQUARES = Message(
    "Each square's area is scaled by its row's weight.",
    "正方形の面積は、各データの重みに比例させています。",
)
SOME_SQUARES = Message(
    "Squares are drawn for {count} of the rows, but S counts them all.",
    "正方形は {count} 個だけ描いていますが、S はすべてのデータから計算しています。",
)
SOME_POINTS = Message(
    "Only {count} of the points are drawn here.", "この図には {count} 個の点だけを描いています。"
)
MAGNIFIED = Message("sides of the squares × ", "正方形の辺の長さ × ")
REACHED = Message("This is the least-squares line.", "これが回帰直線です。")
YOUR_LINE = Message("The line and its residuals", "直線と残差")
LOSS = Message("sum of squares S", "残差平方和 S")
LEAST = Message("least possible S", "S の最小値")
BEST_LINE = Message("Show the best line", "回帰直線を表示")
NEEDS_SCRIPT = Message(
    "Moving the line needs JavaScript.", "直線を動かすには JavaScript を有効にしてください。"
)
SCROLLS = Message("Scroll sideways for the rest →", "横にスクロールすると続きがあります →")
SINCE = Message("since 1970-01-01 UTC", "1970-01-01 UTC 起点")
FITTED = Message("fitted", "予測値")
WEIGHT = Message("weight", "重み")
ELIDED = Message(
    "Of {n} rows, only the first and the last are listed.",
    "全 {n} 個のデータのうち、最初と最後の部分だけを示します。",
)
