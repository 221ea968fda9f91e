"""Model-labelled texts. A secret stands between ⟦ and ⟧, and `samples.fill` fills the slots."""

WITH_SECRETS = r"""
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
"""

HARMLESS = r"""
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
"""


def cases(listing):
    return [line.replace("↵", "\n") for line in listing.strip().splitlines()]
