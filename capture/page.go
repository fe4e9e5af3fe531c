package capture

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// reportBinding is the function through which the page sends a report.
const reportBinding = "__vdiffReport"

// report is news from the page. Each sets Frame and Began, and up to two of the other fields.
type report struct {
	// Frame is being played. Not every frame is told of: see js/document/announce.js.
	Frame int
	// Began is when that frame did, in real milliseconds since 1970.
	Began         float64
	AwaitsNetwork bool
	// Needs holds frames that were skipped and should not have been.
	Needs        *[2]int64
	NeedsCaution bool
	// Spoiled means that there is no point in playing on.
	Spoiled  bool
	Graphics string
	// Exception is one that the browser does not report.
	Exception    string
	Uncontrolled string
}

// hear takes the tab's events, in order. It must not wait for the browser.
func (t *tab) hear(event any) {
	switch event := event.(type) {
	case *runtime.EventBindingCalled:
		var news report
		if event.Name == reportBinding && json.Unmarshal([]byte(event.Payload), &news) == nil {
			t.hearReport(news, event.ExecutionContextID)
		}
	case *fetch.EventRequestPaused:
		t.route(event)
	case *inspector.EventTargetCrashed:
		t.abandon(Fault{Kind: Crash, Message: "the page crashed; it may have run out of memory"})
	case *page.EventJavascriptDialogOpening:
		fault := Fault{Kind: Dialog, Message: fmt.Sprintf("the page opened a dialog: %s(%q)", event.Type, event.Message)}
		if event.Type != "beforeunload" && !t.log.allows(fault.Message) {
			t.abandon(fault)
		}
		go func() {
			// It is closed even when the play is over, or the tab would not be.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(t.ctx), time.Second)
			defer cancel()
			_ = do(ctx, t.target, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true, PromptText: event.DefaultPrompt})
		}()
	default:
		t.traffic.hear(event)
		t.log.hear(event)
	}
}

func (t *tab) hearReport(news report, from runtime.ExecutionContextID) {
	// A stuck script that has been stopped may let the frames go on.
	if t.stopped.Load() && t.saidLastWord.Swap(true) {
		return
	}
	later := news.Frame > t.log.currentFrame()
	t.log.hearReport(news)
	// A request that began unnoticed may finish in any frame.
	if maybe, surely := t.traffic.unawaitedBefore(news.Began); news.Spoiled || later && maybe && t.log.lackCare(!surely) {
		t.abandon(errReplay)
	}
	if news.AwaitsNetwork {
		go func() {
			used, loadedScript := t.traffic.awaitIdle(t.ctx)
			// The call that is waiting hears of whatever makes this fail.
			_ = do(t.ctx, t.target, runtime.Evaluate, runtime.EvaluateParams{Expression: fmt.Sprintf("__vdiff.networkIdle(%t, %t)", used, loadedScript), ContextID: from})
		}()
	}
}

// awaitPage returns once the page has run the tasks that it has queued.
func (t *tab) awaitPage() {
	// It fails if the document has gone, and its tasks with it.
	_ = do(t.ctx, t.target, runtime.Evaluate, runtime.EvaluateParams{Expression: "globalThis.__vdiff?.nextTask?.()", AwaitPromise: new(true)})
}

// scriptError is an exception in a step's script.
type scriptError struct{ message string }

func (e scriptError) Error() string { return e.message }

// errNavigated means that the document which a call was made in has gone.
var errNavigated = errors.New("the page navigated")

// evaluate calls one of the commands of js/document/page.js.
func (t *tab) evaluate(result any, command string, arguments ...any) error {
	reply, err := cdp.Call(t.ctx, t.target, runtime.Evaluate, runtime.EvaluateParams{
		Expression:   fmt.Sprintf("__vdiff.%s(...%s)", command, literal(append([]any{}, arguments...))),
		AwaitPromise: new(true), ReturnByValue: new(true),
	})
	if refusal := (*cdproto.Error)(nil); errors.As(err, &refusal) {
		if strings.Contains(refusal.Message, "navigated") || strings.Contains(refusal.Message, "context") {
			return errNavigated
		}
		return scriptError{refusal.Message}
	}
	switch {
	case err != nil:
		return err
	case reply.ExceptionDetails != nil:
		message, _, _ := strings.Cut(exceptionText(reply.ExceptionDetails), "\n")
		return scriptError{strings.TrimPrefix(message, "Error: ")}
	case result == nil || len(reply.Result.Value) == 0:
		return nil
	}
	return json.Unmarshal(reply.Result.Value, result)
}

// call is evaluate for a command that can be made again in the next document.
func (t *tab) call(result any, command string, arguments ...any) error {
	for {
		err := t.evaluate(result, command, arguments...)
		if !errors.Is(err, errNavigated) {
			return err
		}
		if err := t.arrive(); err != nil {
			return err
		}
	}
}

// callOnce is evaluate for a command that has had its effect if the page navigates.
func (t *tab) callOnce(command string, arguments ...any) error {
	err := t.evaluate(nil, command, arguments...)
	if errors.Is(err, errNavigated) {
		return t.arrive()
	}
	return err
}

// arrive waits for a new document to come to rest.
func (t *tab) arrive() error {
	for {
		err := t.evaluate(nil, "arrive", t.log.currentFrame())
		if errors.Is(err, errNavigated) {
			continue
		}
		if failure := t.traffic.pageFailure(); failure != "" {
			return Fault{Kind: NotLoaded, Message: "the page went to one that does not load: " + failure}
		}
		return err
	}
}
