"""The words of a comparison between the lines of groups."""

from leastline.messages import Message

EQUAL_SLOPES = Message("equal slopes?", "傾きは等しいか")
EQUAL_INTERCEPTS = Message("equal intercepts, given one slope?", "傾きが共通なら切片は等しいか")
COMMON_SLOPE = Message("common slope", "共通の傾き")
INDEPENDENT = Message("{error}, for independent rows", "{error}（各行は独立と仮定）")
COMPARED = Message("groups compared", "比較したグループ数")
WITH_LEFT_OUT = Message(
    "{count} ({left_out} with no line left out)", "{count}（直線が求まらない {left_out} 個を除く）"
)
HOW_TO_READ = Message(
    "A small p means that the groups differ.", "p 値が小さければ、グループの間に差があります。"
)

AUTOCORRELATED = Message(
    "The residuals are autocorrelated (r = {r}), and these figures do not allow for that: the "
    "p-values may be too small. Allowing for it as AR(1) noise gives a common slope of {slope}.",
    "残差に自己相関がありますが（r = {r}）、上の値はそれを考慮していないため、"
    "p 値が小さすぎるおそれがあります。AR(1) として考慮すると、共通の傾きは {slope} です。",
)
TOO_AUTOCORRELATED = Message(
    "The residuals are autocorrelated (r = {r}), and these figures do not allow for that: the "
    "standard error is too small. The record is too short to tell by how much.",
    "残差に自己相関がありますが（r = {r}）、上の値はそれを考慮していないため、"
    "標準誤差は小さすぎます。データが短く、どの程度かは見積もれません。",
)
UNCHECKED = Message(
    "These figures do not allow for autocorrelation, and the rows were not checked for it: they "
    "are gone, or over {limit}.",
    "上の値は自己相関を考慮していません。行が残っていないか {limit} 行を超えるため、"
    "自己相関の有無も調べていません。",
)

NEEDS_GROUPS = Message(
    "compare takes the result of fit_groups or fit_along, not {found}.",
    "compare には {found} ではなく、fit_groups か fit_along の結果を渡してください。",
)
NOT_WINDOWS = Message(
    "Windows share their rows, so their lines cannot be compared as those of groups can.",
    "移動窓どうしは同じ行を含むため、グループのようには直線を比較できません。",
)
TOO_FEW_LINES = Message(
    "A comparison needs at least two groups that have a line, but there are {count} of {groups}.",
    "比較には直線が求まるグループが 2 つ以上必要ですが、{groups} 個のうち {count} 個だけです。",
)
ONLY_CLASSICAL = Message(
    "A comparison uses classical errors, so it cannot honour --stderr {stderr}. Leave it out: "
    "if the residuals are autocorrelated, a finding then gives the wider error.",
    "比較には通常の標準誤差を使うため、--stderr {stderr} は指定できません。"
    "これを外してください。"
    "残差に自己相関があれば、それを考慮した誤差を所見に示します。",
)
NEEDS_BY = Message(
    "--compare compares the lines of groups. Name their column with --by COL, or give several -y.",
    "--compare はグループごとの直線を比較します。--by COL か、複数の -y も指定してください。",
)
