package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sbox/domain/source"
)

// No address here is dialled.
func TestPublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "93.184.216.34 2606:2800:220:1::1 172.32.0.1 64:ff9b::5db8:d822",
		false: "127.0.0.1 ::1 0.0.0.0 :: 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 fe80::1%eth0 fd00::1 100.64.0.1 224.0.0.1 255.255.255.255 " +
			"::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if public(netip.MustParseAddr(address)) != want {
				t.Errorf("that %s is public must be %v", address, want)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		address := netip.AddrFrom4([4]byte(rapid.SliceOfN(rapid.Byte(), 4, 4).Draw(t, "bytes")))
		if public(address) != public(netip.AddrFrom16(address.As16())) {
			t.Fatalf("%s is judged otherwise as IPv6", address)
		}
	})
}

func TestSiteOf(t *testing.T) {
	for address, want := range map[string]string{"https://a.b.example.co.uk/x": "example.co.uk", "https://Example.org:8443": "example.org", "http://127.0.0.1:81": "127.0.0.1:81"} {
		if u, _ := url.Parse(address); siteOf(u) != want {
			t.Errorf("%s is on %s", address, siteOf(u))
		}
	}
}

// serve returns a server on the loopback, and a client that is allowed it.
func serve(t *testing.T, handle http.HandlerFunc) (string, *Client) {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL, New(Options{Allow: []string{server.Listener.Addr().String()}})
}

func troubleOf(err error) source.Trouble {
	if f, ok := errors.AsType[*source.Fault](err); ok {
		return f.Trouble
	} else if err != nil {
		return "no fault"
	}
	return ""
}

func TestFetch(t *testing.T) {
	var reached, tries atomic.Int32
	other, _ := serve(t, func(http.ResponseWriter, *http.Request) { reached.Add(1) })
	base, client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.UserAgent(), "sbox/") {
			t.Errorf("the User-Agent is %q", r.UserAgent())
		}
		switch r.URL.Path {
		case "/robots.txt":
			fmt.Fprint(w, "User-agent: *\nDisallow: /\n\nUser-agent: sbox\nDisallow: /secret\n")
		case "/secret":
			reached.Add(1)
		case "/go":
			http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/large":
			fmt.Fprint(w, strings.Repeat("a", largest+1))
		case "/image":
			w.Header().Set("Content-Type", "image/png")
		case "/status":
			var status int
			_, _ = fmt.Sscan(r.FormValue("of"), &status)
			w.WriteHeader(status)
		case "/busy":
			if tries.Add(1) == 1 {
				w.Header().Set("Retry-After", "0")
				w.WriteHeader(http.StatusTooManyRequests)
			}
			fmt.Fprint(w, "Café.")
		default:
			w.Header().Set("Content-Type", "text/html; charset=windows-1252")
			fmt.Fprint(w, "<p>Caf\xe9.</p>")
		}
	})
	for path, want := range map[string]source.Trouble{
		"/page": "", "/go?to=/page": "", "/busy": "", "/secret": source.Disallowed, "/go?to=/secret": source.Disallowed, "/go?to=" + other: source.Private,
		"/go?to=file:///x": source.Unreadable, "/loop": source.OverLimit, "/large": source.OverLimit, "/image": source.Unreadable,
		"/status?of=404": source.Missing, "/status?of=403": source.Rejected, "/status?of=429": source.Throttled, "/status?of=500": source.Outage,
	} {
		if page, err := client.Fetch(t.Context(), base+path); troubleOf(err) != want || want == "" && page.Text != "Café." {
			t.Errorf("%s gives %q and %v, want %s", path, page.Text, err, want)
		}
	}
	if _, err := client.Fetch(t.Context(), other); troubleOf(err) != source.Private || reached.Load() > 0 {
		t.Errorf("%v; %d requests were made that must not be", err, reached.Load())
	}
}

func TestAServerThatCannotOrWillNotAnswerIsLeftAlone(t *testing.T) {
	for name, test := range map[string]struct {
		robots func(http.ResponseWriter, *http.Request)
		want   source.Trouble
	}{
		"failing": {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }, source.Outage},
		"silent":  {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, source.Outage},
		"delay":   {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "User-agent: *\nCrawl-delay: 600\n") }, source.Throttled},
		"busy": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
			w.WriteHeader(http.StatusServiceUnavailable)
		}, source.Throttled},
	} {
		var requests atomic.Int32
		base, client := serve(t, func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			test.robots(w, r)
		})
		if name == "silent" {
			client = New(Options{Allow: client.options.Allow, Timeout: 50 * time.Millisecond})
		}
		if _, err := client.Fetch(t.Context(), base+"/page"); troubleOf(err) != test.want || requests.Load() > 1 {
			t.Errorf("%s: %v, after %d requests", name, err, requests.Load())
		}
	}
}

