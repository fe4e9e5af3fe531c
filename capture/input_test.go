package capture_test

import (
	"fmt"
	"image"
	"testing"

	"vdiff/capture"
	"vdiff/resolutions"
)

// listening logs events of the given types, as the expression describes each event e.
func listening(types, describe string) files {
	return files{"index.html": `<style>html{touch-action:none;height:100%}</style><button style="position:absolute;left:20px;top:30px;width:40px;height:20px"></button>
		<script>for (const type of '` + types + `'.split(' ')) addEventListener(type, (e) => say([type, ` + describe + `].join(':')))</script>`}
}

func TestInput(t *testing.T) {
	t.Parallel()
	type steps = []capture.Step
	const place = "e.clientX, e.clientY"
	percent := capture.Point{X: capture.Length{Value: 50, Percent: true}, Y: capture.Length{Value: 80, Percent: true}}
	for _, c := range []struct {
		name   string
		screen resolutions.Resolution
		site   files
		steps  steps
		want   string
	}{
		{"tap", phone, listening("pointerdown touchstart touchend click", "e.isTrusted, e.timeStamp"),
			steps{capture.Frames(3), capture.Tap{At: capture.At(9, 9)}, capture.Frames(1)},
			"pointerdown:true:50@3 touchstart:true:50@3 touchend:true:50@3 click:true:50@3"},
		{"click", desktop, listening("mousedown touchstart click", place),
			steps{capture.Tap{At: percent}, capture.Frames(1), capture.Tap{At: capture.Point{Selector: "button"}}},
			"mousedown:150:160@0 click:150:160@0 mousedown:40:40@1 click:40:40@1"},
		{"a double click", desktop, listening("click dblclick", "e.detail"),
			steps{capture.Tap{At: percent}, capture.Frames(3), capture.Tap{At: percent}, capture.Frames(30), capture.Tap{At: percent}}, "click:1@0 click:2@3 dblclick:2@3 click:1@33"},
		{"taps far apart in game time are no double tap", phone, listening("click dblclick", "e.detail"),
			steps{capture.Tap{At: percent}, capture.Frames(60), capture.Tap{At: percent}}, "click:1@0 click:1@60"},
		{"a short press clicks however long its frames take", phone,
			listening("pointerdown pointerup pointercancel click contextmenu", "0").with("a.txt", ""),
			steps{capture.Press{At: percent}, capture.Eval("fetch('a.txt?delay=1500ms')"), capture.Frames(5), capture.Release{}},
			"pointerdown:0@0 pointerup:0@5 click:0@5"},
		{"swipe", phone, listening("pointerdown pointermove pointerup click", place),
			steps{capture.Swipe{From: capture.At(10, 100), To: capture.At(100, 130), Frames: 3}},
			"pointerdown:10:100@0 pointermove:40:110@0 pointermove:70:120@1 pointermove:100:130@2 pointerup:100:130@3"},
		{"drag", desktop, listening("mousemove mouseup", "e.clientX, e.buttons"),
			steps{capture.Swipe{From: capture.At(100, 100), To: capture.At(200, 100), Frames: 2}},
			"mousemove:100:0@0 mousemove:150:1@0 mousemove:200:1@1 mouseup:200:0@2"},
		{"pinch", phone, listening("touchmove", "e.touches[1].clientX - e.touches[0].clientX"),
			steps{capture.Pinch{At: capture.At(100, 100), From: 40, To: 160, Frames: 2}}, "touchmove:100@0 touchmove:160@1"},
		{"hover and wheel", desktop, listening("mouseover wheel", "e.target.localName, e.deltaY"),
			steps{capture.Hover{At: capture.At(25, 35)}, capture.Frames(1), capture.Wheel{At: capture.At(25, 35), DY: 120}},
			"mouseover:button:@0 wheel:button:120@1"},
		{"something comes under the mouse", desktop, listening("mouseover", "e.target.localName"),
			steps{capture.Hover{At: capture.At(25, 5)}, capture.Eval("atFrame(3, () => { document.querySelector('button').style.top = 0; })"), capture.Frames(9)},
			"mouseover:html@0 mouseover:button@3"},
		{"keys", desktop, listening("keydown keyup", "e.key, e.code, e.keyCode, +e.shiftKey"),
			steps{capture.Key{Name: "space", Frames: 4}, capture.KeyDown("Left"), capture.Key{Name: "Shift+a"}, capture.Frames(1), capture.KeyUp("ArrowLeft")},
			"keydown: :Space:32:0@0 keyup: :Space:32:0@4 keydown:ArrowLeft:ArrowLeft:37:0@4 keydown:Shift:ShiftLeft:16:1@4 keydown:A:KeyA:65:1@4 " +
				"keyup:A:KeyA:65:1@4 keyup:Shift:ShiftLeft:16:0@4 keyup:ArrowLeft:ArrowLeft:37:0@5"},
		{"type", phone, files{"index.html": `<form onsubmit="say(field.value); return false"><input id="field"></form>`},
			steps{capture.Tap{At: capture.Point{Selector: "input"}}, capture.Type("Ada+ 李ć\n")}, "Ada+ 李ć@0"},
		{"resize and rotate", phone, listening("resize", "innerWidth, innerHeight, screen.orientation.type"),
			steps{capture.Frames(1), capture.Rotate{}, capture.Frames(1), capture.Resize{Width: 250, Height: 400}},
			"resize:300:200:landscape-primary@1 resize:250:400:portrait-primary@2"},
		{"until and eval", desktop, script(`let game; atFrame(7, () => { game = {ready: true}; })`),
			steps{capture.Until{Expression: "game.ready"}, capture.Eval("() => { say('ready'); }"), capture.Eval("await fetch('index.html'); say('fetched')"),
				capture.Eval("new Promise((r) => setTimeout(r, 50)).then(() => say('later'))"), capture.Frames(3), capture.Expect("log.length === 3")},
			"ready@7 fetched@7 later@10"},
		{"pointer lock and full screen", desktop, script(`onclick = async () => {
			await document.body.requestPointerLock(); await document.documentElement.requestFullscreen();
			say([document.pointerLockElement.localName, document.fullscreenElement.localName, innerWidth]); }`),
			steps{capture.Tap{At: percent}, capture.Frames(2)}, "body,html,300@0"},
		{"a link", phone, files{"index.html": `<a href="next.html?delay=80ms">next</a>`, "next.html": `<script>atFrame(2, () => say('next'))</script>`},
			steps{capture.Frames(5), capture.Tap{At: capture.Point{Selector: "a"}}, capture.Frames(2)}, "next@2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			wantText(t, logOf(t, scenario(c.site, c.steps...), c.screen), c.want)
		})
	}
}

