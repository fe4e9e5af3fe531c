package capture_test

import (
	"fmt"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"vdiff/capture"
)

func faultsOf(recording *capture.Recording) string {
	var lines []string
	for _, fault := range recording.Faults {
		line, _, _ := strings.Cut(fault.Message, "\n")
		lines = append(lines, fmt.Sprintf("%s@%d %s", fault.Kind, fault.Frame, line))
	}
	return fmt.Sprintf("%s; %d shots", strings.Join(lines, "; "), len(recording.Pictures))
}

func TestFaults(t *testing.T) {
	t.Parallel()
	const canvas = `const canvas = document.body.appendChild(document.createElement('canvas'));`
	for _, c := range []struct {
		name string
		site files
		step capture.Step
		want string
	}{
		{"an exception, once", script(`setInterval(() => { throw new TypeError('oops'); }, 40)`), nil, "exception@3 TypeError: oops; 1 shots"},
		{"a rejection", script(`Promise.reject(new Error('lost'))`), nil, "exception@0 Error: lost; 1 shots"},
		{"a rejection that is handled late", script(`const p = Promise.reject(1); atFrame(3, () => p.catch(() => {}))`), nil, "; 1 shots"},
		{"one that the page's handler cancels", script(`onerror = () => true; atFrame(2, () => { throw new Error('hushed'); })`), nil, "exception@2 Error: hushed; 1 shots"},
		{"a rejection that it cancels", script(`onunhandledrejection = (e) => e.preventDefault(); Promise.reject('hushed')`), nil, "exception@0 hushed; 1 shots"},
		{"one after the document is written anew", script(`atFrame(1, () => { document.write('.'); document.close(); atFrame(3, () => { throw new Error('anew'); }); })`),
			nil, "exception@3 Error: anew; 1 shots"},
		{"a program that does not link", script(canvas + `const gl = canvas.getContext('webgl'); gl.useProgram(gl.createProgram())`), nil,
			"graphics@0 the game uses a shader program that did not link: it has no log; 1 shots"},
		{"a function is called", script(``), capture.Expect("() => false"), "expectation@5 expect () => false does not hold; 1 shots"},
		{"or refused", script(`var isOver = () => false`), capture.Until{Expression: "isOver", MaxFrames: 1},
			"step@6 until isOver: still false at frame 6: TypeError: this is a function, which is always true; call it, or compare its typeof; 0 shots"},
		{"in a worker", script(`new Worker('w.js')`).with("w.js", `setTimeout(() => { throw new Error('deep'); }, 30)`), nil, "exception@2 Error: deep; 1 shots"},
		{"a page that is not found", files{}, nil, "load@0 cannot load /index.html: 404 Not Found; 0 shots"},
		{"a link to one", script(`atFrame(2, () => { location = 'gone.html'; })`), nil, "load@2 the page went to one that does not load: 404 Not Found; 0 shots"},
		{"a dialog", script(`atFrame(2, () => alert('hi'))`), nil, `dialog@2 the page opened a dialog: alert("hi"); 0 shots`},
		{"a lost context", script(canvas + `canvas.getContext('webgl').getExtension('WEBGL_lose_context').loseContext()`), nil, "graphics@5 the WebGL context was lost; 1 shots"},
		{"a probe's lost context", script(`document.createElement('canvas').getContext('webgl', {failIfMajorPerformanceCaveat: true}).getExtension('WEBGL_lose_context').loseContext()`), nil, "; 1 shots"},
		{"WebGPU", script(`navigator.gpu.requestAdapter()`), nil,
			"graphics@5 the page needs WebGPU, which this browser does not have without a GPU; let it fall back to WebGL; 1 shots"},
		{"WebGPU with a fallback", script(canvas + `navigator.gpu.requestAdapter().then(() => canvas.getContext('webgl'))`), nil, "; 1 shots"},
		{"an expectation", script(`var game = {score: 3}`), capture.Expect("game.score >= 10"), "expectation@5 expect game.score >= 10 does not hold: game.score is 3; 1 shots"},
		{"one that throws", script(``), capture.Expect("game.over"), "expectation@5 expect game.over throws ReferenceError: game is not defined; 1 shots"},
		{"until", script(``), capture.Until{Expression: "game.over", MaxFrames: 10}, "step@15 until game.over: still false at frame 15: ReferenceError: game is not defined; 0 shots"},
		{"eval", script(``), capture.Eval("nothing()"), "step@5 eval nothing(): ReferenceError: nothing is not defined; 0 shots"},
		{"a selector", script(``), capture.Tap{At: capture.Point{Selector: "#go"}}, `step@5 tap: "#go" matches no element; 0 shots`},
		{"a point off the screen", script(``), capture.Tap{At: capture.At(10, 400)}, "step@5 tap: 10, 400 is outside the 300x200 viewport; 0 shots"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			steps := []capture.Step{capture.Frames(5), capture.Shot{}}
			if c.step != nil {
				steps = []capture.Step{capture.Frames(5), c.step, capture.Shot{}}
			}
			wantText(t, faultsOf(record(t, scenario(c.site, steps...), desktop)), c.want)
		})
	}
}

