package capture_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"vdiff/capture"
)

// emptyWasm is the smallest WebAssembly module.
const emptyWasm = "\x00asm\x01\x00\x00\x00"

func TestWorkFinishesBetweenFramesInOrder(t *testing.T) {
	t.Parallel()
	assets := func(code string) files {
		return script("atFrame(5, async () => {"+code+"})").with("a.txt", "a").with("b.txt", "b").with("dot.png", tinyPNG()).with("m.wasm", emptyWasm).
			with("a.js", "say('a')").with("b.js", "say('b')").with("c.js", "import './b.js?delay=40ms'; say('c')")
	}
	runLogCases(t, []logCase{
		{"fetch", assets(`for (const url of ['a.txt?delay=150ms', 'b.txt']) fetch(url).then((r) => r.text()).then(say)`), 9, "a@5 b@5"},
		{"XMLHttpRequest", assets(`for (const url of ['a.txt?delay=150ms', 'b.txt']) {
			const request = new XMLHttpRequest();
			request.onreadystatechange = () => log.push(request.readyState); request.onload = () => say(request.responseText);
			request.open('GET', url); request.send();
		}`), 9, "1 1 2 3 4 a@5 2 3 4 b@5"},
		{"synchronous and aborted requests", assets(`
			const sync = new XMLHttpRequest(); sync.onload = () => say('sync'); sync.open('GET', 'a.txt', false); sync.send();
			const dropped = new XMLHttpRequest(); dropped.onabort = () => say('abort'); dropped.open('GET', 'a.txt?delay=1h'); dropped.send(); dropped.abort();`),
			9, "sync@5 abort@5"},
		{"images", assets(`for (const [name, url] of [['slow', 'dot.png?delay=150ms'], ['missing', 'none.png'], ['quick', 'dot.png']]) {
			const image = new Image(); image.onload = image.onerror = (event) => say(name + ' ' + event.type); image.src = url;
		}`), 9, "slow load@5 missing error@5 quick load@5"},
		{"listeners that capture", assets(`for (const [element, url] of [[new Image(), 'dot.png?delay=150ms'], [new Audio(), 'none.wav?delay=80ms'], [new Image(), 'dot.png']]) {
			for (const type of ['load', 'error']) element.addEventListener(type, () => say(url), true);
			element.src = url;
		}`), 9, "dot.png?delay=150ms@5 none.wav?delay=80ms@5 dot.png@5"},
		{"markup, before the window's load event", files{"dot.png": tinyPNG(), "index.html": `
			<img src="dot.png?delay=100ms" onload="say('slow')"><img src="dot.png" onload="say('quick')"><script>onload = () => say('window')</script>`},
			0, "slow@0 quick@0 window@0"},
		{"decoding and WebAssembly", assets(`
			const blob = await (await fetch('dot.png')).blob();
			say((await createImageBitmap(blob)).width);
			const image = new Image(); image.src = URL.createObjectURL(blob); await image.decode(); say('decoded');
			await WebAssembly.instantiateStreaming(fetch('m.wasm?delay=50ms')); say('wasm');
			await crypto.subtle.digest('SHA-256', new Uint8Array(9)); say('digest');
			await new Promise((r) => document.createElement('canvas').toBlob(r)); say('blob');
			const reader = new FileReader(); reader.onload = () => say(reader.result); reader.readAsText(new Blob(['read']));`),
			9, "1@5 decoded@5 wasm@5 digest@5 blob@5 read@5"},
		{"a body passed through the page's own stream", assets(`
			const reader = (await fetch('a.txt?delay=50ms')).body.getReader();
			const stream = new ReadableStream({ async pull(out) { const { done, value } = await reader.read(); done ? out.close() : out.enqueue(value); } });
			say(await new Response(stream).text());`), 9, "a@5"},
		{"a stream that the page feeds over frames", assets(`
			const stream = new ReadableStream({ start(out) { atFrame(7, () => { out.enqueue(new Uint8Array([65])); out.close(); }); } });
			say(await new Response(stream).text());`), 9, "A@7"},
		{"dynamic imports", assets(`import('./a.js?delay=150ms'); await import('./c.js'); atFrame(7, () => import('./c.js').then(() => say('again')))`),
			9, "a@5 b@5 c@5 again@7"},
		{"script elements", assets(`for (const src of ['a.js?delay=150ms', 'b.js']) {
			document.head.append(Object.assign(document.createElement('script'), { src, async: true, onload: () => say('loaded') }));
		}`), 9, "a@5 loaded@5 b@5 loaded@5"},
		{"a font that fails", assets(`new FontFace('F', 'url(a.txt?delay=80ms)').load().catch(() => say('font'))`), 9, "font@5"},
		{"IndexedDB", assets(`
			const open = indexedDB.open('game');
			open.onupgradeneeded = () => open.result.createObjectStore('saves').put(7, 'level');
			open.onsuccess = () => { open.result.transaction('saves').objectStore('saves').get('level').onsuccess = (e) => say(e.target.result); };`), 9, "7@5"},
		{"messages to itself", assets(`
			onmessage = (event) => say(event.data + (event.source === window)); postMessage('window ');
			const { port1, port2 } = new MessageChannel(); port2.postMessage('port');
			atFrame(7, () => { port1.addEventListener('message', (event) => say(event.data)); port1.start(); });`), 9, "window true@5 port@7"},
		{"a long chain of loads", assets(`for (let i = 0; i < 40; i++) await (await fetch('a.txt')).text(); say('all')`), 9, "all@5"},
		{"a loop of messages that never ends", assets(`
			const { port1, port2 } = new MessageChannel(); let n = 0;
			port1.onmessage = () => { log[0] = ++n > 1000; port2.postMessage(0); }; port2.postMessage(0);`), 9, "true"},
		{"shaders and fences", assets(`
			const gl = document.createElement('canvas').getContext('webgl2'), sync = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
			say(gl.getProgramParameter(gl.createProgram(), 0x91b1));
			requestAnimationFrame(() => say(gl.clientWaitSync(sync, 0, 0) === gl.ALREADY_SIGNALED));`), 9, "true@5 true@6"},
	})
}