func TestFlingScrollsTheSameWayEachTime(t *testing.T) {
	t.Parallel()
	s := scenario(files{"index.html": `<div style="height:5000px"></div>`},
		capture.Swipe{From: capture.At(100, 280), To: capture.At(100, 80), Frames: 4}, capture.Eval("log.push(scrollY)"),
		capture.Eval("fetch('index.html?delay=400ms')"), capture.Frames(2), capture.Eval("log.push(scrollY)"))
	wantText(t, logOf(t, s, phone), "185 185")
}

func TestTheViewFollowsAGestureFrameByFrame(t *testing.T) {
	t.Parallel()
	site := files{"index.html": `<div style="height:5000px"></div><script>
		const note = () => { log.push(visualViewport.scale.toFixed(2) + '/' + Math.round(visualViewport.pageTop)); requestAnimationFrame(note); };
		requestAnimationFrame(note);</script>`}
	wide := phone
	wide.Width = 400
	for _, c := range []struct {
		gesture capture.Step
		want    string
	}{
		// The browser measures a zoom from the first move, at which the fingers are 180 apart.
		{capture.Pinch{At: capture.At(200, 120), From: 150, To: 300, Frames: 5}, "1.00/0 1.17/17 1.33/30 1.50/40 1.67/48"},
		// It takes 15 pixels to start a scroll.
		{capture.Swipe{From: capture.At(100, 280), To: capture.At(100, 40), Frames: 6}, "1.00/25 1.00/65 1.00/105 1.00/145 1.00/185 1.00/225"},
	} {
		wantText(t, logOf(t, scenario(site, c.gesture), wide), c.want)
	}
}

func TestCheckKey(t *testing.T) {
	for name, known := range map[string]bool{
		"a": true, "+": true, "Control++": true, "ctrl + s": true, "KeyW": true, "F5": true, "Esc": true, "é": true, " ": true,
		"": false, "Shift+": false, "Jump": false, "ab": false,
	} {
		if err := capture.CheckKey(name); (err == nil) != known {
			t.Errorf("CheckKey(%q) = %v", name, err)
		}
	}
}

