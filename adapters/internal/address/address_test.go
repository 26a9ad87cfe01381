package address_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/adapters/internal/address"
)

func TestAddresses(t *testing.T) {
	for _, c := range [][3]string{
		{"http://localhost:8080", "", "http://localhost:8080/v1  false 0"},
		{"https://h.example/api/v1/chat/completions/#org/m:7b", "", "https://h.example/api/v1 org/m:7b false 0"},
		{"http://[::1]:9/v1/#api=completions&context=512&key_env=K_1", "", "http://[::1]:9/v1  true 512"},
		{"ollama:qwen3:4b", "", "http://127.0.0.1:11434/v1 qwen3:4b false 0"},
		{"ollama:x#m&context=8192", "box.example", "http://box.example:11434/v1 m false 8192"},
		{"ollama:m", ":99", "http://127.0.0.1:99/v1 m false 0"},
		{"ollama:m", "https://box.example/", "https://box.example/v1 m false 0"},
	} {
		s, err := address.Parse(c[0], c[1])
		if got := fmt.Sprintf("%v %s %v %d", s.URL, s.Model, s.Completions, s.Context); err != nil || got != c[2] || s.Parallel != 1 {
			t.Errorf("%s gives %s, %v", c[0], got, err)
		}
	}
}

func TestMistakesNeverRepeatASecret(t *testing.T) {
	for source, want := range map[string]string{
		"https://me:s3cret@h.example":      "no user, password",
		"https://h.example/v1?key=s3cret":  "no user, password",
		"https://me:s3cret@h.example:port": "cannot be read",
		"https://h.example#key=s3cret":     "the settings are",
		"https://h.example#key_env=s3cret": "never the key itself",
		"http://h.example#key_env=KEY":     "https",
		"http://h.example#timeout=0":       "from 1 to",
		"http://h.example#api=rest":        `"chat" or`,
		"http://h.example#model=a&model=b": "given once",
		"http://h.example#model=%zz":       "a name",
		"http://h.example#api=chat#chat":   "own chat template",
		"ollama:":                          "ollama:NAME",
		"http://":                          "cannot be read",
	} {
		if _, err := address.Parse(source, ""); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s gives %v, want %q", source, err, want)
		}
	}
}

func TestAnyModelNameIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringOfN(rapid.RuneFrom([]rune("a&=#%2 /:é+")), 1, 12, -1).Draw(t, "name")
		s, err := address.Parse(address.Write("http://localhost", map[string]string{"model": name, "retries": "0"}), "")
		if err != nil || s.Model != name || s.Retries != 0 {
			t.Fatalf("got %+v, %v", s, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("https://h.example/v1#model=m&key_env=K", "h:1")
	f.Add("ollama:m#timeout=3", "[::1]")
	f.Fuzz(func(t *testing.T, source, host string) {
		if s, err := address.Parse(source, host); err == nil && (s.URL.User != nil || s.URL.RawQuery != "" || s.Parallel < 1) {
			t.Errorf("%q gives %+v", source, s)
		}
	})
}