func TestBackgroundSetInMidGameIsInTheShot(t *testing.T) {
	t.Parallel()
	site := files{"dot.png": tinyPNG(), "index.html": `<style>.red{background:url(dot.png?delay=200ms)}</style>
		<div id="box" style="height:50px"></div><script>atFrame(3, () => { box.className = 'red'; })</script>`}
	wantText(t, colourAt(t, play(t, scenario(site, capture.Frames(3), capture.Shot{}), desktop).Pictures[0], 5, 5), "#ff0000")
}

func TestLoadsInMidGameCostNoSecondPlay(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		code  string
		plays int32
	}{
		"an image":          {`image.src = 'dot.png'`, 1},
		"its attribute":     {`image.setAttribute('src', 'dot.png')`, 1},
		"a script":          {`document.head.append(Object.assign(document.createElement('script'), {src: 'a.js'}))`, 1},
		"markup":            {`box.innerHTML = '<img src="dot.png">'`, 1},
		"a frame":           {`box.append(Object.assign(document.createElement('iframe'), {src: 'in.html'}))`, 1},
		"a background":      {`box.style.background = 'url(dot.png)'`, 1},
		"a template":        {`box.append(document.querySelector('template').content.cloneNode(true))`, 1},
		"a forced layout":   {`box.style.background = 'url(dot.png)'; box.offsetWidth`, 1},
		"a font":            {`new FontFace('G', 'url(a.js)').load().catch(() => {})`, 1},
		"a font that draws": {`document.fonts.add(face); g.font = '9px F'; g.fillText('a', 0, 9)`, 1},
		"a worker":          {`new Worker('w.js')`, 1},
		"another page":      {`location = 'in.html'`, 1},
		"an import":         {`import('./a.js')`, 2},
		"one a frame early": {`import('./a.js'); atFrame(5, () => { image.src = 'dot.png'; })`, 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := files{"dot.png": tinyPNG(), "a.js": "", "in.html": "", "w.js": "importScripts('a.js')", "index.html": `<p id="box">.</p><canvas></canvas>
				<template><img src="dot.png"></template><script>
				const image = new Image(), face = new FontFace('F', 'url(a.js)'), g = document.querySelector('canvas').getContext('2d');
				const work = () => crypto.getRandomValues(new Uint8Array(65536)).sort((a, b) => a - b); // sets a load apart from its frame's ends
				atFrame(4, () => { work(); ` + c.code + `}); atFrame(4, work)</script>`}
			var plays atomic.Int32
			s := scenario(nil, capture.Frames(9), capture.Eval("// "+t.TempDir())) // Plays with the same steps learn from each other.
			s.Site = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/index.html" {
					plays.Add(1)
				}
				site.ServeHTTP(w, r)
			})
			if play(t, s, desktop); plays.Load() != c.plays {
				t.Errorf("played %d times, want %d", plays.Load(), c.plays)
			}
		})
	}
}

