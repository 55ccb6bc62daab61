"""What the command line says about its options and its results."""

from leastline.messages import Message

READING = Message("Reading", "読み込み中")
ROWS = Message("{rows:,} rows", "{rows:,} 行")

FITTED = Message("predicted y", "y の予測値")
CONFIDENCE = Message("{level} confidence interval", "{level} 信頼区間")
PREDICTION = Message("{level} prediction interval", "{level} 予測区間")
FROM_TO = Message("{low} to {high}", "{low} ～ {high}")
NO_PREDICTION_INTERVAL = Message(
    "A weighted fit has no prediction interval without --new-weight or --new-sigma.",
    "重み付きのあてはめで予測区間を求めるには、--new-weight か --new-sigma を指定してください。",
)
SAME_OUTPUT = Message(
    "Two outputs have the same name, so one would replace the other.",
    "同じ名前の出力が 2 つあり、一方が上書きされてしまいます。",
)
NOT_A_NUMBER = Message(
    "{option} takes a number, not {value}.", "{option} には {value} ではなく数を指定してください。"
)
KIND_NEEDS_PLOT = Message(
    "--plot-kind says what --plot shows. Name the image too: --plot FILE.",
    "--plot-kind は --plot で描く図の種類です。--plot FILE で保存先も指定してください。",
)
GIVEN_TWICE = Message(
    "{option} can be given only once. Keep the one that you mean.",
    "{option} は 1 回しか指定できません。使うものを 1 つだけ残してください。",
)
SYSTEM_ERROR = Message(
    "The system reported an error: {reason}", "システムでエラーが発生しました: {reason}"
)
