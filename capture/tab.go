package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"vdiff/resolutions"
)

// tab is one play of a scenario.
type tab struct {
	// ctx ends, with the cause, when the play cannot go on.
	ctx     context.Context
	abandon context.CancelCauseFunc
	close   func()
	target  *chromedp.Target

	scenario Scenario
	screen   resolutions.Resolution
	address  *url.URL
	settings pageSettings
	// siteToken is empty unless a siteServer has the Site.
	siteToken string
	log       *playLog
	traffic   *traffic
	scripts   scriptQueue
	hands     hands
	// shotFrame is the frame of the next shot.
	shotFrame int64
	// stopped is set by stopScript, and saidLastWord by the first report after that.
	stopped, saidLastWord atomic.Bool
}

var errTimeout = errors.New("the scenario's time is up")

func (p *process) openTab(ctx context.Context, s Scenario, r resolutions.Resolution, current plan) (*tab, error) {
	t := &tab{scenario: s, screen: r}
	var err error
	if t.address, err = pageAddress(s); err != nil {
		return nil, err
	}
	t.log = newPlayLog(s.AllowErrors, current)
	t.traffic = newTraffic(t.log, origin(t.address), t.awaitPage)
	t.settings = pageSettings{
		Seed: s.Seed, Date: s.Date.UnixMilli(), Origin: origin(t.address), plan: current,
		Storage: pageStorage{s.Storage.Local, s.Storage.Session, s.Storage.Databases},
	}

	tabCtx, closeTab := chromedp.NewContext(p.ctx, chromedp.WithNewBrowserContext(),
		chromedp.WithListener(t.hear), chromedp.WithChildTargets(t.adopt))
	t.ctx, t.abandon = context.WithCancelCause(tabCtx)
	if s.Site != nil && p.sites != nil {
		t.siteToken = p.sites.add(t.ctx, s.Site)
	}
	unlink := context.AfterFunc(ctx, closeTab)
	// A tab lives as long as the context of its first call.
	stuck := time.AfterFunc(max(s.Timeout, DefaultTimeout), closeTab)
	err = chromedp.Do(tabCtx)
	stuck.Stop()
	deadline := time.AfterFunc(s.Timeout, func() { t.abandon(errTimeout) })
	t.close = func() {
		deadline.Stop()
		unlink()
		t.abandon(nil)
		closeTab()
	}
	if err != nil {
		t.close()
		return nil, fmt.Errorf("cannot open a tab: %w", err)
	}
	t.target = chromedp.FromContext(tabCtx).Target
	if err := t.prepare(); err != nil && t.ctx.Err() == nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// unbuffered keeps the browser from storing the bodies of responses for us.
func unbuffered() network.EnableParams {
	return network.EnableParams{MaxTotalBufferSize: new(int64(0)), MaxResourceBufferSize: new(int64(0))}
}

// load opens the page and waits until it is at rest.
func (t *tab) load() error {
	result, err := cdp.Call(t.ctx, t.target, page.Navigate, page.NavigateParams{URL: t.address.String()})
	if err != nil {
		return err
	}
	if failure := cmp.Or(t.traffic.pageFailure(), result.ErrorText); failure != "" {
		return Fault{Kind: NotLoaded, Message: fmt.Sprintf("cannot load %s: %s", shortURL(t.address.String()), failure)}
	}
	return t.arrive()
}

// do sends a command whose result is of no use.
func do[P, R any](ctx context.Context, session cdp.Session, command cdp.Command[P, R], params P) error {
	return session.Call(ctx, command.Method, params, nil)
}
