"""Words that stand where a secret could, and are not one."""

from reverie_base.masking.patterns import words

FUNCTION_WORDS = words("""
    a about above after again all already also always an and any anything are as at back be because been
    before being below between both but by can cannot could did do does down each either else elsewhere enough
    even ever every everything everywhere for from had has have he her here him his how i if in inside instead
    into is it its just like may me might mine more most much must my never no nor not nothing now of off
    often on once one only or other our out over per please rather same see shall she should since so some
    something somewhere soon still such than that the their them then there these they this those though
    through to today tomorrow too two under until up us very via was we well were what whatever when where
    whether which while who whose why will with within without would yes yesterday yet you your yours
""")

# What is said of a password, or asked of one.
_DESCRIPTIONS = words("""
    absent acceptable accessible active alphanumeric ask asks available bad best better blank broke broken
    case change characters check choose clear cleartext common complex compliant confidential configurable
    confirm consistent constant correct create critical crucial current dead default different difficult due
    dynamic easy editable empty enter error essential expire expires failure fake false field file fine forgot
    forgotten garbage gibberish given global gone good great guessable hard hidden identical immutable
    important inactive incorrect input insecure invalid irrelevant junk kept key known least length lengthy
    live local login long longer lost lowercase mandatory masked match matches minimum mismatch mutable
    expected missing required
    necessary needs new nil none nonsense null nullable numeric obsolete obvious ok okay old optional overkill
    part permanent persistent personal plain plaintext policy present private problem prompt public random
    read readable ready recoverable reset reusable reversible right safe secret secure sensitive sent set
    short shorter shown similar simple stale static stolen strength strong stronger success sufficient
    temporary terrible true try unavailable undefined unique unknown unnecessary unsafe unset update uppercase
    use useless valid visible vital vulnerable weak weaker work works written wrong
""")

# Types, tools and algorithms.
_TERMS = words("""
    1password 2fa any argon2 argon2i argon2id args ascii async auth0 await base32 base64 bcrypt bitwarden bool
    boolean buffer byte bytes char config crypt data dict ec2 ed25519 email env environment float function
    github gitlab hash hex hmac i18n int integer ios ipv4 ipv6 json jwt k8s keepass keepassxc keychain keyring
    keystore kms lambda lastpass ldap list macos md5 mfa mongodb mysql name number oauth oauth2 object openai
    options params pbkdf2 postgresql require return root-only s3 salt scrypt secretstr self sso stdin str
    string text totp type unicode user username uuid uuid4 uuidv4 value varchar vault void wi-fi wifi yaml
""")

COMMON_WORDS = FUNCTION_WORDS | _DESCRIPTIONS | _TERMS

# A value made of these alone names a secret without being one: `your_api_key_here`, `db-password`.
STAND_IN_WORDS = words("""
    a access account actual api apikey app auth bar bearer change changeit changeme changethis client database
    db dummy enter example fake false fill fixme foo goes here hidden id in insert jwt key masked me my
    mypassword na new newpassword nil none null old omitted pass passphrase passwd password placeholder
    private put pw pwd real redacted removed replace replaceme sample secret some string tbd test the this
    todo token true undefined unset user username value with your yourapikey yourpass yourpassword yoursecret
    yourtoken
""")

# Services that hand out keys with no prefix. Code hosts are left out: hashes stand beside their names.
ISSUERS = words("""
    airtable algolia algoliasearch amap amplitude anthropic assemblyai azure bing browserstack bugsnag
    cloudflare cloudinary codecov cohere coinbase binance contentful coveralls datadog deepgram deepl deepseek
    elevenlabs etherscan fastly finnhub gemini giphy heroku honeycomb hubspot infura intercom ipinfo kaggle
    linode mailgun mailjet mapbox meilisearch mistral mixpanel newsapi ngrok obsutil okta openai openweather
    openweathermap opsgenie ossutil pagerduty pinecone plaid postmark pusher qdrant rapidapi rollbar segment
    sendgrid serpapi snyk spotify stripe tmdb trello twilio typesense unsplash vercel vonage vultr wandb
    weaviate zendesk
""")

# Says that the random word after it is no secret.
HASH_OR_ID = (
    r"(?i:commit|\bsha(?![a-z])|md5|hash|checksum|digest|fingerprint|(?:\b|_)ids?\b|uuid|public|ssh-)"
    r"|Id\b|提交|公钥|哈希|校验"
)