func TestSearchRepliesAreReportedForWhatTheyAre(t *testing.T) {
	for _, test := range []struct {
		kind    string
		status  int
		replies []string
		hits    int
		want    source.Trouble
	}{
		{source.SearXNG, 200, []string{`{"results":[{"url":"https://a.org/","publishedDate":null},{"url":null}]}`, `{"results":[{"url":"https://b.org/","publishedDate":"2024-05-01T00:00:00"}]}`}, 2, ""},
		{source.SearXNG, 200, []string{`{"results":[],"unresponsive_engines":[]}`}, 0, ""},
		{source.SearXNG, 200, []string{`{"results":[],"unresponsive_engines":[["one","timeout"]]}`}, 0, source.Outage},
		{source.SearXNG, 200, []string{`{"results":[{"url":"https://a.org/"}]}`, `{"error":"no"}`}, 1, source.Rejected},
		{source.SearXNG, 200, []string{`<html>Sign in</html>`}, 0, source.Unreadable},
		{source.SearXNG, 403, []string{``}, 0, source.Rejected},
		{source.SearXNG, 429, []string{`Too Many Requests`}, 0, source.Throttled},
		{source.SearXNG, 500, []string{`{"error":"search error"}`}, 0, source.Outage},
		{source.MediaWiki, 200, []string{`{"continue":{"sroffset":1,"continue":"-||"},"query":{"search":[{"title":"A"}]}}`, `{"query":{"search":[{"title":"B"}]}}`}, 2, ""},
		{source.MediaWiki, 200, []string{`{"query":{"search":[]}}`}, 0, ""},
		{source.MediaWiki, 200, []string{`{"error":{"code":"badvalue","info":"no"}}`}, 0, source.Rejected},
		{source.MediaWiki, 200, []string{`{"error":{"code":"maxlag","info":"lagged"}}`}, 0, source.Throttled},
		{source.MediaWiki, 200, []string{`{}`}, 0, source.Unreadable},
		{source.MediaWiki, 503, []string{``}, 0, source.Outage},
	} {
		base, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.FormValue("q"), "!") {
				t.Errorf("the query %q has an operator", r.FormValue("q"))
			}
			w.WriteHeader(test.status)
			later := r.FormValue("sroffset") == "1" && r.FormValue("continue") == "-||" || r.FormValue("pageno") > "1"
			_, _ = io.WriteString(w, test.replies[map[bool]int{true: len(test.replies) - 1}[later]])
		})
		engine, _ := New(Options{}).Engine(test.kind + ":" + base)
		if hits, err := engine.Search(t.Context(), "!!g tides", 5); len(hits) != test.hits || troubleOf(err) != test.want {
			t.Errorf("%s: %v gives %v and %v", test.kind, test.replies, hits, err)
		}
	}
}

func TestWikiPages(t *testing.T) {
	base, client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, map[string]string{
			"Lake Ost": `{"query":{"pages":[{"title":"Lake Ost","lastrevid":7,"extract":"It is deep.\n\n== Fish ==\nIt has pike."}],"rightsinfo":{"text":"CC BY-SA 4.0"}}}`,
			"Bare":     `{"query":{"pages":{"3":{"title":"Bare"}}}}`, "": `{"parse":{"text":"<p>It is <b>bare</b>.</p>"}}`, "Gone": `{"query":{"pages":[{"missing":true}]}}`,
		}[r.FormValue("titles")])
	})
	engine, _ := client.Engine("mediawiki:" + base + "/w/api.php")
	for title, want := range map[string]string{"Lake_Ost": "It is deep.\n\nFish\n\nIt has pike.|CC BY-SA 4.0|7|", "Bare": "It is bare.|||", "Gone": "|||missing"} {
		page, err := engine.Fetch(t.Context(), base+"/w/index.php?title="+title)
		if got := strings.Join([]string{page.Text, page.License, page.Revision, string(troubleOf(err))}, "|"); got != want {
			t.Errorf("%s gives %q", title, got)
		}
	}
}

func TestExtract(t *testing.T) {
	for name, data := range map[string]string{
		"a.html": `<title>Lake Ost</title><meta property="article:published_time" content="2024-05-01T23:30:00-05:00"><link rel="license" href="CC0"><nav><a href="/">Home</a></nav>` +
			`<article><p>It is <b>deep</b>.</p><p hidden>It is shallow.</p><script>x()</script><p>It has pike.</p></article>`,
		"a.md":  "---\r\ntitle: \"Lake Ost\"\r\ndate: 2024-05-01\r\nlicense: CC0\r\n---\r\nIt is **deep**.<!-- It is shallow. -->\r\n- It has [pike](p.md).\r\n",
		"a.txt": "\ufeffTitle: Lake Ost\nDate: 2024-05-01\nLicence: CC0\n\nIt is\ndeep.\n\n\nIt has pike.",
	} {
		page, err := Extract(name, "", []byte(data))
		if got := fmt.Sprint(page.Title, "|", page.Published.Format(time.DateOnly), "|", page.License, "|", page.Text); err != nil || got != "Lake Ost|2024-05-01|CC0|It is deep.\n\nIt has pike." {
			t.Errorf("%s gives %q, %v", name, got, err)
		}
	}
}
