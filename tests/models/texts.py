"""Model-written questions, each with a passage that answers it."""

ENGLISH_PAIRS = [
    (
        "Which database did we choose for billing?",
        "We went with Postgres for billing because it has to be transactional.",
    ),
    (
        "Which database holds the analytics events?",
        "Analytics events land in ClickHouse; they never change once written.",
    ),
    ("When is Nora's birthday?", "Nora turns 34 on the 12th of June, so keep that weekend free!"),
    ("What does Nora want as a present?", "Nora keeps hinting that she'd love a pasta machine as a present."),
    (
        "Why was the release delayed?",
        "The release slipped a week: the payment provider changed its webhook format.",
    ),
    (
        "How do I restart the worker?",
        "Run `systemctl restart mailer-worker` and then tail /var/log/mailer.log.",
    ),
    ("What is the dog's name?", "Aww, yes!! We adopted a beagle last month and named him Biscuit 🐶"),
    (
        "Where did Ivan travel in the autumn?",
        "Ivan: I spent October in Portugal, mostly surfing near Peniche.",
    ),
    ("tabs or spaces", "Style rule for this repo: four spaces, never tabs, lines up to 100 columns."),
    ("What am I allergic to?", "Just so you know, I'm allergic to penicillin - it gives me a rash."),
    (
        "What caused the memory leak?",
        "The leak came from listeners added in useEffect() with no cleanup function.",
    ),
    ("How much is the rent?", "Rent goes up to €1,240 a month from January, heating included."),
    (
        "Who reviews security changes?",
        "Anything touching auth or security needs a review from Amara before merging.",
    ),
    (
        "Which instrument does Leo play?",
        "Leo has played the clarinet since school and just joined a marching band.",
    ),
    ("When does the pool open?", "The pool opens at 6:30 on weekdays and at 8 on Saturdays."),
    (
        "What did the doctor say about my knee?",
        "Dr. Müller thinks the knee is only sprained: ice, rest, no running.",
    ),
    ("How long are backups kept?", "Nightly backups are kept for 35 days, then deleted by a lifecycle rule."),
    ("Where did I park?", "parked on level 3, row F, next to the lifts"),
    ("What is Mei studying?", "Mei started a master's in marine biology and is researching coral bleaching."),
    (
        "How do I keep bread from being dense?",
        "Dense bread usually means under-proofing. Let the dough double in size.",
    ),
]

OTHER_PAIRS = [
    ("计费系统用什么数据库？", "我们最后决定计费系统使用 PostgreSQL，因为需要事务。"),
    ("小王的生日是哪天？", "小王的生日是六月十二号，记得提前订蛋糕。"),
    ("为什么推迟发布？", "发布推迟了一周，原因是支付接口改了格式。"),
    ("我对什么过敏？", "我对花生过敏，点菜的时候一定要注意。"),
    ("房租多少钱？", "从一月起房租涨到每月4500元，含物业费。"),
    ("妈妈什么时候去医院复查？", "短信：您母亲的复查已预约在3月8日上午9:30，请提前到医院取号。"),
    ("昨晚睡了多久？", "健康记录：昨晚睡眠7小时12分，今日步数8421步。"),
    ("车停在哪里？", "车停在地下二层 B 区，电梯旁边。"),
    ("猫の名前は何ですか？", "先月、猫を飼い始めました。名前はモチです。"),
    ("会議はいつですか？", "次の会議は木曜日の午後三時からです。"),
    ("Wohin ist Jonas gereist?", "Jonas ist im Herbst nach Portugal gereist und hat dort Surfen gelernt."),
    ("Wann öffnet das Schwimmbad?", "Das Schwimmbad öffnet werktags um halb sieben."),
    ("¿Qué instrumento toca Lucía?", "Lucía toca el clarinete desde que tenía ocho años."),
    ("¿Dónde dejé las llaves?", "Dejaste las llaves en el cajón de la cocina."),
    ("Qu'étudie Camille ?", "Camille étudie la biologie marine à Brest."),
    ("Сколько хранятся резервные копии?", "Резервные копии хранятся тридцать пять дней."),
    ("점심에 뭐 먹었어?", "점심에는 회사 근처에서 김치찌개를 먹었어."),
    ("أين يعمل سامي؟", "يعمل سامي في مكتبة الجامعة منذ عامين."),
    ("Qual è il mio colore preferito?", "Il mio colore preferito è il verde scuro."),
    ("Who fixed the login bug?", "登录的 bug 是李明修好的，问题出在 token 过期。"),
]
