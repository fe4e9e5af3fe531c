package capture

import (
	"embed"
	"encoding/json"
	"fmt"
	"sync"

	"vdiff/internal/script"
)

//go:embed js/*.js js/document/*.js
var scripts embed.FS

// The files of js/ share one scope, in this order.
const (
	commonFiles = "world tasks errors clock machine timers random work promises events messages children frame " +
		"taint canvas overdraw webgl-state webgl-repaint webgl webgl-waits "
	workerFiles   = commonFiles + "worker"
	documentFiles = commonFiles + "document/markup document/observers document/animations document/audio " +
		"document/media document/animated-images document/outside document/frames document/storage document/input " +
		"document/announce document/geometry document/perf document/page"
)

// keptGlobals are taken before the page runs, as games name their own classes
// Map or Event, and adapters put look-alikes in the place of the browser's.
const keptGlobals = "Array, Blob, DOMException, DOMRect, Error, Event, EventTarget, HTMLElement, HTMLVideoElement, JSON, Map, Math, " +
	"MessageEvent, MessagePort, Number, Object, OffscreenCanvas, Promise, Proxy, Reflect, Set, String, WeakMap, WeakRef, WeakSet, " +
	"getComputedStyle, parent, performance"

var (
	documentSource = sync.OnceValue(func() string { return script.Join(scripts, documentFiles) })
	workerSource   = sync.OnceValue(func() string { return script.Join(scripts, workerFiles) })
)

// pageSettings is the settings of js/settings.d.ts.
type pageSettings struct {
	Seed    int64       `json:"seed"`
	Date    int64       `json:"date"`
	Storage pageStorage `json:"storage"`
	Origin  string      `json:"origin"`
	plan
}

type pageStorage struct {
	Local     map[string]string `json:"local,omitempty"`
	Session   map[string]string `json:"session,omitempty"`
	Databases json.RawMessage   `json:"databases,omitempty"`
}

// inject returns a script that takes over the realm that it runs in.
func inject(source string, settings pageSettings) string {
	return fmt.Sprintf(`'use strict';
globalThis.__vdiff ? __vdiff.adoptDocument() : ((settings, {%s}) => {
%s
})(%s, globalThis);
//# sourceURL=%s`, keptGlobals, source, literal(settings), runtimeURL)
}

// runtimeURL names the injected script in stack traces.
const runtimeURL = "vdiff:runtime"

// literal spells a value in JavaScript.
func literal(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		return "undefined" // A NaN, which the page then refuses.
	}
	return string(text)
}
