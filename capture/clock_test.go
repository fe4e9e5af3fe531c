package capture_test

import (
	"bytes"
	"regexp"
	"strings"
	"testing"
	"time"

	"vdiff/capture"
)

func TestClock(t *testing.T) {
	t.Parallel()
	runLogCases(t, []logCase{
		{"stands still until a frame", script(`
			const read = () => log.push(performance.now(), Date.now(), new Date().toISOString());
			read(); fetch('index.html?delay=50ms').then(read); setTimeout(() => log.push('timer'));`),
			0, "0 1735732800000 2025-01-01T12:00:00.000Z 0 1735732800000 2025-01-01T12:00:00.000Z"},
		{"sixty frames are a second", script(`
			let frames = 0;
			requestAnimationFrame(function loop(now) {
				log = [++frames, now, performance.now(), Date.now() % 1e5, document.timeline.currentTime, new Event('e').timeStamp];
				requestAnimationFrame(loop);
			});`), 60, "60 1000 1000 1000 1000 1000"},
		{"timers run in order, each at its time", script(`
			const at = (name) => () => log.push(name + performance.now());
			setTimeout(at('c'), 30); setTimeout(at('a'), 5); setTimeout(at('b'), 5); clearTimeout(setTimeout(at('never'), 1));
			const id = setInterval(() => { at('i')(); if (performance.now() >= 40) clearInterval(id); }, 20);
			setTimeout('log.push("text")', 50); setTimeout((x) => log.push(x), 50, 'argument'); setTimeout(at('late'), 101);`),
			6, "a5 b5 i20 c30 i40 text argument"},
		{"a frame runs timers, then animation frames, then idle callbacks", script(`
			requestIdleCallback(() => say('idle'));
			requestAnimationFrame(() => { say('first'); cancelAnimationFrame(dropped); Promise.resolve().then().then().then(() => say('job')); });
			requestAnimationFrame(() => say('second'));
			const dropped = requestAnimationFrame(() => say('never'));
			setTimeout(() => say('timer'), 16);`), 2, "timer@1 first@1 job@1 second@1 idle@1"},
		{"promise loops keep step", script(`
			(async () => { for (let n = 1; ; n++) { await new Promise(requestAnimationFrame); await null; log[0] = n; } })();
			(async () => { for (let n = 1; ; n++) { await new Promise((r) => setTimeout(r, 5)); await null; log[1] = n; } })();
			(async () => { await scheduler.postTask(() => {}, {delay: 100}); await scheduler.yield(); log[2] = performance.now(); })();`),
			30, "30 100 100"},
		{"a thousand timers in a frame", script(`
			let n = 0;
			for (let i = 0; i < 1000; i++) setTimeout(() => Promise.resolve().then(() => { log[0] = ++n; }), 1);`), 1, "1000"},
		{"a chain of zero timeouts takes time", script(`let n = 0; (function again() { log[0] = n++; setTimeout(again); })();`), 6, "31"},
		{"a loop that waits on the clock ends", script(`
			for (const end = Date.now() + 100; Date.now() < end;);
			requestAnimationFrame((now) => { log.push(Math.round(now)); for (const end = now + 5; performance.now() < end;); log.push('done'); });`),
			1, "117 done"},
		{"a game that reads the clock for each sprite keeps its speed", script(`
			requestAnimationFrame(function loop(now) { for (let i = 0; i < 20000; i++) Date.now(); log[0] = now; requestAnimationFrame(loop); });`),
			60, "1000"},
		{"other ways to the date", script(`atFrame(60, () => log.push(
			Date().slice(0, 24), new Intl.DateTimeFormat('en-GB', {timeStyle: 'medium'}).format(), performance.timeOrigin,
			new Date(5).getTime(), new Date() instanceof Date, new (class extends Date {})().getSeconds(),
			performance.mark('m').startTime, performance.measure('d').duration, performance.getEntriesByType('navigation')[0].responseEnd))`),
			60, "Wed Jan 01 2025 12:00:01 12:00:01 1735732800000 5 true 1 1000 1000 0"},
		{"the window", script(`log.push(outerWidth, outerHeight, screenX, screenY, screenLeft, screenTop)`), 0, "300 200 0 0 0 0"},
		{"the world outside", script(`log.push(document.lastModified);
			navigator.getBattery().then(({level}) => say(level)); navigator.geolocation.getCurrentPosition(() => {}, ({code}) => say('denied ' + code));
			navigator.serviceWorker.register('none.js').then(() => navigator.serviceWorker.ready).then(() => say('ready'))`), 0, "1/1/2025 12:00:00 ready@0 1@0 denied 1@0"},
		{"a refresh", files{"index.html": `<meta http-equiv="refresh" content="100; url=next.html">`, "next.html": `<script>log.push(Date.now() % 1e6)</script>`}, 6001, "900000"},
		{"a cookie expires by the page's clock", script(`
			document.cookie = 'kept=1; expires=' + new Date(Date.now() + 864e5).toUTCString();
			document.cookie = 'gone=1; expires=' + new Date(Date.now() - 864e5).toUTCString();
			log.push(document.cookie)`), 0, "kept=1"},
		{"a game may take the browser's names", script(`
			function Map() {} function Set() {} function Event() {} function Animation() {} function Promise() {} var parent = 1, name = 2;
			atFrame(2, () => { const image = new Image(); image.onerror = () => say('error'); image.src = 'none.png'; });`), 3, "error@2"},
	})
}

