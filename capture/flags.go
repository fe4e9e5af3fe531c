package capture

import (
	"strings"

	"github.com/chromedp/chromedp"
)

// browserFlags returns the command line. chromedp adds --no-sandbox for root.
func browserFlags(siteAddress string) []chromedp.ExecAllocatorOption {
	flags := []string{
		"headless", "hide-scrollbars", "mute-audio", "disable-audio-output", "no-first-run", "no-default-browser-check",
		"disable-dev-shm-usage", "password-store=basic", "use-mock-keychain",
		"host-resolver-rules=MAP " + strings.TrimPrefix(siteOrigin, "http://") + ":80 " + siteAddress,

		// Nothing but the game uses the network or the CPU.
		"disable-background-networking", "disable-component-update", "disable-sync", "disable-extensions",
		"disable-default-apps", "disable-breakpad", "disable-crash-reporter", "metrics-recording-only", "no-pings",
		"disable-component-extensions-with-background-pages", "disable-field-trial-config", "disable-back-forward-cache",

		// Shots do not come from the window, so all that it shows is waste. It has to reach past the
		// corner that avoidPointer moves the page to, or the browser waits for ever to show a shot.
		"window-size=200,200",

		// Every tab runs as the one in front would.
		"disable-background-timer-throttling", "disable-backgrounding-occluded-windows", "disable-renderer-backgrounding",
		"disable-hang-monitor", "disable-ipc-flooding-protection", "autoplay-policy=no-user-gesture-required",

		// Pixels do not depend on the machine's GPU, screen or vector instructions.
		"use-angle=swiftshader", "enable-unsafe-swiftshader", "disable-gpu-compositing", "disable-gpu-rasterization",
		"disable-accelerated-2d-canvas", "disable-accelerated-video-decode", "force-color-profile=srgb",
		"disable-lcd-text", "font-render-hinting=none", "disable-skia-runtime-opts",
		// A slow frame is no reason to take WebGL from this game or the next.
		"disable-gpu-watchdog", "disable-domain-blocking-for-3d-apis", "disable-gpu-process-crash-limit",

		// Nor do they depend on when the browser happened to render.
		"disable-partial-raster", "disable-checker-imaging", "disable-image-animation-resync", "disable-threaded-animation",
		"disable-smooth-scrolling", "disable-new-content-rendering-timeout",
		"blink-settings=imageAnimationPolicy=2",

		// A page's frames share its process, and so its clock's script and its requests' order.
		"disable-site-isolation-trials",

		"enable-features=NetworkServiceInProcess2",
		"disable-features=" + strings.Join([]string{
			"PaintHolding", "IsolateSandboxedIframes", "Translate", "MediaRouter", "OptimizationHints", "HttpsUpgrades",
			"ResamplingScrollEvents", "ResamplingInputEvents", "AutofillServerCommunication", "DeferRendererTasksAfterInput", "AudioServiceOutOfProcess", "SpareRendererForSitePerProcess",
		}, ","),
	}
	var options []chromedp.ExecAllocatorOption
	for _, flag := range flags {
		if name, value, ok := strings.Cut(flag, "="); ok {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	return options
}
