package diff

import (
	"encoding/base64"
	"encoding/json"
	"image"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"vdiff/capture"
)

func TestVisibleAtItsLimits(t *testing.T) {
	plain := imaging.New(64, 64, grey(100))
	edge := with(plain, grey(200), 32, 0, 32, 64)
	line := func(v byte) image.Image { return with(plain, grey(v), 30, 10, 1, 40) }
	spotted := func(v byte) image.Image {
		img := edge
		for y := 4; y < 64; y += 8 {
			img = with(img, grey(v), 31, y, 1, 1)
		}
		return img
	}
	// noisy moves an edge a little in so many cells, and lightens a streak that lies close to another edge.
	twoEdges := with(imaging.New(64, 200, grey(100)), grey(200), 12, 0, 32, 200)
	noisy := func(cells int, by byte) image.Image {
		return with(with(twoEdges, grey(120), 11, 0, 1, 8*cells), grey(100+by), 45, 2, 2, 2)
	}
	shadowed := func(img image.Image, depth byte) image.Image {
		return with(with(img, grey(100-depth/2), 52, 97, 3, 6), grey(100-depth), 53, 97, 1, 6)
	}
	for _, c := range []struct {
		name          string
		before, after image.Image
		want          int
	}{
		{"a tint of 2", plain, imaging.New(64, 64, grey(102)), 0},
		{"a tint of 3", plain, imaging.New(64, 64, grey(103)), 4096},
		{"one pixel by 4", plain, with(plain, grey(104), 20, 20, 1, 1), 0},
		{"one pixel by 5", plain, with(plain, grey(105), 20, 20, 1, 1), 1},
		{"spots on an edge by 59 of its 100", edge, spotted(159), 0},
		{"spots on an edge by 60 of its 100", edge, spotted(160), 8},
		{"an edge by 39 of its 100", edge, with(edge, grey(139), 31, 0, 1, 64), 0},
		{"an edge by 40 of its 100", edge, with(edge, grey(140), 31, 0, 1, 64), 64},
		{"an edge by 42 of its 100, with noise", twoEdges, with(noisy(25, 0), grey(142), 44, 96, 1, 8), 0},
		{"an edge by 43 of its 100, with noise", twoEdges, with(noisy(25, 0), grey(143), 44, 96, 1, 8), 8},
		{"a line twice as thick", with(plain, grey(200), 30, 0, 1, 64), with(with(plain, grey(150), 29, 0, 3, 64), grey(200), 30, 0, 1, 64), 128},
		{"an edge softened by 12", edge, with(with(edge, grey(112), 31, 0, 1, 64), grey(188), 32, 0, 1, 64), 0},
		{"an edge softened by 13", edge, with(with(edge, grey(113), 31, 0, 1, 64), grey(187), 32, 0, 1, 64), 128},
		{"six cells of an edge by 10", edge, with(edge, grey(110), 31, 0, 1, 48), 0},
		{"six cells of an edge by 11", edge, with(edge, grey(111), 31, 0, 1, 48), 48},
		{"seven cells of an edge by 11", edge, with(edge, grey(111), 31, 0, 1, 49), 0},
		{"an edge over two pixels", with(edge, grey(150), 32, 20, 1, 1), with(edge, grey(150), 31, 20, 1, 1), 2},
		{"a hairline dimmed by 6", line(250), line(244), 0},
		{"a hairline dimmed by 7", line(250), line(243), 40},
		{"a hairline moved by a quarter", with(plain, grey(200), 30, 0, 1, 64), with(with(plain, grey(175), 30, 0, 1, 64), grey(125), 31, 0, 1, 64), 0},
		{"the rim by 32", plain, with(plain, grey(132), 0, 0, 1, 64), 0},
		{"the rim by 33", plain, with(plain, grey(133), 0, 0, 1, 64), 64},
		{"a corner by 64", plain, with(with(plain, grey(132), 0, 0, 1, 64), grey(164), 0, 0, 1, 1), 0},
		{"a corner by 65", plain, with(with(plain, grey(132), 0, 0, 1, 64), grey(165), 0, 0, 1, 1), 8},
		{"a shade of 8 with no noise", twoEdges, noisy(0, 8), 4},
		{"a shade of 8 with 15 cells of noise", twoEdges, noisy(15, 8), 4},
		{"a shade of 8 with 16 cells of noise", twoEdges, noisy(16, 8), 0},
		{"a shade of 14 with 25 cells of noise", twoEdges, noisy(25, 14), 0},
		{"a shade of 15 with 25 cells of noise", twoEdges, noisy(25, 15), 4},
		{"a shade of 8 in the open, with noise", twoEdges, with(noisy(25, 0), grey(108), 54, 100, 2, 2), 4},
		{"a hairline dimmed by 14, with noise", with(twoEdges, grey(255), 54, 100, 1, 6), with(noisy(25, 0), grey(241), 54, 100, 1, 6), 6},
		{"a soft shadow lighter by 10", shadowed(twoEdges, 60), shadowed(twoEdges, 50), 18},
		{"the same with noise", shadowed(twoEdges, 60), shadowed(noisy(25, 0), 50), 0},
		{"an icon's rim", imaging.New(32, 32, grey(100)), with(imaging.New(32, 32, grey(100)), grey(105), 0, 0, 1, 1), 1},
		{"the only pixel", imaging.New(1, 1, grey(100)), imaging.New(1, 1, grey(103)), 1},
	} {
		if got := compare(t, c.before, c.after, Options{}).Changed; got != c.want {
			t.Errorf("%s: %d pixels count, want %d", c.name, got, c.want)
		}
	}
}

