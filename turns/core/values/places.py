"""Names of places that can be recognised without a cue: China's provinces and cities, and those of the US."""

from turns.core.values.scan import pattern

_STATES = """
AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut, DE Delaware,
DC District of Columbia, FL Florida, GA Georgia, HI Hawaii, ID Idaho, IL Illinois, IN Indiana, IA Iowa,
KS Kansas, KY Kentucky, LA Louisiana, ME Maine, MD Maryland, MA Massachusetts, MI Michigan, MN Minnesota,
MS Mississippi, MO Missouri, MT Montana, NE Nebraska, NV Nevada, NH New Hampshire, NJ New Jersey,
NM New Mexico, NY New York, NC North Carolina, ND North Dakota, OH Ohio, OK Oklahoma, OR Oregon,
PA Pennsylvania, PR Puerto Rico, RI Rhode Island, SC South Carolina, SD South Dakota, TN Tennessee, TX Texas,
UT Utah, VT Vermont, VA Virginia, WA Washington, WV West Virginia, WI Wisconsin, WY Wyoming
"""
US_STATES = {entry.strip()[:2]: entry.strip()[3:] for entry in _STATES.split(",")}

_CITIES = """
Albuquerque, Anaheim, Atlanta, Austin, Baltimore, Berkeley, Boston, Charlotte, Chicago, Cincinnati,
Cleveland, Columbus, Dallas, Denver, Detroit, El Paso, Fort Worth, Fresno, Honolulu, Houston, Indianapolis,
Jacksonville, Kansas City, Las Vegas, Long Beach, Los Angeles, Louisville, Memphis, Miami, Milwaukee,
Minneapolis, Nashville, New Orleans, New York City, NYC, Oakland, Oklahoma City, Omaha, Orlando,
Philadelphia, Phoenix, Pittsburgh, Portland, Raleigh, Sacramento, Salt Lake City, San Antonio, San Diego,
San Francisco, San Jose, Seattle, Tampa, Tucson, Washington DC, Amsterdam, Bangkok, Barcelona, Beijing,
Berlin, Chengdu, Delhi, Dubai, Dublin, Guangzhou, Hangzhou, Hong Kong, Kuala Lumpur, London, Madrid,
Melbourne, Mexico City, Montreal, Mumbai, Nairobi, Nanjing, New Delhi, Paris, Rome, Seoul, Shanghai,
Shenzhen, Singapore, Sydney, Taipei, Tokyo, Toronto, Vancouver, Wuhan
"""
ENGLISH_PLACES = frozenset((*US_STATES.values(), *(city.strip() for city in _CITIES.split(","))))

# Cities whose names are also everyday words (日照, 来宾, 中卫, 朝阳, 白银) are known only with their 市.
_CHINESE = """
北京 上海 天津 重庆 香港 澳门 台湾 河北 山西 辽宁 吉林 黑龙江 江苏 浙江 安徽 福建 江西 山东 河南 湖北 湖南
广东 海南 四川 贵州 云南 陕西 甘肃 青海 内蒙古 内蒙 广西 西藏 宁夏 新疆 华东 华南 华北 华中 东北 西北 西南
石家庄 唐山 秦皇岛 邯郸 邢台 保定 张家口 承德 沧州 廊坊 衡水 雄安 太原 大同 阳泉 长治 晋城 朔州 晋中 运城
忻州 临汾 吕梁 呼和浩特 包头 乌海 赤峰 通辽 鄂尔多斯 呼伦贝尔 巴彦淖尔 乌兰察布 沈阳 大连 鞍山 抚顺 本溪
丹东 锦州 营口 阜新 辽阳 盘锦 铁岭 朝阳市 葫芦岛 长春 四平 辽源 通化 白山 松原 白城 延边 哈尔滨 齐齐哈尔
鸡西 鹤岗 双鸭山 大庆 伊春 佳木斯 七台河 牡丹江 黑河 绥化 南京 无锡 徐州 常州 苏州 南通 连云港 淮安 盐城
扬州 镇江 泰州 宿迁 昆山 江阴 常熟 张家港 杭州 宁波 温州 嘉兴 湖州 绍兴 金华 衢州 舟山 台州 丽水 义乌 合肥
芜湖 蚌埠 淮南 马鞍山 淮北 铜陵 安庆 黄山 滁州 阜阳 宿州 六安 亳州 池州 宣城 福州 厦门 莆田 三明市 泉州 漳州
南平 龙岩 宁德 晋江 南昌 景德镇 萍乡 九江 新余 鹰潭 赣州 吉安 宜春 抚州 上饶 济南 青岛 淄博 枣庄 东营 烟台
潍坊 济宁 泰安 威海 日照市 临沂 德州 聊城 滨州 菏泽 郑州 开封 洛阳 平顶山 安阳 鹤壁 新乡 焦作 濮阳 许昌 漯河
三门峡 南阳 商丘 信阳 周口 驻马店 武汉 黄石 十堰 宜昌 襄阳 鄂州 荆门 孝感 荆州 黄冈 咸宁 随州 恩施 长沙 株洲
湘潭 衡阳 邵阳 岳阳 常德 张家界 益阳 郴州 永州 怀化 娄底 广州 韶关 深圳 珠海 汕头 佛山 江门 湛江 茂名 肇庆
惠州 梅州 汕尾 河源 阳江 清远 东莞 中山 潮州 揭阳 云浮 南宁 柳州 桂林 梧州 北海 防城港 钦州 贵港 玉林 百色
贺州 河池 来宾市 崇左 海口 三亚 儋州 成都 自贡 攀枝花 泸州 德阳 绵阳 广元 遂宁 内江 乐山 南充 眉山 宜宾 广安
达州 雅安 巴中 资阳 贵阳 六盘水 遵义 安顺 毕节 铜仁 昆明 曲靖 玉溪 保山 昭通 丽江 普洱市 临沧 大理 西双版纳
拉萨 日喀则 昌都 林芝 西安 铜川 宝鸡 咸阳 渭南 延安 汉中 榆林 安康市 商洛 兰州 嘉峪关 金昌 白银市 天水 武威
张掖 平凉 酒泉 庆阳 定西 陇南 西宁 海东 银川 石嘴山 吴忠 固原 中卫市 乌鲁木齐 克拉玛依 吐鲁番 哈密 喀什 伊犁
台北 高雄 台中 新竹 浦东 海淀 新加坡 日本 韩国 美国 英国 德国 法国 加拿大 澳大利亚 越南 泰国 马来西亚
"""
CHINESE_PLACES = frozenset(_CHINESE.split())

_ENGLISH = "|".join(sorted(name.lower() for name in ENGLISH_PLACES))
# In capitals only, since "in", "or" and "me" are also states.
_STATE_CODE = pattern(rf"\b(?:{'|'.join(US_STATES)})[ ,]+$")
_KNOWN_PLACE = pattern(rf"(?:\b(?:{_ENGLISH})|{'|'.join(sorted(CHINESE_PLACES))}|[市区县省])[ ,]*$")
_LONGEST = 24


def place_ending_at(text: str, position: int) -> int | None:
    """Where the known place starts that stands just before a position, as Chicago does in "Chicago 60623"."""
    start = max(0, position - _LONGEST)
    before = text[start:position]
    found = _KNOWN_PLACE.search(before.lower()) or _STATE_CODE.search(before)
    return start + found.start() if found else None
