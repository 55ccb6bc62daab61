"""What is said about Dask collections, clusters and saved sums."""

from leastline.messages import Message

PARTITION_ROW = Message(
    "partition {partition}, row index {index}",
    "パーティション {partition} の行インデックス {index}",
)
UNLIKE_PARTITIONS = Message(
    "{first} and {second} are not partitioned alike, so their rows cannot be paired. "
    "Use columns of one Dask DataFrame, or Dask arrays of known chunk sizes.",
    "{first} と {second} の分割のしかたが異なるため、行を対応づけられません。"
    "同じ Dask DataFrame の列か、チャンクの大きさが分かっている Dask 配列を使ってください。",
)
NO_ROW_NUMBERS = Message(
    "x is None, but Dask does not know where each part of y starts. Pass x.",
    "x が None ですが、y の各部分の開始位置が Dask には分かりません。x を指定してください。",
)
NOT_FOR_DASK = Message(
    "{argument} is Dask data, which cannot be used here. Compute it first.",
    "ここでは {argument} に Dask のデータを使えません。先に compute() してください。",
)
NEEDS_DASK = Message(
    '--scheduler needs Dask. Install leastline with its extra: pip install ".[dask]".',
    '--scheduler には Dask が必要です。pip install ".[dask]" でインストールしてください。',
)
NO_SCHEDULER = Message(
    "Cannot reach a Dask scheduler at {address}: {reason}",
    "{address} の Dask スケジューラーに接続できません: {reason}",
)
CLUSTER_FAILED = Message("The cluster failed: {reason}", "クラスターで処理に失敗しました: {reason}")
NOT_ON_A_CLUSTER = Message(
    "{option} needs the rows, which stay on the workers with --scheduler. Leave one of them out.",
    "{option} には各行の値が必要ですが、--scheduler では行がワーカーに残ります。"
    "どちらかを外してください。",
)
NO_PIPES = Message(
    "Workers read the files themselves, so --scheduler cannot take {path}. Give regular files.",
    "ワーカーがファイルを直接読むため、--scheduler では {path} を使えません。"
    "通常のファイルを指定してください。",
)
IN_FILE = Message("{path}: {problem}", "{path}: {problem}")
CANNOT_READ = Message("It cannot be read: {reason}.", "読み込めません: {reason}")
SAVED_WITHOUT_LINE = Message(
    "The sums are saved, but alone they give no line. {problem}",
    "和は保存しましたが、これだけでは直線は求まりません。{problem}",
)
UNLIKE_FILES = Message(
    "The files hold x as different kinds of value or units of time. Fit them without --scheduler.",
    "ファイルによって x の種類や時間の単位が異なります。--scheduler を付けずに実行してください。",
)
