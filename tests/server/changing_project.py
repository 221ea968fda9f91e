"""Model-written sessions in which decisions change. Each is (question, the old session, the new one).

Speakers alternate, the user first. A * marks the turns that state the value.
"""

ENGLISH = [
    (
        "what's the upload size limit?",
        [
            "Users keep uploading huge videos. Can you put a limit on upload size?",
            "*I set the upload size limit to 25 MB in `uploads/config.py`. Larger files get a 413.",
            "Good. Does the form tell them about the limit?",
            "It does, under the file picker.",
        ],
        [
            "*Support says teachers can't attach their slide decks. Bump the cap to 100 MB.",
            "*Done: MAX_UPLOAD_MB is now 100, and nginx's client_max_body_size matches.",
            "thanks",
        ],
    ),
    (
        "which service do we use to send email?",
        [
            "We need to send password reset emails. What should we use?",
            "*Let's use SendGrid for sending email. I added the client and a template.",
            "ok, add the API key to the env example",
            "Added SENDGRID_KEY to .env.example.",
        ],
        [
            "Half of our reset mails land in spam and the bill doubled.",
            "The shared IP pool has a poor reputation. Postmark has dedicated transactional servers.",
            "*Fine, drop SendGrid and go with Postmark.",
            "*I removed the SendGrid client; all outgoing mail goes through Postmark from here on.",
        ],
    ),
    (
        "how many workers does the job queue run now?",
        [
            "The job queue is backing up at night.",
            "*There was one worker. I configured the queue to run 4 workers.",
            "Is that enough for the nightly export?",
            "Yes, the queue drains in ten minutes.",
        ],
        [
            "The box keeps getting OOM-killed around 2am.",
            "Each Celery process holds about 900 MB during exports, so four don't fit.",
            "*Then make it 2.",
            "*Concurrency is down from 4 to 2, and memory peaks at 2.1 GB.",
        ],
    ),
    (
        "what do we use for linting?",
        [
            "*Set up linting please, flake8 is fine.",
            "*Linting is set up with flake8, and runs in pre-commit.",
            "great",
        ],
        [
            "pre-commit takes forever, 40 seconds per commit",
            "*Most of it is flake8 and isort. I replaced both with ruff, which takes 0.3 s.",
            "nice, keep it",
        ],
    ),
    (
        "how long do login sessions last?",
        [
            "How long should people stay logged in?",
            "*Sessions last 30 days, stored in a signed cookie.",
            "Works for me.",
        ],
        [
            "*The security audit wants shorter sessions. 12 hours max.",
            "*SESSION_TTL is 12 hours, and older cookies are rejected.",
            "ship it",
        ],
    ),
    (
        "where is production hosted at the moment?",
        [
            "Where should we deploy this?",
            "*Production is deployed on Heroku, in the EU region, with one web dyno.",
            "Add the deploy steps to the README.",
        ],
        [
            "Heroku is getting too expensive.",
            "*I moved the app and its database over to Fly.io in Amsterdam. DNS points there.",
            "cancel the old plan then",
        ],
    ),
]

CHINESE = [
    (
        "上传文件的大小限制是多少？",
        [
            "用户老是传很大的视频，加个上传大小限制吧。",
            "*上传大小限制设为 25 MB，超过会返回 413。",
            "页面上有提示吗？",
            "有，在选择文件的按钮下面。",
        ],
        [
            "*老师说课件传不上去，放宽到 100 MB。",
            "*已经把 MAX_UPLOAD_MB 调成 100，nginx 那边也同步了。",
            "好的谢谢",
        ],
    ),
    (
        "现在发短信用的是哪家？",
        [
            "注册要发短信验证码，用哪家？",
            "*短信用阿里云，我已经接好了 SDK 和模板。",
            "把密钥写到配置示例里。",
        ],
        [
            "验证码到达率太低了，投诉很多。",
            "*那就不用阿里云了，换腾讯云。",
            "*已切到腾讯云的通道，旧的 SDK 删掉了。",
        ],
    ),
    (
        "日志保留多久？",
        ["日志要保留多久比较合适？", "*日志保留 90 天，到期自动删除。", "可以，就这样。"],
        [
            "磁盘又快满了。",
            "主要是 access log，占了 400 GB。",
            "*那只留两周吧。",
            "*保留期从 90 天缩短到 14 天，释放了 330 GB。",
        ],
    ),
    (
        "对账任务每天几点跑？",
        ["加一个每天的对账任务。", "*对账任务每天凌晨 2 点跑，失败会发告警。", "行"],
        [
            "银行的流水文件最近都是三点多才到，对账老是失败。",
            "*我把 cron 推迟到了 4 点半。",
            "好，观察两天。",
        ],
    ),
]
