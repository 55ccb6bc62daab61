"""The examples, as the fields of a link. All of their data is made up."""

from leastline.messages import Message

EXAMPLES: dict[Message, dict[str, Message | str]] = {
    Message("Three points, by hand", "3 点（手計算）"): {"x": "1,2,4", "y": "2,4,5"},
    Message("A spring", "ばねの伸び"): {
        "xname": Message("load (N)", "荷重 (N)"),
        "yname": Message("extension (mm)", "伸び (mm)"),
        "x": "0.5,1.0,1.5,2.0,2.5,3.0,3.5,4.0",
        "y": "12.1,25.4,36.8,50.3,61.2,75.0,86.1,99.7",
    },
    Message("Study and marks: one odd point", "勉強時間と点数（外れ値あり）"): {
        "xname": Message("study (h)", "勉強時間 (h)"),
        "yname": Message("mark", "点数"),
        "x": "1,2,2.5,3,4,5,6,7,8,9",
        "y": "42,51,47,58,60,71,69,80,35,91",
    },
    Message("Ohm's law, with error bars", "オームの法則（誤差棒つき）"): {
        "xname": Message("current (A)", "電流 (A)"),
        "yname": Message("voltage (V)", "電圧 (V)"),
        "x": "0.1,0.2,0.3,0.4,0.5,0.6",
        "y": "1.3,2.2,3.8,4.5,6.3,6.9",
        "sigma": "0.2,0.2,0.3,0.3,0.4,0.4",
        "errors": "1",
        "origin": "1",
    },
    Message("A pendulum: g from the slope", "単振り子（傾きから g を求める）"): {
        "xname": "L (m)",
        "yname": "T (s)",
        "x": "0.20,0.40,0.60,0.80,1.00,1.20",
        "y": "0.91,1.26,1.56,1.79,2.02,2.19",
        "fy": "T²",
        "derive": "g (m/s²) = 4*pi^2/a",
    },
}