func TestRequestsThatNeverEnd(t *testing.T) {
	t.Parallel()
	site := script(`atFrame(2, () => { fetch('poll?delay=1h').then(() => say('never')); fetch('a.txt').then(() => say('a')); });
		atFrame(4, () => { fetch('poll?delay=2h'); document.body.style.background = 'url(sky.png?delay=1h)'; say('on'); })`).with("a.txt", "")
	recording := play(t, scenario(site, capture.Frames(6), capture.Shot{Inspect: "log.join(' ')"}), desktop)
	wantText(t, string(recording.Pictures[0].Inspected), `"a@2 on@4"`)
	wantText(t, strings.Join(slices.Concat(recording.Uncontrolled, recording.FailedRequests), "; "),
		"the request for poll had not finished after 5 s, so the game went on without it; /sky.png: no answer in 5s")
}

func TestWorkersAndFrames(t *testing.T) {
	t.Parallel()
	worker := func(page, code string) files {
		return script(`const start = (options) => { const w = new Worker('w.js', options); w.onmessage = (e) => say(e.data); return w; };`+page).with("w.js", code)
	}
	runLogCases(t, []logCase{
		{"a worker's clock", worker(`atFrame(6, () => start({name: 'mine'}))`,
			`postMessage(name); setTimeout(() => postMessage(performance.now() + ' ' + Date.now() % 1e5), 200)`), 30, "mine@6 200 300@18"},
		{"replies come in the order of the workers", worker(`const a = start(), b = start(); atFrame(3, () => { a.postMessage('100ms'); b.postMessage('0s'); })`,
			`onmessage = async ({data}) => { await fetch('w.js?delay=' + data); postMessage(data + ' ' + performance.now()); }`), 5, "100ms 50@3 0s 50@3"},
		{"a module worker with imports", worker(`start({type: 'module'})`,
			`import {a} from './a.js?delay=50ms'; postMessage(a); setTimeout(async () => postMessage((await import('./a.js?delay=90ms')).a), 50)`).
			with("a.js", "export const a = 'a'"), 5, "a@0 a@3"},
		{"a worker's worker", worker(`start()`, `new Worker('inner.js').onmessage = (e) => postMessage(e.data)`).
			with("inner.js", `setTimeout(() => postMessage('inner'), 100)`), 9, "inner@6"},
		{"a port handed to a worker", worker(`const {port1, port2} = new MessageChannel(); start().postMessage(port2, [port2]);
			port1.onmessage = (e) => say(e.data); atFrame(4, () => port1.postMessage(20))`,
			`onmessage = ({data: port}) => { port.onmessage = (e) => port.postMessage(e.data + 1); }`), 6, "21@4"},
		{"workers that end or never start", worker(`start(); start().terminate(); new Worker('none.js').onerror = () => say('missing'); atFrame(3, () => say('on'))`,
			`postMessage('bye'); close()`), 4, "missing@0 bye@0 on@3"},
		{"a frame of the same origin", files{
			"index.html": `<script>onmessage = (e) => say(e.data + ' ' + (e.source === frames[0]));
				atFrame(6, () => document.body.append(Object.assign(document.createElement('iframe'), {src: 'in.html?delay=80ms', onload: () => say('load')})))</script>`,
			"in.html": `<script>atFrame(3, () => parent.postMessage(performance.now() + ' ' + Date.now() % 1e5))</script>`}, 12, "load@6 50 150 true@9"},
		{"a blank frame's functions", script(`const inner = document.body.appendChild(document.createElement('iframe')).contentWindow;
			inner.setTimeout(() => { say(inner.Date.now() % 1e5); inner.setTimeout(() => say('removed'), 50); inner.frameElement.remove(); }, 100)`), 12, "100@6"},
		{"a frame that is resized", files{"in.html": `<script>onresize = () => parent.log.push(innerWidth + '@' + frameNow())</script>`,
			"index.html": `<iframe src="in.html"></iframe><script>atFrame(3, () => { frames[0].frameElement.style.width = '50px'; })</script>`}, 6, "50@3"},
		{"a sandboxed frame", files{"index.html": `<script>onmessage = (e) => say(e.data); atFrame(4, () => frames[0].postMessage('ping', '*'))</script>
			<iframe sandbox="allow-scripts" src="in.html"></iframe>`,
			"in.html": `<script>onmessage = (e) => setTimeout(() => parent.postMessage(e.data + ' ' + frameNow(), '*'), 50)</script>`}, 12, "ping 7@7"},
		{"one that is added in mid-game", files{"index.html": `<script>onmessage = (e) => say(e.data);
			atFrame(30, () => document.body.insertAdjacentHTML('beforeend', '<iframe sandbox="allow-scripts" src="in.html"></iframe>'))</script>`,
			"in.html": `<script>const began = Date.now(); setTimeout(() => parent.postMessage(Date.now() - began + ' ' + frameNow(), '*'), 100)</script>`}, 40, "100 6@36"},
		{"a reload", script(`say(localStorage.visits = Number(localStorage.visits ?? 0) + 1); log.push(Date.now() % 1e5, sessionStorage.length);
			if (localStorage.visits === '1') atFrame(6, () => location.reload()); else requestAnimationFrame(function loop() { log[3] = frameNow(); requestAnimationFrame(loop); })`),
			10, "2@0 100 0 4"},
	})
}