func TestAnimations(t *testing.T) {
	t.Parallel()
	const box = `<style>@keyframes grow { from { width: 0 } to { width: 120px } } div { width: 0; height: 10px }</style><div id="box"></div>
		<script>for (const type of ['animationstart', 'animationiteration', 'animationend', 'transitionend']) addEventListener(type, () => say(type))</script>`
	page := func(code string) files { return files{"index.html": box + "<script>" + code + "</script>"} }
	runLogCases(t, []logCase{
		{"a CSS animation and its events", page(`box.style.animation = 'grow 1s linear 2'; atFrame(30, () => say(box.offsetWidth))`),
			125, "animationstart@0 60@30 animationiteration@60 animationend@120"},
		{"a transition that starts in mid-game", page(`
			box.style.transition = 'width .5s linear'; atFrame(10, () => { box.style.width = '90px'; }); atFrame(20, () => say(box.offsetWidth))`),
			45, "30@20 transitionend@40"},
		{"a paused animation stays", page(`box.style.animation = 'grow 1s linear';
			atFrame(15, () => { box.style.animationPlayState = 'paused'; }); atFrame(50, () => say(box.offsetWidth))`), 50, "animationstart@0 30@50"},
		{"a Web Animation", page(`atFrame(6, () => {
			const animation = box.animate({width: ['0px', '100px']}, 1000);
			animation.playbackRate = 2; animation.onfinish = () => say('finish'); animation.finished.then(() => say('finished'));
			atFrame(21, () => say(box.offsetWidth + ' ' + animation.playState + ' ' + Math.round(animation.startTime)));
		})`), 40, "50 running 100@21 finished@36 finish@36"},
		{"a transition that a script starts while loading", page(`box.style.cssText = 'transition: width .1s; width: 9px'`), 9, "transitionend@6"},
		{"a view transition", page(`atFrame(3, () => document.startViewTransition(() => say('update')).finished.then(() => { log = [log[0]]; say('finished'); }))`),
			30, "update@3 finished@18"},
		{"observers", page(`
			new ResizeObserver(([entry]) => say('width ' + entry.contentRect.width)).observe(box);
			new IntersectionObserver(([entry]) => say('visible ' + entry.isIntersecting)).observe(box);
			atFrame(5, () => { box.style.width = '7px'; }); atFrame(9, () => { box.style.translate = '0 900px'; })`),
			12, "width 0@0 visible true@0 width 7@5 visible false@9"},
	})
}

