"""Chinese ways to name a time. Each pattern's groups are its rule's arguments."""

from dataclasses import replace

from reverie_server.text.calendar import Period, Rule, Today, day, months
from reverie_server.text.numbers import HAN_NUMBER, is_rough, number

_DIGITS = str.maketrans("零〇一二三四五六七八九", "00123456789")
_YEAR_STEPS = {"前": -2, "去": -1, "今": 0, "明": 1}
_DAY_STEPS = {"大前": -3, "前": -2, "昨": -1, "今": 0, "明": 1, "后": 2}
_STEPS = {"上上": -2, "上": -1, "这": 0, "本": 0, "下": 1, "下下": 2}
_UNITS = {"分钟": "minute", "小时": "hour", "天": "day", "周": "week", "星期": "week", "礼拜": "week"} | {
    "月": "month",
    "年": "year",
}
_DAY_PARTS = {"早": "morning", "上": "morning", "下": "afternoon", "晚": "night"}
_SEASONS = {"春": 3, "夏": 6, "秋": 9, "冬": 12}
_SHARES = {
    **dict.fromkeys(("初", "上旬"), (0, 1 / 3)),
    **dict.fromkeys(("中", "中旬"), (1 / 3, 2 / 3)),
    **dict.fromkeys(("底", "末", "下旬"), (2 / 3, 1)),
    "上半月": (0, 0.5),
    "下半月": (0.5, 1),
}

_YEAR = r"((?<!\d)(?:19|20)\d\d|二[〇零][〇零一二三四五六七八九]{2}|(?<![以之目提])前|(?<!过)去|今|明)年的?"
_NUMBER = rf"(?<![\d十第])({HAN_NUMBER})"
_SHARE = r"(上旬|中旬|下旬|[上下]半月|初|底|末|中(?![国文心午]))?"
# 上 and 下 also end other words: 线上周三发布 is no "last Wednesday".
_STEP = r"(?<![线晚早马以网加一])(上上|下下|上|这|本|下)一?个?"
_WEEK = "(?:周|星期|礼拜)"
_UNIT = f"个?({'|'.join(_UNITS)})"


def _year(today: Today, text: str | None) -> int | None:
    if text is None:
        return None
    text = text.translate(_DIGITS)
    return int(text) if text.isdigit() else today.now.year + _YEAR_STEPS[text]


def _share(period: Period, share: str | None) -> Period:
    return period.part(*_SHARES[share]) if share else period


def _months(today: Today, year: str | None, first: int, count: int) -> Period:
    return today.yearly(lambda y: months(y, first, count), _year(today, year))


def _date(today: Today, year: str | None, month: str, date: str, last: str | None) -> Period:
    period = today.yearly(lambda y: day(y, number(month), number(date)), _year(today, year))
    if last and number(last) > number(date):
        return replace(period, end=day(period.start.year, period.start.month, number(last)).end)
    return period


def _relative_month(today: Today, step: str, date: str | None, share: str | None) -> Period:
    month = today.unit("month", _STEPS[step])
    return day(month.start.year, month.start.month, number(date)) if date else _share(month, share)


def _week(today: Today, step: str | None, weekday: str | None) -> Period:
    if not weekday:
        return today.unit("week", _STEPS[step or "这"])
    if weekday == "末":
        ahead = today.now.weekday() < 5 and today.looks_back
        return today.unit("weekend", _STEPS[step] if step else -ahead)
    index = 6 if weekday in "日天" else number(weekday) - 1
    return today.weekday_of_week(index, _STEPS[step]) if step else today.weekday(index, 0)


def _day(today: Today, step: str, part: str | None) -> Period:
    return today.day_part(_DAY_STEPS[step], _DAY_PARTS[part[0]] if part else None)


def _whole_year(today: Today, year: str, share: str | None) -> Period:
    return _share(_months(today, year, 1, 12), share)


RULES: list[tuple[str, Rule]] = [
    (rf"(?:{_YEAR})?{_NUMBER}月({HAN_NUMBER})[日号]?(?:[到至~-]({HAN_NUMBER})[日号]|(?<=[日号]))", _date),
    (
        rf"(?:{_YEAR})?{_NUMBER}月(?![一两二三几\d]次)份?{_SHARE}",
        lambda today, year, month, share: _share(_months(today, year, number(month), 1), share),
    ),
    (
        rf"(?:{_YEAR})?([春夏秋冬])[天季]",
        lambda today, year, season: _months(today, year, _SEASONS[season], 3),
    ),
    (
        rf"(?:{_YEAR})?([上下])半年",
        lambda today, year, half: _months(today, year, 1 if half == "上" else 7, 6),
    ),
    (
        rf"(?:{_YEAR})?第?([一二三四1-4])季度",
        lambda today, year, quarter: _months(today, year, number(quarter) * 3 - 2, 3),
    ),
    (rf"{_YEAR}年?(初|底|末)?", _whole_year),
    (rf"{_STEP}月(?:({HAN_NUMBER})[日号]|{_SHARE})", _relative_month),
    (rf"{_STEP}季度", lambda today, step: today.unit("quarter", _STEPS[step])),
    (rf"{_STEP}{_WEEK}(?![期年围边])的?{_WEEK}?([一二三四五六日天末](?![起共直些]))?", _week),
    (rf"(?<![每一两三四几\d])(){_WEEK}([一二三四五六日天末])(?![起共直些次])", _week),
    (r"(?<![以之目提然最说证聪如至当])(大前|前|昨|今|明|后)天(早上|上午|下午|晚上)?", _day),
    (r"(昨|今|明)(?:日|(早|晚))", _day),
    (rf"^{_NUMBER}号(?![线楼机门码])", lambda today, date: today.day_of_month(number(date))),
    (r"(?<!个)半个?月[以之]?前", lambda today: today.ago(2, "week", rough=False)),
    (r"刚才", lambda today: today.past(2, "hour")),
    (r"前段时间|前一?阵子?", lambda today: today.ago(4, "week", rough=True)),
    (r"前[几两些]天|(?<![到在从])那天", lambda today: today.ago(5, "day", rough=True)),
    (
        rf"{_NUMBER}{_UNIT}[以之]?前",
        lambda today, count, unit: today.ago(number(count), _UNITS[unit], is_rough(count)),
    ),
    (
        rf"(?:最近|过去|近|这)的?({HAN_NUMBER}){_UNIT}",
        lambda today, count, unit: today.past(number(count), _UNITS[unit]),
    ),
]

CUE = "[年月天日号周季早晚]|星期|礼拜|小时|分钟|刚才|前[段一阵]"
