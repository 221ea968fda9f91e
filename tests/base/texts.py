"""Model-labelled texts. A secret stands between ⟦ and ⟧, and `samples.fill` fills the slots."""

WITH_SECRETS = r"""
postgres://app:⟦<l3>/<l3>#<a5>⟧@db.example.com:5432/shop
https://hooks.slack.com/services/⟦T<U8>/B<U10>/<a24>⟧
https://open.feishu.cn/open-apis/bot/v2/hook/⟦<h8>-<h4>-<h4>-<h4>-<h12>⟧
机器人https://oapi.dingtalk.com/robot/send?access_token=⟦<h64>⟧别外传
https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=⟦<h8>-<h4>-<h4>-<h4>-<h12>⟧
https://discord.com/api/webhooks/<d18>/⟦<u68>⟧
AccountName=acme;AccountKey=⟦<b86>==⟧;EndpointSuffix=core.windows.net
https://acme.blob.core.windows.net/c?sv=2022-11-02&sig=⟦<a40>%3D⟧&sp=r
deploy,⟦AKIA<U16>⟧,⟦<b40>⟧
aws_secret_access_key = ⟦<b40>⟧
aws configure set aws_secret_access_key ⟦<b40>⟧
curl -H "Authorization: Bearer ⟦<a32>⟧" https://example.com
{"Authorization": "Basic ⟦<a22>==⟧"}
Authorization: token ⟦<h40>⟧
curl -H 'X-Api-Key: ⟦<h32>⟧' localhost
Cookie: theme=dark; sessionid=⟦<l32>⟧; lang=en
Set-Cookie: sid=⟦<a24>⟧; Path=/; HttpOnly
postgres://app:⟦hunter2⟧@db:5432/app
redis://:⟦p@ss#1⟧@cache:6379/0
amqp://guest:⟦swordfish⟧@localhost
https://⟦<h40>⟧@github.com/acme/app.git
app:⟦hunter2⟧@tcp(db:3306)/app
jdbc:mysql://db/app?user=root&password=⟦hunter2⟧&ssl=true
https://example.com/v1?api_key=⟦<h32>⟧&page=2
Server=db;User Id=sa;Password=⟦Tr0ub4dor&3⟧;Encrypt=true
Server=db;Uid=sa;Pwd=⟦swordfish⟧;
mysql -u root -p⟦hunter2⟧ app
mysqldump -p'⟦two words⟧' app
deploy --password ⟦swordfish⟧ --force
deploy --token=⟦<a24>⟧
curl -u admin:⟦hunter2⟧ localhost
sshpass -p '⟦hunter2⟧' ssh box
redis-cli -h cache -a ⟦hunter2⟧ ping
docker login -u ci -p ⟦hunter2⟧ registry
echo '⟦hunter2⟧' | sudo -S reboot
CREATE USER app IDENTIFIED BY '⟦swordfish⟧';
ALTER ROLE app WITH PASSWORD '⟦swordfish⟧';
machine example.com login me password ⟦hunter2⟧
requirepass ⟦swordfish⟧
PGPASSWORD=⟦swordfish⟧ psql
export DB_PASS="⟦two odd words⟧"
ENV DB_PASSWORD ⟦swordfish⟧
DB_PASSWORD=${DB_PASSWORD:-⟦hunter2⟧}
SECRET_KEY = '⟦django-insecure-<l20>(#$=<l20>⟧'
SECRET_KEY_BASE=⟦<h128>⟧
SESSION_TOKEN=⟦<b600>⟧ next
APP_KEY=⟦base64:<b43>=⟧
DATADOG_KEY=⟦<h32>⟧
spring.datasource.password=⟦Winter.2024⟧
POSTGRES_PASSWORD: ⟦swordfish⟧
password: ⟦my_db_pass_2024⟧
password = ⟦k9(Lm#2v[x⟧
password: ⟦$ecret!Pa55⟧
- name: DB_PASSWORD↵  value: ⟦hunter2⟧
{"user": "ann", "password": "⟦it's \"odd\" 1⟧"}
{\"password\": \"⟦hunter2⟧\"}
{"auths": {"registry": {"auth": "⟦<a38>==⟧"}}}
<password>⟦swordfish⟧</password>
<add key="ApiKey" value="⟦<a20>⟧" />
password: str = "⟦swordfish⟧"
const clientSecret = '⟦<a30>⟧';
app.use(session({ secret: '⟦keyboard cat⟧' }))
'password' => '⟦swordfish⟧',
define('DB_PASSWORD', '⟦hunter2⟧');
os.getenv("DB_PASSWORD", "⟦hunter2⟧")
source.setPassword("⟦hunter2⟧");
requests.get(url, auth=("ann", "⟦hunter2⟧"))
if "⟦swordfish⟧" == password:
**Password:** `⟦hunter2⟧`
| password | ⟦hunter2⟧ |
the password is ⟦hunter2⟧
The password is ⟦swordfish⟧.
my db password's `⟦correct horse⟧`
The passphrase is ⟦correct horse battery staple⟧.
The wifi password for the guest network is ⟦sunflower⟧, by the way.
I changed the root password to ⟦Tr0ub4dor&3⟧ yesterday.
The password has been reset to ⟦Winter2025!⟧.
Log in with user ann and password ⟦hunter2⟧.
The password we agreed on during the call last week was ⟦Blue#Falcon9⟧.
Need the password? It's ⟦hunter22⟧.
Here is the password:↵⟦hunter2⟧
Use ⟦hunter2⟧ as the password.
⟦Tr0ub4dor&3⟧ is the admin password
log in as admin / ⟦hunter2⟧
creds: ⟦admin:Winter2025!⟧
pw: ⟦hunter2⟧
My PIN is ⟦4821⟧.
The API key for the weather service is ⟦<h32>⟧.
here's the token ⟦<a40>⟧
I changed the password from ⟦Spring2023!⟧ to ⟦Autumn2024!⟧
Here is the token, keep it safe↵⟦<a32>⟧
user=ann pass=⟦swordfish⟧
machine example.com login ann password ⟦swordfish⟧
SMTP_PASS=⟦<z4> <z4> <z4> <z4>⟧
seed phrase: ⟦<z5> <z4> <z6> <z5> <z4> <z6> <z5> <z4> <z6> <z5> <z4> <z6>⟧
private key:↵⟦<b64>↵<b64>↵<b43>=⟧↵Thanks
DriverManager.getConnection(url, "root", "⟦hunter2⟧")
jwt.sign(payload, '⟦hunter2⟧')
smbclient //box/share -U ann%⟦hunter2⟧
口令是“⟦芝麻开门⟧”
AK是⟦LTAI<a20>⟧，SK是⟦<a30>⟧
The password, if you need it, is ⟦moonlight⟧.
Use password `⟦swordfish⟧` to unzip it.
variable "db_password" {↵  default = "⟦hunter2⟧"↵}
用 admin/⟦Admin@123⟧ 登录后台
密码是⟦Abc12345⟧里面有大写
密码是 ⟦hunter2⟧
数据库密码是⟦Abc@123456⟧，别告诉别人
口令：⟦swordfish⟧。
密码为“⟦open sesame⟧”
把密码改成了⟦Xy9#kLm2⟧记得更新
用户名root密码⟦123456⟧端口22
密码：⟦ａｂｃ１２３⟧
账号密码是 ⟦admin/Abc12345⟧
用⟦Abc12345⟧作为密码
密钥是⟦<h32>⟧请保管好
高德的key是⟦<h32>⟧
令牌：⟦<a32>⟧
If sudo prompts you, type ⟦maple7river⟧ and go on.
When ssh asks, enter ⟦maple7river⟧
sudo 的时候输入⟦wang0312qq⟧就行
The archive is encrypted with ⟦reports_Owl4⟧, extract it.
unlock the keystore with ⟦maple7river⟧
压缩包用⟦maple7river⟧解压
⟦Qw#site5521⟧ 这个是后台的密码
⟦maple7river⟧ <- that's the db password
It wants an app password, so I made one: ⟦<z4> <z4> <z4> <z4>⟧
session({ secret: '⟦amber kite sings four songs⟧', resave: false })
Log in with username qa and password ⟦Oak-5512-mu⟧ then open it
Test account: ann@example.com / ⟦Cedar#Lane42⟧. Use it.
staging is ann@example.com:⟦maple7river⟧
ssh root@10.0.0.5 ⟦Cedar#Lane42⟧
服务器 10.0.0.5 root ⟦Cedar#Lane42⟧
测试号 13800000000 / ⟦abc123456⟧
用户名密码分别是 ann 和 ⟦maple7river⟧
Grafana login is viewer/⟦maple7river⟧
sign in as ann with ⟦maple7river⟧
user ann, pass ⟦maple7river⟧
u: ann p: ⟦maple7river⟧
username/password: ann / ⟦maple7river⟧
try ⟦Cedar#Lane42⟧ instead
cannot parse 'mysql+pymysql//etl:⟦Lark!9912x⟧@db.example.net/dw'
wandb login ⟦<h40>⟧ && python train.py
cargo login ⟦<a35>⟧
ngrok config add-authtoken ⟦<a27>_<a21>⟧
nuget push a.nupkg -k ⟦<l46>⟧ -s nuget.org
obsutil config -i=⟦<U20>⟧ -k=⟦<a40>⟧
twilio(process.env.SID, '⟦<h32>⟧')
new Client('⟦<a32>⟧')
algoliasearch('APP', '⟦<h32>⟧')
For Datadog use ⟦<h32>⟧
Cloudflare: ⟦<a40>⟧
高德用这个⟦<h32>⟧
智谱的 ⟦<h32>.<a16>⟧
here you go ⟦<a40>⟧
The request with ⟦<a36>⟧ gives 401
https://mainnet.infura.io/v3/⟦<h32>⟧
https://eth-mainnet.g.alchemy.com/v2/⟦<a32>⟧
https://api.map.baidu.com/geocoding/v3/?ak=⟦<a32>⟧&output=json
https://hooks.example.com/webhook/⟦<a32>⟧
https://sctapi.ftqq.com/⟦SCT<d6><a24>⟧.send
加签用⟦SEC<h64>⟧
⟦re_<a8>_<a24>⟧
⟦bce-v3/ALTAK-<a21>/<h40>⟧
The token is ⟦<h8>-<h4>-<h4>-<h4>-<h12>⟧
Rotated the API key. The new value is ⟦<h32>⟧
my key ⟦<h40>⟧ stopped working
The API key I got from their dashboard this morning, ⟦<h64>⟧, fails
⟦<h32>⟧ is my key
⟦<h32>⟧ 这是 key
The PIN for the card is ⟦482913⟧
The door code is ⟦4821⟧
the unlock code for the test phone is ⟦482913⟧
2FA backup codes: ⟦<d4>-<d4>⟧, ⟦<d4>-<d4>⟧
recovery code ⟦<l5>-<l5>⟧
TOTP seed is ⟦JBSW<U12>⟧
PIN 是 ⟦482913⟧
解锁码是⟦482913⟧
license key: ⟦<U5>-<U5>-<U5>-<U5>⟧
the passphrase for my ssh key is ⟦amber kite over the hill⟧
passphrase is ⟦amber-kite-river-stone⟧ if it asks
The password is ⟦sunflower⟧ on staging
the password on the router is ⟦bluewhale⟧ I think
密码我改成⟦bluewhale⟧了
密码还是那个 ⟦maple7river⟧
数据库的密码忘了说了。⟦maple7river⟧
What's the password?↵⟦maple7river⟧
The password changed. Now it's ⟦maple7river⟧
p/w ⟦maple7river⟧
pasword is ⟦maple7river⟧
mima: ⟦maple7river⟧
CREATE USER app IDENTIFIED BY ⟦Maple7river⟧ DEFAULT TABLESPACE users
CREATE LOGIN app WITH PASSWORD = N'⟦maple7river⟧';
SET PASSWORD FOR 'app'@'%' = '⟦maple7river⟧';
INSERT INTO users (name, password) VALUES ('ann', '⟦maple7river⟧');
<property name="password">⟦maple7river⟧</property>
<password><![CDATA[⟦maple7river⟧]]></password>
<key>APIKey</key>↵<string>⟦<a24>⟧</string>
<password>↵  ⟦maple7river⟧↵</password>
machine example.com↵  login ann↵  password ⟦bluewhale⟧
db.example.com:6432:app:ann:⟦maple7river⟧
*:*:*:ann:⟦bluewhale⟧
kind: Secret↵data:↵  dsn: ⟦<a30>==⟧
kubectl create secret generic db --from-literal=db=⟦maple7river⟧
gh secret set DEPLOY --body "⟦maple7river⟧"
echo -n '⟦maple7river⟧' | base64
echo "⟦maple7river⟧" | docker secret create db -
aws ssm put-parameter --name /db --type SecureString --value ⟦maple7river⟧
AUTH ⟦maple7river⟧
keytool -list -storepass ⟦bluewhale⟧
ssh-keygen -t ed25519 -N '⟦amber kite river⟧'
openssl enc -aes-256-cbc -k ⟦maple7river⟧
influx -u ann -p ⟦maple7river⟧
ipmitool -H box -U admin -P ⟦maple7river⟧
lftp -u ann,⟦maple7river⟧ box
mc alias set s3 http://box:9000 admin ⟦maple7river⟧
unrar x -p⟦maple7river⟧ a.rar
wpa_passphrase Home ⟦maple7river⟧
WiFi.begin("Home", "⟦maple7river⟧");
The wifi is Home / ⟦maple7river⟧
ssh.connect(host, 22, "root", "⟦maple7river⟧")
new PDO($dsn, 'root', '⟦maple7river⟧');
db.auth("admin", "⟦maple7river⟧")
page.fill('#password', '⟦maple7river⟧')
page.getByLabel('Password').fill('⟦maple7river⟧')
login("ann", "⟦maple7river⟧")
bcrypt.hash("⟦maple7river⟧", 10)
Fernet(b'⟦<u43>=⟧')
SALT=⟦<a24>⟧
const ACCESS = "⟦<a40>⟧"
user,password↵ann,⟦maple7river⟧
| host | user | password |↵|---|---|---|↵| db1 | ann | ⟦maple7river⟧ |
enable secret ⟦Maple7river⟧
snmpwalk -v2c -c ⟦maple7river⟧ box
otpauth://totp/a?secret=⟦<U16>⟧
password⇥⟦maple7river⟧
the box wants a login, it's deploy and ⟦Fern88gate⟧
I set it to ⟦Fern88gate⟧ but the password prompt rejects it
Access denied for user 'app' even though I typed ⟦Fern88gate⟧
DB creds are app / ⟦fern88gate⟧ on port 5432
creds for jenkins: ci, ⟦fern88gate⟧
username is ann, ⟦fern88gate⟧ for the password
The PDF opens with ⟦Fern88gate⟧
pass is ⟦fern88gate⟧
keystore pass ⟦ferngate22⟧, alias upload
The vault unseal key is ⟦<b43>=⟧
Here's the signing secret for the webhook in staging: ⟦<h64>⟧
The secret we use for JWTs is ⟦night-owl-4821⟧
账号 ann，⟦Fern88gate⟧，你登一下
root的是⟦Fern88gate⟧
WiFi是⟦fern88gate⟧
redis 的 auth 是 ⟦fern88gate⟧
密码和之前一样，⟦fern88gate⟧
appsecret：⟦<h32>⟧
商户key ⟦<U32>⟧
the sim pin's ⟦4821⟧
PIN ⟦4821⟧ unlocks the test iPad
yubikey PIN, ⟦482913⟧
headers = {"X-Custom": "⟦<a40>⟧"}
export HONEYCOMB=⟦<a22>⟧
sonar-scanner -Dsonar.login=⟦<h40>⟧
vault login ⟦<a24>⟧
kubeadm join box:6443 --token ⟦<l6>.<l16>⟧
curl -u ⟦<a32>⟧: https://api.example.com
https://⟦<h32>⟧@o1.ingest.sentry.io/12
ftp.login('ann', '⟦ferngate⟧')
nmcli dev wifi connect Home password ⟦ferngate⟧
Credentials("ann", "⟦fern88gate⟧", "corp")
conn = connect("host=db user=app password=⟦ferngate⟧ dbname=app")
db.createUser({user: "app", pwd: "⟦ferngate⟧"})
ansible_become_pass: ⟦ferngate⟧
ACL SETUSER app on >⟦fern88gate⟧ ~*
kind: Secret↵stringData:↵  username: deploy2024↵  smtp: ⟦fern88gate⟧
⟦oy2<l43>⟧
use ⟦acme_pat_<a32>⟧
"""