func TestShotShowsAnimationsAtItsFrame(t *testing.T) {
	t.Parallel()
	site := files{"index.html": `<style>@keyframes fade { to { opacity: 0 } }</style>
		<div style="height:20px;background:#000;animation:fade 1s linear"></div>`}
	picture := play(t, scenario(site, capture.Frames(12), capture.Shot{}), desktop).Pictures[0]
	wantText(t, colourAt(t, picture, 5, 5), "#333333")
}

func TestRandomness(t *testing.T) {
	t.Parallel()
	site := script(`var draw = () => log.push(Math.random(), crypto.getRandomValues(new Uint32Array(1)), crypto.randomUUID()); draw()`)
	seeded := func(seed int64, steps ...capture.Step) string {
		s := scenario(site, steps...)
		s.Seed = seed
		return logOf(t, s, desktop)
	}
	first := seeded(1)
	// Baselines depend on these very numbers.
	wantText(t, first, "0.7876496040262282 3462106394 49c12eb3-30ce-4734-a6f4-d0f504dc3078")
	if !regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`).MatchString(first) {
		t.Errorf("not a version 4 UUID: %s", first)
	}
	again := seeded(2, capture.Seed(1), capture.Eval("draw()"))
	if strings.HasPrefix(again, first) || !strings.HasSuffix(again, first) {
		t.Errorf("seed 2, then seed 1, gave %s; seed 1 gives %s", again, first)
	}
}

func TestPlaceAndDevice(t *testing.T) {
	t.Parallel()
	s := scenario(files{"index.html": `<div id="safe" style="padding-top:env(safe-area-inset-top)"></div><script>log.push(
		new Date().toLocaleString(), navigator.language, matchMedia('(prefers-color-scheme: dark)').matches, location.origin,
		innerWidth, innerHeight, devicePixelRatio, screen.orientation.type, 'ontouchstart' in window, navigator.userAgent, navigator.platform, safe.offsetHeight)</script>`})
	s.Date, s.Locale, s.TimeZone, s.ColorScheme = time.Date(2030, 5, 6, 7, 8, 9, 0, time.UTC), "de-DE", "Asia/Tokyo", "dark"
	device := phone
	device.UserAgent, device.SafeArea.Top = "iPhone", 44
	wantText(t, logOf(t, s, device), "6.5.2030, 16:08:09 de-DE true http://127.0.0.1 200 300 2 portrait-primary true iPhone iPhone 44")
}

// The browser renders whenever it has a turn, which is more often on a slow machine.
func TestShotDoesNotDependOnEarlierRenderings(t *testing.T) {
	t.Parallel()
	page := `<style>@keyframes grow { from { scale: .2 } to { scale: 2.3; translate: 31.3px 7.7px; rotate: 5deg } }
		div { width: 90px; border-radius: 9px; background: gold; font: 17px serif; box-shadow: 0 0 5px }</style>
		<div style="animation: grow 1s">animated</div><div id="hinted" style="will-change: transform">hinted</div><progress></progress><div id="moved" style="will-change: transform">moved</div>
		<script>requestAnimationFrame(function loop() {
			hinted.style.transform = 'translate(80px, 30px) scale(' + (0.3 + frameNow() / 9) + ')';
			moved.style.transform = 'translate(' + frameNow() * 1.37 + 'px, ' + frameNow() * 2.11 + 'px)';
			if (location.search.includes('=' + frameNow() % 4)) fetch('index.html?delay=40ms');
			requestAnimationFrame(loop);
		})</script>`
	var first []byte
	for _, query := range []string{"", "?pause=1", "?pause=3"} {
		s := scenario(files{"index.html": page}, capture.Frames(20), capture.Shot{})
		s.URL += query
		picture := play(t, s, phone).Pictures[0].PNG
		if first == nil {
			first = picture
		} else if !bytes.Equal(picture, first) {
			t.Errorf("%s changed the shot", query)
		}
	}
}