func TestShotAreas(t *testing.T) {
	t.Parallel()
	site := files{"index.html": `<div style="height:700px;background:#00f"></div>
		<p style="position:absolute;margin:0;left:20px;top:30px;width:40px;height:10px;background:#f00"></p>
		<b style="position:absolute;left:0;top:600px;width:10px;height:10px;background:#0f0"></b>
		<script>onresize = () => say('resize')</script>`}
	px := func(v float64) capture.Length { return capture.Length{Value: v} }
	ignore := []capture.Area{{Selector: "p"}, {Selector: "#absent"}}
	pictures := play(t, scenario(site, capture.Frames(1),
		capture.Shot{Ignore: ignore},
		capture.Shot{Of: &capture.Area{Selector: "p"}},
		capture.Shot{Of: &capture.Area{X: px(10), Y: px(30), Width: capture.Length{Value: 50, Percent: true}, Height: px(5)}, Ignore: ignore},
		capture.Shot{Of: &capture.Area{Selector: "b"}},
		capture.Shot{FullPage: true},
		capture.Frames(1),
		capture.Expect("log.length === 0"),
		capture.Eval("scrollTo(0, 400)"),
		capture.Shot{Of: &capture.Area{Selector: "b"}},
	), phone).Pictures
	for i, want := range []string{
		"(400,600) #0000ff [(40,60)-(120,80)]", "(80,20) #ff0000 []", "(200,10) #0000ff [(20,0)-(100,20)]",
		"(20,20) #00ff00 []", "(400,1400) #0000ff []", "(20,20) #00ff00 []",
	} {
		size := decode(t, pictures[i]).Bounds().Size()
		wantText(t, fmt.Sprint(size, " ", colourAt(t, pictures[i], 0, 0), " ", append([]image.Rectangle{}, pictures[i].Ignore...)), want)
		if pictures[i].Bounds.Size() != size {
			t.Errorf("shot %d has the bounds %v and the size %v", i, pictures[i].Bounds, size)
		}
	}
}

func TestElementThatItsBoxHasScrolledAway(t *testing.T) {
	t.Parallel()
	site := files{"index.html": `<div style="height:50px;overflow:auto"><p style="height:80px;margin:0"></p><canvas height="40" style="background:#f00"></canvas></div>`}
	picture := play(t, scenario(site, capture.Shot{Of: &capture.Area{Selector: "canvas"}}), desktop).Pictures[0]
	wantText(t, colourAt(t, picture, 0, 0)+colourAt(t, picture, 0, 39), "#ff0000#ff0000")
}

func TestPageThatReplacesTheDOM(t *testing.T) {
	t.Parallel()
	site := files{"index.html": `<canvas width="40" height="30"></canvas><script>
		const canvas = document.querySelector('canvas'), gl = canvas.getContext('webgl');
		canvas.addEventListener('click', () => say('click'));
		Object.setPrototypeOf(HTMLCanvasElement.prototype, {});
		for (const name of ['documentElement', 'createElement', 'querySelectorAll', 'body', 'readyState']) Object.defineProperty(document, name, {value: window});
		requestAnimationFrame(function loop() { gl.clearColor(1, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT); requestAnimationFrame(loop); })</script>`}
	picture := play(t, scenario(site, capture.Tap{At: capture.Point{Selector: "canvas"}}, capture.Frames(3),
		capture.Shot{Of: &capture.Area{Selector: "canvas"}, Inspect: "log[0]"}), desktop).Pictures[0]
	wantText(t, fmt.Sprint(picture.Bounds, colourAt(t, picture, 1, 1), string(picture.Inspected)), `(0,0)-(40,30)#ff0000"click@0"`)
}

func TestShotOfPageThatThePhoneShrinks(t *testing.T) {
	t.Parallel()
	site := files{"index.html": `<script>document.querySelector('meta[name=viewport]').content = 'width=400'</script>
		<div style="height:700px;background:#00f"></div><p style="position:absolute;margin:0;left:100px;top:200px;width:40px;height:20px;background:#f00" onclick="say('hit')"></p>`}
	p := capture.Area{Selector: "p"}
	pictures := play(t, scenario(site, capture.Tap{At: capture.Point{Selector: "p"}}, capture.Expect("log.length === 1"),
		capture.Shot{Ignore: []capture.Area{p}}, capture.Shot{Of: &p}), phone).Pictures
	wantText(t, fmt.Sprint(pictures[0].Ignore, colourAt(t, pictures[0], 100, 200), decode(t, pictures[1]).Bounds(), colourAt(t, pictures[1], 0, 0), colourAt(t, pictures[1], 39, 19)),
		"[(100,200)-(140,220)]#ff0000(0,0)-(40,20)#ff0000#ff0000")
}
