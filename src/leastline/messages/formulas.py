"""What is said about formulas."""

from leastline.messages import Message

POINTED = Message("{problem}\n  {formula}\n  {indent}^", "{problem}\n  {formula}\n  {indent}^")
TOO_LONG = Message(
    "A formula may have at most {limit} characters.", "式は {limit} 文字以内にしてください。"
)
TOO_DEEP = Message(
    "A formula may be at most {limit} steps deep.",
    "式の入れ子や演算の連なりは {limit} 段までです。",
)
POWER_TOO_HIGH = Message(
    "This power is too high: the limit is degree {limit}.",
    "累乗が大きすぎます。次数は {limit} までです。",
)
NO_OPERATOR = Message(
    "An operator is missing. Multiplication is never implied: write 2*x, not 2x. "
    "Put a name with spaces or brackets in `backticks`.",
    "演算子がありません。掛け算の * は省略できません（2x ではなく 2*x）。"
    "空白や括弧を含む列名は `バッククォート` で囲んでください。",
)
EXPECTED = Message('"{sign}" is missing here.', "ここに「{sign}」が必要です。")
STRAY = Message("{sign} cannot stand here.", "ここに {sign} は書けません。")
CUT = Message("The formula ends too soon.", "式が途中で終わっています。")
UNCLOSED = Message("This quotation is never closed.", "引用符が閉じられていません。")
LOGIC_IN_WORDS = Message(
    "Write and, or and not as words.", "条件の組み合わせには and、or、not を使ってください。"
)
AMBIGUOUS_LOG = Message(
    "log is ambiguous. Write ln for the natural logarithm, or log10.",
    "log では底が分かりません。自然対数なら ln、常用対数なら log10 と書いてください。",
)
NO_FUNCTION = Message(
    "There is no function {name}. {hint}", "{name} という関数はありません。{hint}"
)
USAGE = Message("This function is written {usage}.", "この関数は {usage} の形で使います。")
NO_COLUMN = Message("There is no column {name}. {hint}", "{name} という列はありません。{hint}")
MAYBE_TEXT = Message("{problem} Text goes in 'quotes'.", "{problem}文字列は '引用符' で囲みます。")
NEAREST = Message("Did you mean {name}?", "{name} の間違いではありませんか？")
COLUMNS = Message("The columns are {names}.", "列は {names} です。")
SEVERAL_COLUMNS = Message(
    "{name} could be any of {names}. Write the whole name, in `backticks`.",
    "{name} に当てはまる列が複数あります（{names}）。"
    "列名全体を `バッククォート` で囲んで書いてください。",
)
NO_COLUMN_USED = Message(
    "This is neither a column nor a formula that uses one. {hint}",
    "列名でも、列を使った式でもありません。{hint}",
)
RESEMBLES = Message(
    "This resembles the column {name}. Write that name exactly or, "
    "if you mean a formula, put its columns in `backticks`.",
    "列 {name} とよく似ています。その列なら名前を正確に書き、"
    "式のつもりなら式中の列名を `バッククォート` で囲んでください。",
)
NO_CONDITION = Message(
    "A comparison is needed here, such as t > 5.", "ここには t > 5 のような比較が必要です。"
)
STRAY_CONDITION = Message(
    "A value is needed here, not a condition.", "ここには条件ではなく値が必要です。"
)
TEXT_COLUMN = Message(
    "As text, {name} can only be compared with quoted text, by ==, != or in.",
    "文字列としての {name} は、引用符で囲んだ文字列と ==、!=、in で比べることしかできません。",
)
STRAY_TEXT = Message(
    "Quoted text goes only with a column of text or dates. "
    "Write a number without quotes, and a column's name in `backticks`.",
    "引用符で囲んだ文字列は、文字列か日付の列に対してだけ使えます。"
    "数値は引用符なしで、列名は `バッククォート` で囲んで書いてください。",
)
UNLIKE_KINDS = Message(
    "Only two numbers, two dates or two durations can be compared. "
    "A date goes in quotes: '2024-03-01'.",
    "比較できるのは数値どうし、日付どうし、時間の長さどうしだけです。"
    "日付は '2024-03-01' のように引用符で囲んでください。",
)
TIME_ARITHMETIC = Message(
    "Dates and durations can only be subtracted from each other, or a duration added. "
    "A date goes in quotes: '2024-03-01'.",
    "日付や時間の長さでできる計算は、互いの引き算と、時間の長さの足し算だけです。"
    "日付は '2024-03-01' のように引用符で囲んでください。",
)
TIME_AS_WEIGHT = Message(
    "A weight or sigma cannot be worked out from dates or durations. Use a column of numbers.",
    "日付や時間の長さから重みや sigma は計算できません。数値の列を使ってください。",
)
NEEDS_DATE = Message("{function}() needs a date.", "{function}() には日付を渡してください。")
NOT_ISO = Message(
    "This is not a date such as '2024-03-01' or '2024-03-01 09:30'.",
    "日付として読めません。'2024-03-01' や '2024-03-01 09:30' の形で書いてください。",
)
MIXED_ZONES = Message(
    "One of these times has a time zone and the other has none.",
    "タイムゾーンのある時刻とない時刻は、比べることも引くこともできません。",
)
NEEDS_OFFSET = Message(
    "The column's clock skips or repeats this time. Add its offset, such as +01:00.",
    "この時刻は、時計の切り替えのため存在しないか 2 回あります。"
    "+01:00 のように UTC との時差を付けてください。",
)
UNKNOWN_ZONE = Message(
    "The time zone {zone} is not known. Convert the column to one such as Asia/Tokyo.",
    "タイムゾーン {zone} が分かりません。列を Asia/Tokyo などに変換してください。",
)
IN_ROW = Message(
    "The formula has no value at {place}. {problem}", "{place} で式を計算できません。{problem}"
)
DIVISION_BY_ZERO = Message("This divides by zero.", "0 で割っています。")
UNDEFINED = Message("{step} is not defined.", "{step} は定義されていません。")
OVERFLOW = Message(
    "This number is outside the range of float64.", "値が float64 の範囲を超えています。"
)
NO_DATE = Message(
    "There is no date with year {ymd[0]:g}, month {ymd[1]:g} and day {ymd[2]:g}.",
    "{ymd[0]:g} 年 {ymd[1]:g} 月 {ymd[2]:g} 日という日付はありません。",
)
ONLY_A_AND_B = Message(
    "Write arithmetic on a (or slope) and b (or intercept).",
    "a（傾き、slope）と b（切片、intercept）を使った計算式を書いてください。",
)
UNKNOWN_NAME = Message("{name} is not known here. {hint}", "{name} はここでは使えません。{hint}")
NO_DERIVATIVE = Message(
    "This has no finite derivative at the fitted line, so no error can be carried through it.",
    "求めた直線の値では微分係数が定まらないため、誤差を伝播できません。",
)
NOT_A_CONDITION = Message(
    'where must be a condition in a string, such as "t > 5", not {found}.',
    'where には "t > 5" のような条件式を文字列で指定してください（{found} は使えません）。',
)
NOT_TWO_LABELS = Message(
    'labels must be a pair of strings or None, such as ("t (s)", "v (m/s)").',
    'labels には ("t (s)", "v (m/s)") のように、文字列か None を 2 つ指定してください。',
)
UNLIKE_QUANTITIES = Message(
    "The formula {formula} mixes quantities in different units. Work it out on the quantities, "
    "and pass the result.",
    "式 {formula} には単位の異なる量が混ざっています。量のまま計算し、その結果を渡してください。",
)
NO_ROW_NUMBERS = Message(
    "{formula} uses row, but with Dask no partition knows how many rows come before it. "
    "Use a column that numbers the rows.",
    "{formula} は row を使っていますが、Dask では各パーティションの前に何行あるか分かりません。"
    "行番号を入れた列を使ってください。",
)
BARE_SIGMA = Message(
    "--sigma {number} could be a constant or a column's position. Write {number}.0 for the "
    "constant{column}.",
    "--sigma {number} は定数とも列の番号とも読めます。"
    "定数なら {number}.0{column} と書いてください。",
)
OR_THE_COLUMN = Message(", or {name} for the column", "、列なら {name}")
X_FOR_FORMULA = Message(
    "{file} leaves no one column for {option} beside those in the formula. Choose from {names}.",
    "{file} では、式に使った列のほかに {option} にする列が決まりません。"
    "{names} から選んでください。",
)
WHERE_NEEDS_TABLE = Message(
    "where picks rows of a table, given as data=. In an array, set what is not wanted to NaN.",
    "where は data= で渡した表の行を選びます。配列では、使わない値を NaN にしてください。",
)
NONE_KEPT = Message("No row meets the condition {where}.", "条件 {where} に合う行がありません。")
