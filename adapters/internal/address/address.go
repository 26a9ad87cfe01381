// Package address reads and writes the source of a model on a server, as in
// http://localhost:8080/v1#model=small&key_env=LAB_KEY or ollama:small.
//
// An address is stored in boxes and reports, so it has no place for a secret, and no
// error repeats a part that may be one.
package address

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Server is where a model is, and how to ask it.
type Server struct {
	// URL is the base of the routes, with no slash at its end.
	URL *url.URL
	// Model may be empty if the server has only one.
	Model string
	// KeyEnv names the environment variable that holds the key, if one is needed.
	KeyEnv string
	// Completions is true if prompts are continued, and not replied to.
	Completions bool
	// Context is zero if the server is to say.
	Context int
	// Timeout is the seconds for which the server may stay silent.
	Timeout, Retries, Parallel int
}

// Settings are the names that may follow the "#".
var Settings = []string{"model", "key_env", "api", "context", "timeout", "retries", "parallel"}

// A SettingError blames one of the [Settings].
type SettingError struct{ Name, Wanted string }

func (e *SettingError) Error() string {
	return fmt.Sprintf("the server's %s must be %s", e.Name, e.Wanted)
}

var variableName = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`)

// Parse reads a source. Ollama's host is in the form of $OLLAMA_HOST, and may be empty.
func Parse(source, ollamaHost string) (s Server, err error) {
	base, settings, _ := strings.Cut(source, "#")
	s = Server{Timeout: 120, Retries: 3, Parallel: 1}
	if scheme, name, _ := strings.Cut(base, ":"); strings.EqualFold(scheme, "ollama") {
		if s.Model, base = name, ollamaURL(ollamaHost); name == "" || strings.HasPrefix(name, "/") {
			return s, errors.New("write one of Ollama's models as ollama:NAME; OLLAMA_HOST says where Ollama is")
		}
	}
	if s.URL, err = parseBase(base); err != nil {
		return s, err
	}
	if settings == "chat" || strings.HasSuffix(settings, "#chat") {
		return s, errors.New(`a server applies its own chat template, so its address takes no "#chat"`)
	} else if first, _, _ := strings.Cut(settings, "&"); first != "" && !strings.Contains(first, "=") {
		settings = "model=" + settings
	}
	var seen []string
	for pair := range strings.SplitSeq(settings, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if pair == "" {
			continue
		} else if slices.Contains(seen, name) {
			return s, &SettingError{name, "given once"}
		} else if err := s.set(name, value); err != nil {
			return s, err
		}
		seen = append(seen, name)
	}
	if s.KeyEnv != "" && s.URL.Scheme == "http" && !loopback(s.URL.Hostname()) {
		return s, &SettingError{"key_env", "used with https, or on this machine, since http shows a key to the network"}
	}
	return s, nil
}

func parseBase(base string) (*url.URL, error) {
	u, err := url.Parse(base)
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("the server's address cannot be read; write it as http://localhost:8080/v1")
	case u.User != nil || u.RawQuery != "" || u.ForceQuery:
		return nil, errors.New(`a server's address is stored and reported, so it may have no user, password or "?"; ` +
			"put a key in an environment variable, and name that with #key_env=NAME")
	}
	path := strings.TrimRight(u.Path, "/")
	for _, route := range []string{"/chat/completions", "/completions", "/embeddings"} {
		path = strings.TrimSuffix(path, route)
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: cmp.Or(path, "/v1")}, nil
}

func (s *Server) set(name, escaped string) error {
	value, err := url.PathUnescape(escaped)
	whole := func(into *int, least, most int) error {
		if *into, err = strconv.Atoi(value); err != nil || *into < least || *into > most {
			return &SettingError{name, fmt.Sprintf("a whole number from %d to %d", least, most)}
		}
		return nil
	}
	switch name {
	case "model":
		if s.Model = value; value == "" {
			return &SettingError{name, "a name"}
		}
	case "key_env":
		if s.KeyEnv = value; !variableName.MatchString(value) {
			return &SettingError{name, "the name of an environment variable, in capitals, and never the key itself"}
		}
	case "api":
		if s.Completions = value == "completions"; !s.Completions && value != "chat" {
			return &SettingError{name, `"chat" or "completions"`}
		}
	case "context":
		return whole(&s.Context, 16, 1<<24)
	case "timeout":
		return whole(&s.Timeout, 1, 86400)
	case "retries":
		return whole(&s.Retries, 0, 10)
	case "parallel":
		return whole(&s.Parallel, 1, 64)
	default:
		return fmt.Errorf("a server has no setting %.12q; the settings are %s", name, strings.Join(Settings, ", "))
	}
	return nil
}

// Write returns the source of a base address with some of the [Settings].
func Write(base string, settings map[string]string) string {
	var pairs []string
	for _, name := range Settings {
		if value, ok := settings[name]; ok {
			pairs = append(pairs, name+"="+strings.NewReplacer("%", "%25", "&", "%26").Replace(value))
		}
	}
	if len(pairs) == 0 {
		return base
	}
	return base + "#" + strings.Join(pairs, "&")
}

// ollamaURL follows Ollama: a host with no scheme has the port 11434.
func ollamaURL(host string) string {
	if host = strings.TrimRight(strings.TrimSpace(host), "/"); strings.Contains(host, "://") {
		return strings.TrimSuffix(host, "/v1") + "/v1"
	}
	name, port, err := net.SplitHostPort(host)
	if err != nil {
		name, port = strings.Trim(host, "[]"), "11434"
	}
	return "http://" + net.JoinHostPort(cmp.Or(name, "127.0.0.1"), port) + "/v1"
}

func loopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}
