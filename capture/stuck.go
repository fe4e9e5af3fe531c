package capture

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
)

// whyStuck names what a play was doing when its time ran out.
func (t *tab) whyStuck() string {
	if address := t.traffic.oldest(); address != "" {
		return "the server has not answered the request for " + address
	}
	frame := t.log.currentFrame()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.ctx), time.Second)
	defer cancel()
	reply, err := cdp.Call(ctx, t.target, runtime.Evaluate, runtime.EvaluateParams{Expression: "__vdiff.world.stalledOn"})
	if work := ""; err == nil && json.Unmarshal(reply.Result.Value, &work) == nil && work != "" {
		return fmt.Sprintf("frame %d is waiting for %s", frame, work)
	}
	if err == nil || t.log.currentFrame() > frame {
		return fmt.Sprintf("the page was still playing, at frame %d; raise timeout if it needs longer", frame)
	}
	return fmt.Sprintf("a script does not return in frame %d, as in an endless loop", t.stopScript())
}

// stopScript returns the frame that a script was stuck in, which the page can tell only afterwards.
func (t *tab) stopScript() int {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.ctx), time.Second)
	defer cancel()
	t.stopped.Store(true)
	// If these fail, the last frame heard of will have to do.
	_ = do(ctx, t.target, runtime.TerminateExecution, cdp.Empty{})
	_ = do(ctx, t.target, runtime.Evaluate, runtime.EvaluateParams{Expression: "__vdiff.world.announce()"})
	return t.log.currentFrame()
}
