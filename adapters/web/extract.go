package web

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"sbox/domain/source"
)

var kinds = map[string]string{
	".html": "text/html", ".htm": "text/html", ".xhtml": "text/html", ".md": "text/markdown", ".markdown": "text/markdown", ".txt": "text/plain", ".text": "text/plain",
}

// Extract returns the title, date, licence and main text of HTML, Markdown or plain text. With no content type, the name and the bytes tell.
func Extract(address, contentType string, data []byte) (page source.Page, err error) {
	page.URL = address
	named := kinds[strings.ToLower(path.Ext(address))]
	kind, _, _ := mime.ParseMediaType(contentType)
	if kind == "" || kind == "application/octet-stream" || kind == "text/plain" && named == "text/markdown" {
		kind, _, _ = mime.ParseMediaType(cmp.Or(named, http.DetectContentType(data)))
	}
	text := decode(data, contentType)
	switch {
	case len(data) > largest:
		return page, fault(source.OverLimit, address, "it is larger than %d MB", largest>>20)
	case strings.ContainsRune(text, 0) && !strings.Contains(kind, "html"):
		return page, fault(source.Unreadable, address, "it is not text")
	case kind == "text/html" || kind == "application/xhtml+xml" || kind == "text/xml" && strings.Contains(text, "<html"):
		err = fromHTML(&page, text)
	case kind == "text/markdown" || kind == "text/x-markdown" || kind == "text/plain":
		fromText(&page, text, kind != "text/plain")
	default:
		return page, fault(source.Unreadable, address, "it is %s, and only HTML, Markdown and text are read", kind)
	}
	if page.Title = cmp.Or(page.Title, strings.TrimSuffix(path.Base(address), path.Ext(address))); err == nil && page.Text == "" {
		err = fault(source.Unreadable, address, "it has no text; a page that scripts write cannot be read")
	}
	return page, err
}

// decode heeds a byte-order mark, the content type and a meta tag, in that order. Saved pages often keep a tag that is no longer true, so valid UTF-8 goes before that.
func decode(data []byte, contentType string) string {
	if encoding, _, certain := charset.DetermineEncoding(data, contentType); certain || !utf8.Valid(data) {
		if decoded, err := encoding.NewDecoder().Bytes(data); err == nil {
			data = decoded
		}
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(string(bytes.TrimPrefix(data, []byte("\ufeff"))), "\ufffd"))
}

func attribute(n *html.Node, name string) string {
	if at := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); at >= 0 {
		return strings.TrimSpace(n.Attr[at].Val)
	}
	return ""
}

func fromHTML(page *source.Page, text string) error {
	const mostElements = 200_000
	document, err := html.Parse(strings.NewReader(text))
	if err != nil {
		return fault(source.OverLimit, page.URL, "%v", err)
	}
	base, err := url.Parse(page.URL)
	if err != nil {
		base = &url.URL{}
	}
	for n := range document.Descendants() {
		switch name, rel := strings.ToLower(cmp.Or(attribute(n, "name"), attribute(n, "property"), attribute(n, "itemprop"))), strings.Fields(attribute(n, "rel")); {
		case slices.Contains(rel, "license") && page.License == "":
			page.License = attribute(n, "href")
		case n.Data == "meta" && (name == "license" || name == "dcterms.license") && page.License == "":
			page.License = attribute(n, "content")
		case n.Data == "link" && slices.Contains(rel, "canonical"):
			if canonical, err := base.Parse(attribute(n, "href")); err == nil {
				page.Canonical = canonical.String()
			}
		case slices.Contains([]string{"date", "datepublished", "dc.date", "dcterms.issued", "citation_publication_date"}, name) || n.Data == "time" && page.Published.IsZero():
			page.Published = cmp.Or(date(cmp.Or(attribute(n, "content"), attribute(n, "datetime"))), page.Published)
		}
	}
	parser := readability.NewParser()
	parser.MaxElemsToParse = mostElements
	article, err := parser.ParseAndMutate(document, base)
	if err != nil {
		return fault(source.Unreadable, page.URL, "%v", err)
	}
	if published, err := article.PublishedTime(); err == nil {
		page.Published = day(published)
	}
	if page.Title = article.Title(); article.Node != nil {
		// Of a page that is too short to tell its parts by, Readability keeps all.
		if page.Text = plain(article.Node); len(page.Text) < parser.CharThresholds {
			page.Text = plain(article.Node, "nav", "footer")
		}
	}
	return nil
}

