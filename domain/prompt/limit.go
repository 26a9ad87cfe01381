package prompt

import "fmt"

// longestQuestion is about 25,000 tokens. Reading one takes time that grows faster than its length.
const longestQuestion = 100_000

// CheckLength fails for a question, a query or a message that is too long to be read.
func CheckLength(text string) error {
	if len(text) > longestQuestion {
		return fmt.Errorf("%.40q… has %d bytes, and the limit for a question or a message is %d; shorten it, or teach a long text as a file", text, len(text), longestQuestion)
	}
	return nil
}
