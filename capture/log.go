package capture

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/runtime"

	"vdiff/internal/phrase"
)

// A page that complains in every frame must not fill the memory or the report.
const (
	maxEntries      = 50
	maxEntryLength  = 2000
	maxStackLines   = 5
	maxAddressShown = 200
)

// playLog collects a Recording from the goroutines that hear the browser.
type playLog struct {
	allowed []*regexp.Regexp
	// plan is that of this play.
	plan plan

	mu        sync.Mutex
	recording Recording
	frame     int
	lacked    plan
	// rejections holds the faults of promises that may yet get a handler.
	rejections map[int64]string
}

func newPlayLog(allowed []*regexp.Regexp, current plan) *playLog {
	return &playLog{allowed: allowed, plan: current, rejections: map[int64]string{}}
}

func (l *playLog) currentFrame() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.frame
}

func (l *playLog) result() (*Recording, plan) {
	l.mu.Lock()
	defer l.mu.Unlock()
	recording := l.recording
	recording.Faults = slices.Clone(recording.Faults)
	for _, list := range []*[]string{&recording.FailedRequests, &recording.OtherOrigins, &recording.Uncontrolled} {
		*list = slices.Sorted(slices.Values(*list))
	}
	return &recording, l.lacked
}

func (l *playLog) allows(message string) bool {
	return slices.ContainsFunc(l.allowed, func(pattern *regexp.Regexp) bool { return pattern.MatchString(message) })
}

// fault records a fault that the play goes on after, unless it is allowed.
func (l *playLog) fault(kind FaultKind, message string) {
	if kind == Expectation || !l.allows(message) {
		l.add(Fault{Kind: kind, Message: message}, maxEntries)
	}
}

// fatal records the fault that ended the play.
func (l *playLog) fatal(fault Fault) { l.add(fault, maxEntries+1) }

func (l *playLog) add(fault Fault, limit int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fault.Message, fault.Frame = phrase.Clip(fault.Message, maxEntryLength), l.frame
	faults := l.recording.Faults
	if len(faults) < limit && !slices.ContainsFunc(faults, func(f Fault) bool { return f.Message == fault.Message }) {
		l.recording.Faults = append(l.recording.Faults, fault)
	}
}

// note adds an entry to one of the recording's lists, once.
func (l *playLog) note(list *[]string, entry string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry = phrase.Clip(entry, maxEntryLength)
	if len(*list) < maxEntries && !slices.Contains(*list, entry) {
		*list = append(*list, entry)
	}
}

func (l *playLog) addPicture(picture Picture) {
	l.mu.Lock()
	defer l.mu.Unlock()
	picture.Frame = l.frame
	l.recording.Pictures = append(l.recording.Pictures, picture)
}

func (l *playLog) lacksAnything() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return !l.lacked.empty()
}

// lackCare asks for a careful play, or if the need is in doubt for one that settles it.
// It reports false if this play is careful already.
func (l *playLog) lackCare(inDoubt bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.plan.Careful:
		return false
	case inDoubt && !l.plan.Announced:
		l.lacked.Announced = true
	default:
		l.lacked.Careful = true
	}
	return true
}

func (l *playLog) hearReport(news report) {
	if news.Graphics != "" {
		l.fault(Graphics, news.Graphics)
	}
	if news.Exception != "" {
		l.fault(Exception, tidyStack(news.Exception))
	}
	if news.Uncontrolled != "" {
		l.note(&l.recording.Uncontrolled, news.Uncontrolled)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.frame = max(l.frame, news.Frame)
	l.lacked.Cautious = l.lacked.Cautious || news.NeedsCaution
	if news.Needs != nil {
		l.lacked.Drawn = append(l.lacked.Drawn, *news.Needs)
	}
}

func (l *playLog) hear(event any) {
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		message := exceptionText(event.ExceptionDetails)
		l.fault(Exception, message)
		l.mu.Lock()
		defer l.mu.Unlock()
		if len(l.rejections) < maxEntries {
			l.rejections[event.ExceptionDetails.ExceptionID] = phrase.Clip(message, maxEntryLength)
		}
	case *runtime.EventExceptionRevoked:
		l.mu.Lock()
		defer l.mu.Unlock()
		message := l.rejections[event.ExceptionID]
		delete(l.rejections, event.ExceptionID)
		// One fault stands for all the exceptions that read alike.
		if !slices.Contains(slices.Collect(maps.Values(l.rejections)), message) {
			l.recording.Faults = slices.DeleteFunc(l.recording.Faults, func(f Fault) bool { return f.Message == message })
		}
	case *runtime.EventConsoleAPICalled:
		if event.Type != "error" && event.Type != "assert" {
			return
		}
		var words []string
		for _, argument := range event.Args {
			words = append(words, valueText(argument))
		}
		l.note(&l.recording.ConsoleErrors, strings.Join(words, " "))
	}
}

// exceptionText gives an exception's message and where in the page it was thrown.
func exceptionText(details *runtime.ExceptionDetails) string {
	text := details.Text
	if details.Exception != nil {
		text = valueText(details.Exception)
	}
	if !strings.Contains(text, "\n    at ") && details.URL != "" && details.URL != runtimeURL {
		text += fmt.Sprintf("\n    at %s:%d:%d", shortURL(details.URL), details.LineNumber+1, details.ColumnNumber+1)
	}
	return text
}

func valueText(value *runtime.RemoteObject) string {
	var text string
	if json.Unmarshal(value.Value, &text) != nil {
		text = cmp.Or(value.Description, string(value.Value), string(value.Type))
	}
	return tidyStack(text)
}

// tidyStack keeps the first few of the page's own lines of a stack trace.
func tidyStack(text string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.Contains(line, runtimeURL) })
	return strings.ReplaceAll(strings.Join(lines[:min(len(lines), 1+maxStackLines)], "\n"), siteOrigin+"/", "")
}

// shortURL leaves out a Site's origin, and the parts that may hold secrets.
func shortURL(address string) string {
	address, _, _ = strings.Cut(address, "?")
	if scheme, rest, ok := strings.Cut(address, "://"); ok {
		host, _, _ := strings.Cut(rest, "/")
		address = scheme + "://" + rest[strings.LastIndex(host, "@")+1:]
	}
	if strings.HasPrefix(address, siteOrigin+"/") {
		address = address[len(siteOrigin):]
	}
	return phrase.Clip(address, maxAddressShown)
}