// drawScreens returns the PNGs of testdata/screens by "screen variant". It starts the browser
// itself, since package capture rules out the other rasteriser whose noise is wanted here.
func drawScreens(t *testing.T, query string, flags ...string) map[string]Source {
	browser, err := capture.Find("")
	if err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(http.FileServer(http.Dir("testdata/screens")))
	defer site.Close()
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	page, err := exec.CommandContext(t.Context(), browser, append(flags, "--headless", "--user-data-dir="+t.TempDir(),
		"--disable-background-networking", "--disable-component-update", "--enable-unsafe-swiftshader", "--dump-dom", site.URL+query)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	_, text, _ := strings.Cut(string(page), `<pre id="out">`)
	var files map[string]string
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&files); err != nil {
		t.Fatalf("the page drew nothing: %v", err)
	}
	screens := map[string]Source{}
	for name, file := range files {
		data, err := base64.StdEncoding.DecodeString(file)
		if err != nil {
			t.Fatal(err)
		}
		screens[name] = Bytes(name, data)
	}
	return screens
}

// The pairs are labelled by construction: a fault is planted in the drawing code, or only the rasterising changes.
func TestVisibleOnBrowserScreens(t *testing.T) {
	screens := drawScreens(t, "/", "--disable-accelerated-2d-canvas")
	maps.Copy(screens, drawScreens(t, "/?gpu", "--use-angle=swiftshader", "--ignore-gpu-blocklist", "--enable-gpu", "--enable-gpu-rasterization"))
	var regressions, noise, alarms int
	for name, file := range screens {
		screen, variant, _ := strings.Cut(name, " ")
		r, err := Compare(screens[screen+" base"], file, Options{})
		switch {
		case err != nil:
			t.Fatal(err)
		case r.Changed+r.Tolerated == 0: // the base itself, or a glyph that this machine has no font for
		case strings.HasPrefix(variant, "noise"):
			if noise++; r.Changed > 0 {
				alarms++
				t.Logf("false alarm on %s: %v", name, r.Regions[0])
			}
		default:
			if regressions++; r.Changed == 0 {
				t.Errorf("missed %s", name)
			}
		}
	}
	t.Logf("%d regressions; %d false alarms on %d noisy pairs", regressions, alarms, noise)
	if regressions < 120 || noise < 60 || 20*alarms > noise {
		t.Error("too few pairs, or false alarms on over 5% of the noisy ones")
	}
}