func TestEachRealmHasItsOwnSeededNumbers(t *testing.T) {
	t.Parallel()
	const tell = `postMessage(Math.random(), '*')`
	elsewhere := httptest.NewServer(files{"in.html": "<script>parent." + tell + "</script>"})
	defer elsewhere.Close()
	site := files{"w.js": "postMessage(Math.random())", "index.html": `<script>onmessage = (e) => log.push(e.data); log.push(Math.random());
		for (const i of [1, 2]) new Worker('w.js').onmessage = onmessage;</script>
		<iframe src="` + strings.Replace(elsewhere.URL, "127.0.0.1", "localhost", 1) + `/in.html"></iframe>`}
	first := logOf(t, scenario(site), desktop)
	wantText(t, logOf(t, scenario(site), desktop), first)
	if numbers := slices.Compact(slices.Sorted(strings.FieldsSeq(first))); len(numbers) != 4 {
		t.Errorf("want four different numbers, got %s", first)
	}
}

func TestOffscreenCanvasWithItsOwnLoop(t *testing.T) {
	t.Parallel()
	for kind, draw := range map[string]string{
		"2d":    `g.fillStyle = 'rgb(' + n + ',0,0)'; g.fillRect(0, 0, 300, 150)`,
		"webgl": `g.clearColor(n / 255, 0, 0, 1); g.clear(g.COLOR_BUFFER_BIT)`,
	} {
		site := files{
			"index.html": `<canvas></canvas><script>const c = document.querySelector('canvas').transferControlToOffscreen(); new Worker('w.js').postMessage(c, [c])</script>`,
			"w.js": `onmessage = ({data}) => { const g = data.getContext('` + kind + `'); let n = 0;
				requestAnimationFrame(function loop() { n++; ` + draw + `; requestAnimationFrame(loop); }); }`,
		}
		pictures := play(t, scenario(site, capture.Frames(16), capture.Shot{}, capture.Frames(32), capture.Shot{}), desktop).Pictures
		wantText(t, kind+colourAt(t, pictures[0], 9, 9)+colourAt(t, pictures[1], 9, 9), kind+"#100000#300000")
	}
}

