package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"sbox/ports"
)

// A refusal is an error that a server sent.
type refusal struct {
	status int
	// said is all of the server's message, and text what the user is told.
	said, text string
}

func (r *refusal) Error() string { return r.text }

var tooLong = regexp.MustCompile(`(?i)exceed_context_size|context_length_exceeded|context (size|length|window)|(input|prompt)\b.{0,40}\btoo (large|long)|too many (tokens|inputs)|batch size`)

// Is finds [ports.ErrTooLong].
func (r *refusal) Is(target error) bool {
	return target == ports.ErrTooLong && (r.status == http.StatusRequestEntityTooLarge || r.status != http.StatusTooManyRequests && tooLong.MatchString(r.said))
}

// ofRequest reports whether the server blames what it was sent.
func (r *refusal) ofRequest() bool {
	return (r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity) && !r.Is(ports.ErrTooLong)
}

// complaint returns the error in a body. Servers give a text or an object, whose code is a number or a text.
func complaint(data []byte) (said string, found bool) {
	var body struct{ Error any }
	_ = json.Unmarshal(data, &body) // What is not JSON has none.
	details, ok := body.Error.(map[string]any)
	if !ok {
		said, _ = body.Error.(string)
		return said, said != ""
	}
	said, _ = details["message"].(string)
	for _, name := range []string{"type", "code", "param"} {
		if more, ok := details[name].(string); ok && more != "" {
			said += " (" + more + ")"
		}
	}
	return said, true
}

func (c *client) refusalOf(response *http.Response) error {
	data, _ := io.ReadAll(response.Body) // The status says enough.
	said, _ := complaint(data)
	return c.refuse(response.StatusCode, cmp.Or(said, string(data)))
}

func (c *client) refuse(status int, said string) *refusal {
	r := &refusal{status: status, said: said}
	answered := fmt.Sprintf("%s answered %d %s", c.URL.Host, status, http.StatusText(status))
	switch denied := status == http.StatusUnauthorized || status == http.StatusForbidden; {
	case denied && c.key != "": // Its message may quote part of the key.
		r.text = fmt.Sprintf("%s; check the key in %s", answered, c.KeyEnv)
	case denied:
		r.text = answered + "; put its key in an environment variable, and name that with key_env, as in URL#key_env=NAME"
	case status/100 == 3:
		r.text = answered + ", and a redirect is not followed; give the address that it leads to"
	case r.Is(ports.ErrTooLong):
		r.text = fmt.Sprintf("%s finds the text %v: %s", c.URL.Host, ports.ErrTooLong, c.quote(said))
	case status == http.StatusOK:
		r.text = fmt.Sprintf("%s failed while answering: %s", c.URL.Host, c.quote(said))
	case status == http.StatusNotFound:
		r.text = fmt.Sprintf("%s: %s; check the address and the model's name", answered, c.quote(said))
	default:
		r.text = fmt.Sprintf("%s: %s", answered, c.quote(said))
	}
	return r
}

// quote returns a server's words on one short line, without the key.
func (c *client) quote(said string) string {
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(c.redact(said)), " "))
}

func (c *client) redact(said string) string {
	if c.key == "" {
		return said
	}
	return strings.ReplaceAll(said, c.key, "[key]")
}