func day(t time.Time) time.Time { return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC) }

// date reads the day with which an ISO time opens, or gives zero.
func date(text string) time.Time {
	t, _ := time.Parse(time.DateOnly, strings.ReplaceAll(text[:min(len(text), len(time.DateOnly))], "/", "-"))
	return t
}

var blocks = strings.Fields(`address article aside blockquote caption dd details div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tr ul`)

// plain returns a node's text, with a paragraph for each block, and without some elements.
func plain(root *html.Node, without ...string) string {
	var text strings.Builder
	var walk func(*html.Node)
	walk = func(n *html.Node) {
		edge := ""
		switch {
		case n.Type == html.TextNode:
			text.WriteString(strings.ReplaceAll(n.Data, "\n", " "))
		case n.Type != html.ElementNode && n != root, n.Data == "script", n.Data == "style", n.Data == "template", slices.Contains(without, n.Data):
			return
		case slices.Contains(blocks, n.Data):
			edge = "\n\n"
		case n.Data == "br" || n.Data == "td" || n.Data == "th":
			edge = " "
		}
		text.WriteString(edge)
		for child := range n.ChildNodes() {
			walk(child)
		}
		text.WriteString(edge)
	}
	walk(root)
	return paragraphs(text.String())
}

var blank = regexp.MustCompile(`\n\s*\n`)

func paragraphs(text string) string {
	all := blank.Split(text, -1)
	for i, paragraph := range all {
		all[i] = strings.Join(strings.Fields(paragraph), " ")
	}
	return strings.Join(slices.DeleteFunc(all, func(paragraph string) bool { return paragraph == "" }), "\n\n")
}

var (
	frontMatter = regexp.MustCompile(`(?s)\A---\n(.*?)\n---[ \t]*(?:\n|\z)`)
	header      = regexp.MustCompile(`(?im)^(title|date|published|licen[cs]e):[ \t]*["']?(.*?)["']?[ \t]*$`)
	heading     = regexp.MustCompile(`(?m)^ {0,3}#{1,6}[ \t]+(.*?)[ #]*$`)
	unseen      = regexp.MustCompile("(?sm)<!--.*?-->|^```.*?^```|!\\[[^\\]]*\\]\\([^)]*\\)|</?[a-zA-Z][^>]*>")
	link        = regexp.MustCompile("\\[([^\\]]*)\\]\\([^)]*\\)|\\*{1,3}([^*\\s][^*\\n]*)\\*{1,3}|`([^`\\n]*)`|\\b_{1,2}([^_\\n]+)_{1,2}\\b")
	item        = regexp.MustCompile(`(?m)^[ \t]*(?:[-*+]|\d+[.)])[ \t]+`)
	quoted      = regexp.MustCompile(`(?m)^> ?`)
)

func fromText(page *source.Page, text string, markdown bool) {
	top, _, _ := strings.Cut(text, "\n\n")
	if front := frontMatter.FindString(text); front != "" {
		top, text = front, text[len(front):]
	} else {
		text = header.ReplaceAllString(top, "") + text[len(top):]
	}
	for _, field := range header.FindAllStringSubmatch(top, -1) {
		switch strings.ToLower(field[1]) {
		case "title":
			page.Title = field[2]
		case "date", "published":
			page.Published = date(field[2])
		default:
			page.License = field[2]
		}
	}
	if markdown {
		text = link.ReplaceAllString(item.ReplaceAllString(quoted.ReplaceAllString(unseen.ReplaceAllString(text, ""), ""), "\n"), "$1$2$3$4")
		page.Title = cmp.Or(page.Title, append(heading.FindStringSubmatch(text), "", "")[1])
		text = heading.ReplaceAllString(text, "\n$1\n")
	}
	const longestTitle = 100
	if first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n"); page.Title == "" && rest != "" && len(first) < longestTitle && !strings.Contains(first, ".") && strings.ToUpper(rest[:1]) == rest[:1] {
		page.Title, text = strings.TrimSpace(first), first+"\n\n"+rest
	}
	page.Text = paragraphs(text)
}