func TestRoutesAndHeaders(t *testing.T) {
	t.Parallel()
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		_, _ = w.Write([]byte("[" + r.Header.Get("X-Key") + r.Header.Get("X-Vdiff-Token") + "]"))
	})
	elsewhere := httptest.NewServer(echo)
	defer elsewhere.Close()
	site := http.NewServeMux()
	site.Handle("/echo", echo)
	site.Handle("/away", http.RedirectHandler(elsewhere.URL, http.StatusFound))
	site.Handle("/back", http.RedirectHandler("/echo", http.StatusFound))
	site.Handle("/", script(`for (const [url, init] of [['echo'], ['back'], ['`+elsewhere.URL+`'], ['away'], ['api/score?id=1'], ['ads/banner.js'], ['none'],
		['`+elsewhere.URL+`/save', {method: 'PUT', headers: {'x-a': 'b'}}]]) fetch(url, init).then((r) => r.text(), () => 'failed').then((text) => log.push(text.trim()))`))
	s := scenario(nil, capture.Shot{Inspect: "log.sort().join(' ')"})
	s.Site, s.Headers = site, map[string]string{"X-Key": "secret"}
	s.Routes = []capture.Route{
		{URL: "/api/*", Method: "POST", Body: []byte("wrong method")}, {URL: "/api/score", Body: []byte("42")},
		{URL: "*/ads/*", Block: true}, {URL: "*/save", Method: "DELETE", Block: true},
		{URL: elsewhere.URL + "/save", Method: "put", Status: 201, Body: []byte("saved")},
	}
	recording := play(t, s, desktop)
	wantText(t, string(recording.Pictures[0].Inspected), `"404 page not found 42 [] [] [secret] [secret] failed saved"`)
	wantText(t, strings.Join(recording.FailedRequests, "; "), "/none: 404 Not Found")
	wantText(t, strings.Join(recording.OtherOrigins, " "), elsewhere.URL)
}

func TestOffline(t *testing.T) {
	t.Parallel()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request got out") }))
	defer elsewhere.Close()
	s := scenario(script(`for (const path of ['/a', '/b']) fetch('` + elsewhere.URL + `' + path).then((r) => r.status, () => 'failed').then(say)`))
	s.Offline, s.Routes = true, []capture.Route{{URL: "*/b"}}
	wantText(t, logOf(t, s, desktop), "failed@0 200@0")
}

func TestStorage(t *testing.T) {
	t.Parallel()
	site := script(`log.push(localStorage.a, sessionStorage.b, document.cookie);
		const open = indexedDB.open('game', 3);
		open.onupgradeneeded = () => open.result.createObjectStore('saves').put({at: new Date(5), bytes: new Uint16Array([300]), seen: new Map([[1, [null]]])}, 'slot');
		open.onsuccess = () => {
			const saves = open.result.transaction('saves', 'readwrite').objectStore('saves');
			saves.get('slot').onsuccess = ({target: {result}}) => { log.push(+result.at, result.bytes[0]++, result.seen.get(1).length); saves.put(result, 'slot'); };
		};
		localStorage.a += '!'; document.cookie = 'd=4';`)
	first := scenario(site)
	first.KeepStorage = true
	first.Storage = capture.Storage{Local: map[string]string{"a": "</script>"}, Session: map[string]string{"b": "2"},
		Cookies: []capture.Cookie{{Name: "c", Value: "3"}, {Name: "hidden", Value: "x", HTTPOnly: true}}}
	wantText(t, logOf(t, first, desktop), "</script> 2 c=3 5 300 1")

	next := scenario(site)
	wantText(t, logOf(t, next, desktop), "   5 300 1")
	next.Storage = play(t, first, desktop).Storage
	wantText(t, logOf(t, next, desktop), "</script>! 2 c=3; d=4 5 301 1")
}
