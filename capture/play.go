package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"vdiff/resolutions"
)

// never is a frame that no play reaches: JavaScript's largest safe integer.
const never = 1<<53 - 1

// plan is what a play has to do beyond the least that could be right.
type plan struct {
	// Drawn holds ranges of frames that are drawn although no shot follows.
	Drawn [][2]int64 `json:"drawn,omitempty"`
	// Cautious stops the guess that a draw paints over the last frame's.
	Cautious bool `json:"cautious"`
	// Careful makes the page ask about the network after every frame.
	Careful bool `json:"careful"`
	// Announced makes the page tell of every frame as it begins, which changes nothing else.
	Announced bool `json:"announced"`
}

func (p plan) empty() bool { return len(p.Drawn) == 0 && !p.Cautious && !p.Careful && !p.Announced }

func (p plan) with(more plan) plan {
	return plan{slices.Concat(p.Drawn, more.Drawn), p.Cautious || more.Cautious, p.Careful || more.Careful, p.Announced || more.Announced}
}

func drawEverything() plan { return plan{Drawn: [][2]int64{{0, never}}} }

// guesses is the number of plays that may skip drawing before one draws it all.
const guesses = 4

// Play plays a scenario in a tab of its own, with fresh storage. A game that is
// broken is a Recording with Faults; an error means that nothing was found out.
//
// A play that turns out to have cut a corner that shows is played again, so a
// page's requests may be made more than once.
func (b *Browser) Play(ctx context.Context, s Scenario, r resolutions.Resolution) (*Recording, error) {
	if r.Width <= 0 || r.Height <= 0 {
		return nil, fmt.Errorf("the resolution %q has no size", r.Name)
	}
	r.Scale = cmp.Or(r.Scale, 1)
	s.Timeout = cmp.Or(s.Timeout, DefaultTimeout)
	if s.Date.IsZero() {
		s.Date = DefaultDate
	}

	// Drawing more changes no pixel, so one resolution's lesson can serve the next.
	key := s.URL + literal(s.Steps)
	var current plan
	if learnt, ok := b.plans.Load(key); ok {
		current = current.with(learnt.(plan))
	}
	if s.DrawEveryFrame {
		current = current.with(drawEverything())
	}
	for attempt, restarted := 1, false; ; attempt++ {
		process, err := b.running()
		if err != nil {
			return nil, err
		}
		recording, lacked, err := process.playOnce(ctx, s, r, current)
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case err != nil && process.diesSoon():
			if restarted {
				return &Recording{Faults: []Fault{{Kind: Crash, Message: "the browser ended twice while playing this scenario"}}}, nil
			}
			restarted = true
		case err != nil || lacked.empty():
			return recording, err
		case attempt > guesses+3:
			return nil, errors.New("the page draws differently in every play")
		default:
			current = current.with(lacked)
			if attempt >= guesses {
				current = current.with(drawEverything())
			}
			if !s.DrawEveryFrame {
				b.plans.Store(key, current)
			}
		}
	}
}

// diesSoon allows for a call that fails just before the connection does.
func (p *process) diesSoon() bool {
	select {
	case <-p.ctx.Done():
	case <-time.After(100 * time.Millisecond):
	}
	return p.dead()
}

// errReplay ends a play whose outcome can no longer be trusted.
var errReplay = errors.New("the scenario has to be played again")

// playOnce returns, beside the recording, what its plan lacked to be exact.
func (p *process) playOnce(ctx context.Context, s Scenario, r resolutions.Resolution, current plan) (*Recording, plan, error) {
	t, err := p.openTab(ctx, s, r, current)
	if err != nil {
		return nil, plan{}, err
	}
	defer t.close()

	err = t.load()
	for i := 0; err == nil && i < len(s.Steps); i++ {
		t.shotFrame = nextShotFrame(t.log.currentFrame(), s.Steps[i:])
		if own, ok := s.Steps[i].(probe); ok {
			err = own(t)
		} else {
			err = t.perform(s.Steps[i])
		}
		if failure := (scriptError{}); errors.As(err, &failure) {
			err = Fault{Kind: StepFailed, Message: fmt.Sprintf("%s: %s", describe(s.Steps[i]), failure.message)}
		}
	}
	var storage Storage
	if err == nil && s.KeepStorage {
		storage, err = t.saveStorage()
	}
	if err != nil && t.ctx.Err() != nil {
		err = context.Cause(t.ctx)
	}
	if errors.Is(err, errTimeout) {
		err = Fault{Kind: Hang, Message: fmt.Sprintf("not finished after %v: %s", s.Timeout, t.whyStuck())}
	}
	if fault := (Fault{}); errors.As(err, &fault) {
		t.log.fatal(fault)
	} else if err != nil && !errors.Is(err, errReplay) {
		return nil, plan{}, err
	}
	recording, lacked := t.log.result()
	recording.Storage = storage
	return recording, lacked, nil
}

// nextShotFrame returns the frame at which steps take their first shot, or
// never if that cannot be told.
func nextShotFrame(frame int, steps []Step) int64 {
	for _, step := range steps {
		switch step.(type) {
		case Shot:
			return int64(frame)
		case Until:
			return never
		}
		frame += MostFrames(step)
	}
	return never
}

// Error lets a Fault end a play.
func (f Fault) Error() string { return f.Message }
