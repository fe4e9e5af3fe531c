package capture

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
)

// patience is how long the network may stand still before the game goes on
// without what is outstanding. It is counted in beats, as in js/tasks.js.
const (
	patience = 5 * time.Second
	beat     = 50 * time.Millisecond
)

// blockedByRoute is the browser's reason for a request that a Route blocked.
const blockedByRoute = "inspector"

// traffic follows a tab's requests, so that frames can wait for them. The page
// awaits those that its scripts make itself; this covers the ones that it
// cannot see, such as imports, fonts and backgrounds.
type traffic struct {
	log    *playLog
	origin string
	// awaitPage returns when the page, which tells of its requests, is not busy.
	awaitPage func()

	mu sync.Mutex
	// pending holds requests by their id, and loading frames by theirs.
	pending map[string]*request
	count   int
	// begun and ended say what has happened since the page last waited.
	begun, ended, loadedScript bool
	// firstBegun is when begun was set, in the browser's milliseconds since 1970, or 0 if unknown.
	firstBegun float64
	// givenUp holds addresses that are not waited for again.
	givenUp   map[string]bool
	mainFrame cdp.FrameID
	failure   string
	// change is closed and replaced whenever a request makes progress.
	change chan struct{}
}

type request struct {
	address string
	order   int
	began   float64 // as traffic.firstBegun
	awaited bool
	// vital requests are the page's own code, without which nothing can go on.
	vital  bool
	isPage bool
	// failed is set by a bad status, which a cancellation often follows.
	failed bool
}

func newTraffic(log *playLog, origin string, awaitPage func()) *traffic {
	return &traffic{
		log: log, origin: origin, awaitPage: awaitPage,
		pending: map[string]*request{}, givenUp: map[string]bool{}, change: make(chan struct{}),
	}
}

func (n *traffic) hear(event any) {
	n.mu.Lock()
	defer n.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		n.begin(event)
	case *network.EventWebSocketCreated:
		n.log.note(&n.log.recording.OtherOrigins, shortURL(event.URL))
	case *network.EventResponseReceived:
		if r := n.pending[string(event.RequestID)]; r != nil && event.Response.Status >= 400 {
			n.fail(r, strings.TrimSpace(fmt.Sprintf("%d %s", event.Response.Status, http.StatusText(int(event.Response.Status)))))
		}
	case *network.EventDataReceived:
		if r := n.pending[string(event.RequestID)]; r == nil || !r.awaited {
			return
		}
	case *network.EventLoadingFinished:
		n.end(string(event.RequestID))
	case *network.EventLoadingFailed:
		if r := n.pending[string(event.RequestID)]; r != nil && !event.Canceled && event.BlockedReason != blockedByRoute {
			n.fail(r, event.ErrorText)
		}
		n.end(string(event.RequestID))
	case *page.EventFrameRequestedNavigation:
		if event.Disposition == "currentTab" && strings.HasPrefix(event.URL, "http") {
			n.beginFrame(event.FrameID)
		}
	case *page.EventFrameStartedLoading:
		n.beginFrame(event.FrameID)
	case *page.EventFrameStoppedLoading:
		n.end("frame " + string(event.FrameID))
	case *page.EventFrameDetached:
		n.end("frame " + string(event.FrameID))
	default:
		return
	}
	close(n.change)
	n.change = make(chan struct{})
}

func (n *traffic) begin(event *network.EventRequestWillBeSent) {
	r := &request{address: shortURL(event.Request.URL), began: 1000 * float64(event.WallTime)}
	switch event.Type {
	case "Document":
		if n.mainFrame == "" {
			n.mainFrame = event.FrameID
		}
		if r.isPage = event.FrameID == n.mainFrame; r.isPage {
			n.failure = ""
		}
		r.awaited, r.vital = true, r.isPage
	case "Script", "Stylesheet":
		// A worker's own script ends in the worker's events, and the page waits for it there.
		r.awaited, r.vital = event.LoaderID != "" || event.FrameID == "", strings.HasPrefix(event.Request.URL, n.origin+"/")
		n.loadedScript = n.loadedScript || event.Type == "Script"
	case "Image", "Font":
		r.awaited = true
	case "Other":
		if strings.HasSuffix(r.address, "/favicon.ico") {
			return
		}
	}
	r.awaited = r.awaited && !n.givenUp[r.address]
	n.add(string(event.RequestID), r)
}

func (n *traffic) beginFrame(id cdp.FrameID) {
	n.add("frame "+string(id), &request{awaited: true})
}

func (n *traffic) add(id string, r *request) {
	n.count++
	r.order = n.count
	n.pending[id] = r
	if r.awaited && !n.begun {
		n.begun, n.firstBegun = true, r.began
	}
}

func (n *traffic) end(id string) {
	if r := n.pending[id]; r != nil && r.awaited {
		n.ended = true
	}
	delete(n.pending, id)
}

func (n *traffic) fail(r *request, reason string) {
	if r.failed {
		return
	}
	r.failed = true
	if r.isPage {
		n.failure = reason
	}
	n.log.note(&n.log.recording.FailedRequests, r.address+": "+reason)
}

// await waits while any awaited request satisfies matters, and gives up those
// that are not vital when the network has stood still for too long.
func (n *traffic) await(ctx context.Context, matters func(id string) bool) {
	for still := time.Duration(0); ctx.Err() == nil; {
		n.mu.Lock()
		waiting, stuck := false, still >= patience
		for id, r := range n.pending {
			if !r.awaited || !matters(id) {
				continue
			}
			if stuck && !r.vital {
				n.giveUp(r)
			}
			waiting = waiting || r.awaited
		}
		change := n.change
		n.mu.Unlock()
		if !waiting {
			return
		}
		select {
		case <-change:
			still = 0
		case <-time.After(beat):
			n.awaitPage()
			still += beat
		case <-ctx.Done():
		}
	}
}

func (n *traffic) giveUp(r *request) {
	r.awaited = false
	if r.address != "" {
		n.givenUp[r.address] = true
		n.log.note(&n.log.recording.FailedRequests, fmt.Sprintf("%s: no answer in %v", r.address, patience))
	}
}

// awaitIdle waits for every request, and reports whether there had been any.
func (n *traffic) awaitIdle(ctx context.Context) (used, loadedScript bool) {
	n.await(ctx, func(string) bool { return true })
	n.mu.Lock()
	defer n.mu.Unlock()
	used, loadedScript = n.begun || n.ended, n.loadedScript
	n.begun, n.ended, n.loadedScript = false, false, false
	return used, loadedScript
}

// unawaitedBefore reports whether a request began after the page last waited, and before a time.
func (n *traffic) unawaitedBefore(ms float64) (maybe, surely bool) {
	// The browser blurs the page's clock and its origin by up to 0.1 ms each.
	const blur = 0.25
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.begun && n.firstBegun < ms+blur, n.begun && n.firstBegun > 0 && n.firstBegun < ms-blur
}

// orders returns the place of each awaited request among all, from 1.
func (n *traffic) orders() map[network.RequestID]int {
	n.mu.Lock()
	defer n.mu.Unlock()
	orders := map[network.RequestID]int{}
	for id, r := range n.pending {
		if r.awaited {
			orders[network.RequestID(id)] = r.order
		}
	}
	return orders
}

// pageFailure says why the top document did not load, if it did not.
func (n *traffic) pageFailure() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.failure
}

// oldest returns the address of the request that has been awaited the longest.
func (n *traffic) oldest() (address string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	order := n.count + 1
	for _, r := range n.pending {
		if r.awaited && r.address != "" && r.order < order {
			address, order = r.address, r.order
		}
	}
	return address
}
