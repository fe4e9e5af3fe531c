package capture

import (
	"cmp"
	"math"
	"time"

	"github.com/chromedp/cdproto/input"
)

// hands is what the player holds down.
type hands struct {
	at, pressedAt position
	pressed       bool
	// strayed is set once a touch is no longer a tap.
	strayed   bool
	modifiers int64
	// clicks counts the mouse's quick presses in one place, the last in pressedIn.
	clicks, pressedIn int
	// began is the real time of frame 0, for the time stamps of input.
	began time.Time
}

// position is a place in CSS pixels.
type position struct{ X, Y float64 }

func (p position) towards(q position, part float64) position {
	return position{p.X + (q.X-p.X)*part, p.Y + (q.Y-p.Y)*part}
}

// tapSlop is how far a finger may move and still tap, in CSS pixels.
const tapSlop = 15

// doubleClickFrames is how soon a second click has to follow: 300 ms, as for a finger.
const doubleClickFrames = 18

// inputTime makes the browser judge double taps and flings by the game's clock.
func (t *tab) inputTime() input.TimeSinceEpoch {
	if t.hands.began.IsZero() {
		t.hands.began = time.Now()
	}
	return input.TimeSinceEpoch(float64(t.hands.began.UnixMilli())/1000 + float64(t.log.currentFrame())/FramesPerSecond)
}

func (t *tab) locate(point Point) (at position, err error) {
	err = t.call(&at, "locate", point)
	return at, err
}

func (t *tab) at(point Point, act func(position) error) error {
	at, err := t.locate(point)
	if err != nil {
		return err
	}
	return act(at)
}

// touch sends the fingers that are down, and waits for the page's event.
func (t *tab) touch(kind input.DispatchTouchEventType, event string, fingers ...position) error {
	points := []*input.TouchPoint{}
	for i, finger := range fingers {
		points = append(points, &input.TouchPoint{X: finger.X, Y: finger.Y, ID: new(float64(i))})
	}
	err := do(t.ctx, t.target, input.DispatchTouchEvent, input.DispatchTouchEventParams{
		Type: kind, TouchPoints: points, Modifiers: t.hands.modifiers, Timestamp: t.inputTime(),
	})
	if err != nil {
		return err
	}
	return t.callOnce("afterInput", event, kind == "touchEnd" && !t.hands.strayed)
}

func (t *tab) mouse(params input.DispatchMouseEventParams, event string) error {
	params.X, params.Y, params.Modifiers, params.Timestamp = t.hands.at.X, t.hands.at.Y, t.hands.modifiers, t.inputTime()
	if t.hands.pressed {
		params.Button, params.Buttons, params.Force = "left", 1, 0.5
	}
	if err := do(t.ctx, t.target, input.DispatchMouseEvent, params); err != nil {
		return err
	}
	return t.callOnce("afterInput", event, false)
}

func (t *tab) press(at position) error {
	if t.hands.pressed {
		return scriptError{"something is pressed already; release it first"}
	}
	if !t.screen.Touch {
		if err := t.move(at); err != nil {
			return err
		}
	}
	frame := t.log.currentFrame()
	if at != t.hands.pressedAt || frame-t.hands.pressedIn > doubleClickFrames {
		t.hands.clicks = 0
	}
	t.hands.clicks, t.hands.pressedIn = t.hands.clicks+1, frame
	t.hands.at, t.hands.pressedAt, t.hands.pressed, t.hands.strayed = at, at, true, false
	if t.screen.Touch {
		return t.touch("touchStart", "pointerdown", at)
	}
	return t.mouse(input.DispatchMouseEventParams{Type: "mousePressed", ClickCount: int64(t.hands.clicks)}, "pointerdown")
}

func (t *tab) move(to position) error {
	still := to == t.hands.at
	t.hands.at = to
	if !t.screen.Touch || !t.hands.pressed {
		return t.mouse(input.DispatchMouseEventParams{Type: "mouseMoved"}, "pointermove")
	}
	if still {
		return nil
	}
	t.hands.strayed = t.hands.strayed || math.Hypot(to.X-t.hands.pressedAt.X, to.Y-t.hands.pressedAt.Y) > tapSlop
	return t.touch("touchMove", "pointermove", to)
}

func (t *tab) release() error {
	if !t.hands.pressed {
		return scriptError{"nothing is pressed"}
	}
	t.hands.pressed = false
	if t.screen.Touch {
		return t.liftFingers()
	}
	return t.mouse(input.DispatchMouseEventParams{Type: "mouseReleased", Button: "left", ClickCount: int64(t.hands.clicks)}, "pointerup")
}

func (t *tab) tap(point Point) error {
	if err := t.at(point, t.press); err != nil {
		return err
	}
	return t.release()
}

// glide calls move before each of so many frames, with the part of the way gone.
func (t *tab) glide(frames int, move func(part float64) error) error {
	frames = max(frames, 1)
	for frame := 1; frame <= frames; frame++ {
		if err := move(float64(frame) / float64(frames)); err != nil {
			return err
		}
		if err := t.playFrames(1, ""); err != nil {
			return err
		}
	}
	return nil
}

func (t *tab) swipe(step Swipe) error {
	to, err := t.locate(step.To)
	if err != nil {
		return err
	}
	if err := t.at(step.From, t.press); err != nil {
		return err
	}
	from := t.hands.at
	if err := t.glide(step.Frames, func(part float64) error { return t.move(from.towards(to, part)) }); err != nil {
		return err
	}
	return t.release()
}

func (t *tab) pinch(step Pinch) error {
	if !t.screen.Touch {
		return scriptError{"this resolution has no touch screen"}
	}
	middle, err := t.locate(step.At)
	if err != nil {
		return err
	}
	var firstZoom float64
	spread := func(kind input.DispatchTouchEventType, event string, part float64) error {
		var zoom float64
		if err := t.call(&zoom, "zoom"); err != nil {
			return err
		}
		// The fingers keep their course on the glass, though CSS pixels grow if the page zooms.
		firstZoom = cmp.Or(firstZoom, zoom)
		half, shrink := (step.From+(step.To-step.From)*part)/2, firstZoom/zoom
		return t.touch(kind, event, position{(middle.X - half) * shrink, middle.Y * shrink}, position{(middle.X + half) * shrink, middle.Y * shrink})
	}
	t.hands.strayed = true
	if err := spread("touchStart", "pointerdown", 0); err != nil {
		return err
	}
	if err := t.glide(step.Frames, func(part float64) error { return spread("touchMove", "pointermove", part) }); err != nil {
		return err
	}
	return t.liftFingers()
}

func (t *tab) liftFingers() error {
	if t.hands.strayed {
		// To the browser the fingers have rested, or the page would coast on in real time.
		t.hands.began = t.hands.began.Add(200 * time.Millisecond)
	}
	return t.touch("touchEnd", "pointerup")
}

func (t *tab) wheel(step Wheel) error {
	if err := t.at(step.At, t.move); err != nil {
		return err
	}
	// The browser wants both distances, and a zero would be left out of the message.
	const nothing = math.SmallestNonzeroFloat64
	return t.mouse(input.DispatchMouseEventParams{Type: "mouseWheel", DeltaX: cmp.Or(step.DX, nothing), DeltaY: cmp.Or(step.DY, nothing)}, "wheel")
}