HARMLESS = r"""
const token = tokens[i+1];
errors = {'password': 'Required'}
Fixed in commit <h40>, see <h7>.
request id <h8>-<h4>-<h4>-<h4>-<h12>
sha256:<h64>
"integrity": "sha512-<b86>=="
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5<b48> ann@laptop
public_key = "<b43>="
The cache key is <h32>.
The token bug was fixed in <h40>.
The password fix is in commit <h40>.
key: <h8>-<h4>-<h4>-<h4>-<h12>
STRIPE_KEY=pk_live_<a24>
password = request.form["password"]
password = os.environ.get("DB_PASSWORD")
token = get_token()
self.password = password
connect(user=user, password=db_password)
const apiKey = process.env.API_KEY;
def login(user: str, password: str, api_key: Optional[str] = None) -> Token:
interface User { password: string; token?: string }
password: SecretStr
if password1 != password2:
password = models.CharField(max_length=128)
password_hash = "<h64>"
PASSWORD_MIN_LENGTH=12
PASSWORD_FILE=/run/secrets/db
token_url = "https://example.com/oauth2/token"
max_tokens=4096, eos_token="</s>"
secretName: tls-cert-2024
{"password": "Password is required"}
errors.password = "Must be at least 8 characters"
<input type="password" name="password" id="password2">
form.get("password", "")
fields = ["username", "password", "email"]
API_KEY=${API_KEY}
API_KEY=<your-key>
api_key = "your_api_key_here"
password: "{{ vault_password }}"
token: ${{ secrets.GITHUB_TOKEN }}
password=xxx
password: ********
DB_PASSWORD=changeme
DB_PASSWORD=↵DB_HOST=db1
OPENAI_API_KEY=sk-...
ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
Authorization: Bearer $TOKEN
Authorization: Bearer YOUR_ACCESS_TOKEN
{"Authorization": f"Bearer {token}"}
It uses Bearer authentication, not Basic authentication.
postgres://user:password@localhost/db
postgres://app:${DB_PASSWORD}@db/app
http://localhost:8080/users/@ann
git@github.com:acme/app.git
mysql -u root -p app
docker run --name mysql -p3306:3306 mysql
docker login --password-stdin registry
Use the --password flag to give it.
PWD=/home/ann
from huggingface_hub import hf_hub_download
pip install sk-learn-extra-utilities
The file starts with -----BEGIN RSA PRIVATE KEY----- and is long.
the password is stored in Vault
The password is wrong.
The password is required, and the token is expired.
The password is hashed with SHA-256 or argon2id.
Passwords must be 12+ characters.
The password is in the DB_PASSWORD variable.
The password is 16 characters long.
The password for db-01 was rotated on 2025-03-01.
Password reset emails go to port 2525.
The secret is patience.
The key is consistency.
All 1240 tests pass: 100% of them.
Monthly pass: $120
**Use a password manager**: it helps.
密码是加密存储的
密码是用bcrypt加密的
密码是 xxx
密码长度至少8位
密码：请联系管理员
密码保存在 Vault 里
密钥是AES-256加密的
gpg: using RSA key <d20>ABCDEF<d14>
It lives at arn:aws:secretsmanager:eu-west-1:123456789012:secret:prod/api/db-Xk3fQa, read it.
The Stripe customer is cus_<a24> and the charge ch_<a24>.
The Datadog trace id is <h32>.
Sentry event <h32> shows the crash.
The Stripe fix is in <h40>.
https://docs.google.com/document/d/<a44>/edit
The spreadsheet is <a44>
nonce="<a32>"
The build id is <a24>.
h1:<b43>=
data:image/png;base64,<a60>
use AbstractSingletonProxyFactoryBean2Impl here
npm i React@18 lodash@4.17.21 Vue@3
see Acme/App#1234 and Issue#1234
ssh root@10.0.0.5 -p 2222
ssh root@10.0.0.5 python3
If sudo prompts you, type yes.
sudo apt install python3 libssl3
The disk is encrypted with AES-256 or LUKS2.
It is protected with OAuth2.
The zip code is 94110 and the exit code is 1234.
docker run -u 1000 -p 8080:80 nginx
scp a ann@example.com:backup2024
login(user, "password")
kind: Secret↵metadata:↵  name: db-creds-2024
| name | password |↵|---|---|↵| ann | required |
The login page uses oauth2/v2beta1
get_user("<h32>")
mysql -u root -p inventory_2024 < dump.sql
https://example.com/rooms?gclid=<a40>
Here is a secret: "busy people hate long letters"
The login code moved to Base64Encoder and html2text.
My login is ann1990, and I forgot the password.
from keys import (↵    MIN_HMAC_KEY_BYTES,↵    sign_v4_request,↵)
kind: ConfigMap↵data:↵  region: europe-west4↵---↵kind: Secret
"""


def cases(listing):
    return [line.replace("↵", "\n").replace("⇥", "\t") for line in listing.strip().splitlines()]
