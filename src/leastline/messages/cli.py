"""What the command line says about its options and its results."""

from leastline.messages import Message

READING = Message("Reading", "読み込み中")
ROWS = Message("{rows:,} rows", "{rows:,} 行")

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

SEE_HELP = Message("{problem} See {command} --help.", "{problem}（使い方: {command} --help）")
UNKNOWN_COMMAND = Message(
    "There is no command {name}.{hint}", "{name} というコマンドはありません。{hint}"
)
COMMAND_FIRST = Message(
    "A command, such as fit, must come before {name}.{hint}",
    "{name} の前に、fit などのコマンドを書いてください。{hint}",
)
UNKNOWN_OPTION = Message(
    "This command has no option {name}.{hint}",
    "このコマンドに {name} というオプションはありません。{hint}",
)
DID_YOU_MEAN = Message(" Did you mean {name}?", "{name} ではありませんか。")
FILE_NEEDED = Message("Name a file to read.", "読み込むファイルを指定してください。")
DATA_NEEDED = Message(
    'Name a file to read, or type the points: --points "(1,2) (2,4) (4,5)".',
    '読み込むファイルを指定するか、--points "(1,2) (2,4) (4,5)" のように点を入力してください。',
)
NO_EFFECT = Message(
    "{option} has no effect without {others}.", "{option} は {others} と一緒に指定します。"
)
OR = Message("{first} or {last}", "{first} か {last}")
FOR_ONE_Y = Message(
    "{option} is for one -y. Run it once for each.",
    "{option} で指定できる -y は 1 つだけです。1 列ずつ実行してください。",
)
SEVERAL_Y_NEED_X = Message(
    "With several -y, name the column of x too: -x COL.",
    "-y を複数指定するときは、-x COL で x の列も指定してください。",
)
FOR_THIS_Y = Message("-y {y}: {problem}", "-y {y}: {problem}")
OPTION_NEEDED = Message("This command needs {option}.", "このコマンドには {option} が必要です。")
VALUE_NEEDED = Message("{option} needs a value.", "{option} の後に値を指定してください。")
TAKES_NO_VALUE = Message("{option} takes no value.", "{option} に値は指定できません。")
NOT_A_WHOLE_NUMBER = Message(
    "{option} takes a whole number, not {value}.",
    "{option} には {value} ではなく整数を指定してください。",
)
TOO_SMALL = Message(
    "{option} must be at least {limit}, not {value}.",
    "{option} には {value} ではなく {limit} 以上の数を指定してください。",
)
TOO_LARGE = Message(
    "{option} must be at most {limit}, not {value}.",
    "{option} には {value} ではなく {limit} 以下の数を指定してください。",
)
