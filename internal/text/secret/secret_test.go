package secret

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

const (
	random  = "a1B2c3D4e5F6g7H8i9J0k1L2"
	keyLine = random + random + "+/" + random
	begin   = "-----BEGIN RSA PRIVATE KEY-----"
	end     = "-----END RSA PRIVATE KEY-----"
)

// The secrets are between « and ».
var withSecrets = []string{
	"use «ghp_" + random + "».", "«sk-ant-api03-" + random + "»", "keys/«ghp_" + random + "».txt", `a\n«ghp_` + random + "»", "_«AKIAABCDEFGHIJKLMNOP» ",
	"GH_TOKEN=«" + random + "» make", "password = '«a,b;(c)123»' # old", `{"api_key": "«` + random + `»", "n": 1}`, `{\"token\":\"«` + random + `»\"}`,
	"Authorization: Bearer «" + random + "»\r\n", "Authorization: Basic «YWRtaW46aHVudGVyMg==»", "postgres://app:«hunter@2.prod»@db/shop",
	"**Password:** «hunter22».", "`api_key`: `«" + random + "»`", "DB_PASS=«hunter22»", "psql --password «hunter22» -h db", "(password=«hunter22»)",
	"https://x.test/?token=«abc123def»&page=2&api_key=«abc123def»", "https://x.test/?token=none&secret=«abc123def»", `token := "«abc123def»"`,
	"https://hooks.slack.com/services/T01/B01/«" + random + "»", "password=«correct.horse.battery»", "DB_PASSWORD=«Password_Admin»", "password=«k8sadmin»",
	"API_KEY=«SG.abcdEFGHijklMNOPqrstuv.abcdEFGHijklMNOP»", "aws_secret_access_key = «wJalrXUtnFEMI/K7MDENG/bPxRfiCYzEXAMPLEKEY»",
	"Cookie «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + random + "». Next", "密钥«ghp_" + random + "»已失效",
	"Key:\n«" + begin + "\n" + keyLine + "\n" + keyLine + "\nAb==\n" + end + "»\nThen deploy.",
	"> «" + begin + "\r\n> Proc-Type: 4,ENCRYPTED\r\n> DEK-Info: AES-128-CBC,0A1B\r\n>\r\n> " + keyLine + "\r\n> " + end + "»\r\n",
	`"key": "«` + begin + `\n` + keyLine + `\nAb==\n` + end + `»\n"`, "«" + begin + " " + keyLine + "» was cut short",
}

var ordinary = []string{
	"qa_pass: TASK-123", "Authorization: Basic authentication", "**Password:** `auth/oauth2.go` handles it", "Send a bearer token.",
	"Bearer authentication is on.", "export GH_TOKEN=$TOKEN", "password=<yours>", "token = lexer.next()", "max_token=4096", "token = token2",
	"The private key is in the vault.", "sk-learn-pipeline-configuration-notes", "api_key=os.environ['KEY1']", "connect(password=self.password)",
	"login(password=password_hash)", "connect(password=db_password)", "password=required", "The DB password: base64-encoded.", "Password: 1Password item",
	"password: argon2id", "cancellationToken = cts2.Token", "token = cancellationTokenSource.Token", "token: CancellationTokenSource",
	"postgres://postgres:postgres@localhost/test", "first_pass=complete", "https://example.com:8080/@me", "if token == expected1 {", "token=abc123...",
	"It runs from " + begin + " to " + end + ".", "token: 这是一个很长的中文句子没有任何秘密", "task-0123456789abcdef0123456789", "password=" + Mark,
	"private_key: ed25519.Ed25519PrivateKey", "Token: https://example.com/rfc6749#section-3", "FLAG_TOKEN=0x3f879678",
}

func TestOnlyTheSecretIsReplaced(t *testing.T) {
	for _, marked := range withSecrets {
		var want strings.Builder
		for part := range strings.SplitSeq(marked, "»") {
			if before, _, found := strings.Cut(part, "«"); found {
				part = before + Mark
			}
			want.WriteString(part)
		}
		if got, count := Redact(unmarked(marked)); got != want.String() || count != strings.Count(marked, "«") {
			t.Errorf("%q gave %q, %d", marked, got, count)
		}
	}
}

func unmarked(text string) string { return strings.NewReplacer("«", "", "»", "").Replace(text) }

func TestProseAndCodeAreLeftAlone(t *testing.T) {
	for _, text := range ordinary {
		if got, count := Redact(text); got != text || count != 0 {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func FuzzRedactedTextHoldsNoSecret(f *testing.F) {
	for _, text := range withSecrets {
		f.Add(unmarked(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		once, _ := Redact(text)
		if twice, count := Redact(once); count > 0 {
			t.Errorf("%q became %q, then %q", text, once, twice)
		}
	})
}

func TestRedactedYAMLHasStrings(t *testing.T) {
	token := "ghp_" + random
	text, count := RedactYAML("a: " + token + " leaked # " + token + "\nb: [" + token + ", x]\npassword: hunter22\n")
	var got struct {
		A, Password string
		B           []string
	}
	err := yaml.Unmarshal([]byte(text), &got)
	if err != nil || count != 4 || got.A != Mark+" leaked" || got.Password != Mark || got.B[0] != Mark || !strings.Contains(text, "# "+Mark) {
		t.Errorf("%d in %s: %v", count, text, err)
	}
}

// The speed of each text should not depend on its length.
func BenchmarkRedact(b *testing.B) {
	for name, unit := range map[string]string{
		"prose": "The retry loop in the payment service still drops a refund when the gateway times out. ",
		"label": "token=", "quote": `token="`, "url": "://a:", "jwt": "eyJ-", "key": begin + " Comment: ", "flag": "--password ", "many": "ghp_" + random + " ",
	} {
		for size, length := range map[string]int{"256K": 256 << 10, "1M": 1 << 20} {
			text := strings.Repeat(unit, length/len(unit))
			b.Run(name+"/"+size, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Redact(text)
				}
			})
		}
	}
}