func TestAllowedErrorsAndNotes(t *testing.T) {
	t.Parallel()
	s := scenario(script(`console.error('low', 3); console.log('fine'); alert('welcome'); new Image().src = 'gone.png?key=secret';
		setTimeout(() => { throw new Error('ads failed'); }); setTimeout(function update() { null.x; })`), capture.Frames(1), capture.Shot{})
	s.AllowErrors = []*regexp.Regexp{regexp.MustCompile("ads|welcome")}
	recording := record(t, s, desktop)
	if len(recording.Faults) != 1 || !regexp.MustCompile(`^TypeError: .*\n    at update \(index.html:\d+:\d+\)$`).MatchString(recording.Faults[0].Message) {
		t.Errorf("faults: %q", recording.Faults)
	}
	wantText(t, fmt.Sprint(recording.ConsoleErrors, recording.FailedRequests), "[low 3] [/gone.png: 404 Not Found]")
}

// These run alone, so that their short time is not spent waiting for a core.
func TestStuckPagesCostOnePlay(t *testing.T) {
	closed := httptest.NewServer(files{})
	closed.Close()
	for name, c := range map[string]struct {
		scenario capture.Scenario
		want     string
	}{
		"an endless loop": {scenario(script(`atFrame(2, () => { for (;;); })`), capture.Frames(5)),
			"hang@2 not finished after 4s: a script does not return in frame 2, as in an endless loop; 0 shots"},
		"an endless chain of promises": {scenario(script(`atFrame(3, async () => { for (;;) await 0; })`), capture.Frames(9)),
			"hang@3 not finished after 4s: a script does not return in frame 3, as in an endless loop; 0 shots"},
		"a worker's endless loop": {scenario(script(`new Worker('w.js')`).with("w.js", `setTimeout(() => { for (;;); }, 40)`), capture.Frames(9)),
			"hang@3 not finished after 4s: frame 3 is waiting for worker or frame 1; 0 shots"},
		"a server that never answers": {scenario(files{"index.html": `<script src="game.js?delay=1h"></script>`}),
			"hang@0 not finished after 4s: the server has not answered the request for /game.js; 0 shots"},
		"no server": {capture.Scenario{URL: closed.URL}, "load@0 cannot load " + closed.URL + ": net::ERR_CONNECTION_REFUSED; 0 shots"},
	} {
		t.Run(name, func(t *testing.T) {
			c.scenario.Timeout = 4 * time.Second
			wantText(t, faultsOf(record(t, c.scenario, desktop)), c.want)
		})
	}
	slow := scenario(script(`requestAnimationFrame(function loop() {
		const request = new XMLHttpRequest(); request.open('GET', 'index.html?delay=200ms', false); request.send(); requestAnimationFrame(loop);
	})`), capture.Frames(600))
	slow.Timeout = 4 * time.Second
	if got := faultsOf(record(t, slow, desktop)); !strings.Contains(got, "still playing") {
		t.Errorf("a slow page: %s", got)
	}
	hungry := script(`atFrame(2, () => { for (const all = [];;) all.push(new Array(1e7).fill(0.5)); })`)
	wantText(t, faultsOf(record(t, scenario(hungry, capture.Frames(2)), desktop)), "crash@2 the page crashed; it may have run out of memory; 0 shots")
	wantText(t, logOf(t, scenario(script(`say('alive')`)), desktop), "alive@0")
}
