"""What is wrong with points that were typed or pasted."""

from leastline.messages import Message

NO_POINTS = Message(
    "There are no points. Type them as pairs, such as (1,2) (2,4) (4,5).",
    "点がありません。(1,2) (2,4) (4,5) のように、x と y の組で入力してください。",
)
AT_POINT = Message("Point {number}, {pair}: {reason}", "{number} 番目のデータ {pair}：{reason}")

MISSING = Message("{axis} is missing.", "{axis} の値がありません。")
NOT_A_NUMBER = Message("{cell} is not a number.", "{cell} は数値として読めません。")
OUT_OF_RANGE = Message(
    "{cell} is too large, too small or too long.",
    "{cell} は大きすぎるか、小さすぎるか、長すぎます。",
)
OVER_ZERO = Message("{cell} divides by 0.", "{cell} は分母が 0 です。")
TOO_MANY = Message(
    "There are {count} values, but a point has just x and y.",
    "値が {count} 個あります。1 つの点には x と y の 2 つだけを書いてください。",
)
UNCLEAR_COMMA = Message(
    "The comma in {cell} could be read in more than one way. Write a decimal point, or leave it "
    "out.",
    "{cell} のコンマの意味が 1 つに決まりません。小数点ならピリオドに直し、"
    "桁区切りなら取り除いてください。",
)
PAIR_OR_DECIMAL = Message(
    "{cell} could be one number or a pair. Put each point in brackets, or write decimal points.",
    "{cell} が 1 つの小数か、x と y の組か分かりません。各点をかっこで囲むか、"
    "小数点をピリオドにしてください。",
)
