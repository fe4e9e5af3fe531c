package diff

import (
	"bytes"
	"errors"
	"flag"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"github.com/orisano/pixelmatch"
	"pgregory.net/rapid"

	"vdiff/internal/browsertest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	browsertest.Main(m)
}

var everyMatch = []Options{{Match: Visible}, {Match: Exact}, {Match: Pixelmatch, Tolerance: DefaultTolerance}}

// A failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatal(args ...any)
}

func compare(t failer, a, b image.Image, o Options) *Result {
	t.Helper()
	r, err := Compare(Image(a), Image(b), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func encode(t failer, img image.Image) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func grey(v byte) color.NRGBA { return color.NRGBA{v, v, v, 0xff} }

// with returns a copy of img with a rectangle painted on it.
func with(img image.Image, c color.Color, x, y, w, h int) *image.NRGBA {
	return imaging.Paste(img, imaging.New(w, h, c), image.Pt(x, y))
}

func drawArea(t *rapid.T, size image.Point) image.Rectangle {
	x, y := rapid.IntRange(-3, size.X).Draw(t, "x"), rapid.IntRange(-3, size.Y).Draw(t, "y")
	return image.Rect(x, y, x+rapid.IntRange(1, 40).Draw(t, "w"), y+rapid.IntRange(1, 40).Draw(t, "h"))
}

// drawPair gives images that are often taller than a feed's ring.
func drawPair(t *rapid.T, alphas ...byte) (a, b *image.NRGBA) {
	size := image.Pt(rapid.IntRange(1, 90).Draw(t, "width"), rapid.SampledFrom([]int{1, 2, 7, 8, 33, 64, 161, 230}).Draw(t, "height"))
	scribble := func(img *image.NRGBA) *image.NRGBA {
		for range rapid.IntRange(0, 12).Draw(t, "shapes") {
			area := drawArea(t, size)
			c := color.NRGBA{rapid.Byte().Draw(t, "r"), rapid.Byte().Draw(t, "g"), 9, rapid.SampledFrom(alphas).Draw(t, "a")}
			img = with(img, c, area.Min.X, area.Min.Y, area.Dx(), area.Dy())
		}
		return img
	}
	a = scribble(imaging.New(size.X, size.Y, color.White))
	return a, scribble(a)
}

func TestExactAgreesWithALoopOverThePixels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawPair(t, 0, 40, 255)
		if rapid.Bool().Draw(t, "resize") {
			b = imaging.Paste(imaging.New(rapid.IntRange(1, 90).Draw(t, "w"), rapid.IntRange(1, 400).Draw(t, "h"), color.White), b, image.Point{})
		}
		o := Options{Match: Exact, Draw: rapid.Bool().Draw(t, "draw")}
		for range rapid.IntRange(0, 3).Draw(t, "ignores") {
			o.Ignore = append(o.Ignore, drawArea(t, a.Rect.Max))
		}
		r, err := Compare(Bytes("a", encode(t, a)), Bytes("b", encode(t, b)), o)
		if err != nil {
			t.Fatal(err)
		}
		mask, picture := render(t, r.WriteMask), render(t, r.WritePNG)
		changed, total := 0, 0
		for i := range mask.Rect.Dx() * mask.Rect.Dy() {
			p := image.Pt(i%mask.Rect.Dx(), i/mask.Rect.Dx())
			compared := (p.In(a.Rect) || p.In(b.Rect)) && !slices.ContainsFunc(o.Ignore, p.In)
			old, now := a.NRGBAAt(p.X, p.Y), b.NRGBAAt(p.X, p.Y)
			differs := compared && (p.In(a.Rect) != p.In(b.Rect) || old != now && old.A|now.A != 0)
			if compared {
				total++
			}
			if differs {
				changed++
			}
			if differs != (mask.NRGBAAt(p.X, p.Y).R == 0xff) || !differs && isCrimson(picture.NRGBAAt(p.X, p.Y)) {
				t.Fatalf("the pictures are wrong at %v", p)
			}
		}
		inRegions := 0
		for _, region := range r.Regions {
			inRegions += region.Pixels
		}
		if r.Changed != changed || r.Total != total || inRegions != changed || mask.Rect != a.Rect.Union(b.Rect) {
			t.Fatalf("%d of %d changed, %d in regions; want %d of %d", r.Changed, r.Total, inRegions, changed, total)
		}
	})
}

func TestPixelmatchAgreesWithTheLibraryOnWholeImages(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawPair(t, 255)
		a, b = imaging.Blur(a, 0.4), imaging.Blur(b, 0.4)
		o := Options{Match: Pixelmatch, Tolerance: rapid.SampledFrom([]float64{0, 0.05, 0.1, 0.5}).Draw(t, "tolerance")}
		options := []pixelmatch.MatchOption{pixelmatch.Threshold(o.Tolerance)}
		if o.CountAntialiasing = rapid.Bool().Draw(t, "aa"); o.CountAntialiasing {
			options = append(options, pixelmatch.IncludeAntiAlias)
		}
		want, _ := pixelmatch.MatchPixel(a, b, options...)
		if got := compare(t, a, b, o).Changed; got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}

func TestPixelmatchMissesNoChangeJustPastItsTolerance(t *testing.T) {
	// Each column changes by one level more, in the direction that the library minds most.
	opaque := [2]*image.RGBA{image.NewRGBA(image.Rect(0, 0, 256, 1)), image.NewRGBA(image.Rect(0, 0, 256, 1))}
	sheer := [2]*image.NRGBA{image.NewNRGBA(opaque[0].Rect), image.NewNRGBA(opaque[0].Rect)}
	onWhite := [2]*image.NRGBA{imaging.New(256, 1, color.White), imaging.New(256, 1, color.White)}
	for x := range 256 {
		d := byte(x)
		opaque[0].Set(x, 0, color.RGBA{0, 255, 255, 255})
		opaque[1].Set(x, 0, color.RGBA{d, 255 - d, 255 - d, 255})
		sheer[0].Set(x, 0, color.NRGBA{A: 255})
		sheer[1].Set(x, 0, color.NRGBA{d, d, d, 255 - d})
		onWhite[0].Set(x, 0, color.Black)
		onWhite[1].Set(x, 0, grey(255-byte(((255-x)*(255-x)+127)/255)))
	}
	for percent := range 95 { // beyond that, alpha counts by itself
		o := Options{Match: Pixelmatch, Tolerance: float64(percent) / 100, CountAntialiasing: true}
		for _, c := range [][4]image.Image{{opaque[0], opaque[1], opaque[0], opaque[1]}, {sheer[0], sheer[1], onWhite[0], onWhite[1]}} {
			want, _ := pixelmatch.MatchPixel(c[2], c[3], pixelmatch.Threshold(o.Tolerance), pixelmatch.IncludeAntiAlias)
			if got := compare(t, c[0], c[1], o).Changed; got != want {
				t.Errorf("%T at tolerance %v: got %d, want %d", c[0], o.Tolerance, got, want)
			}
		}
	}
}

func TestVisibleIsSymmetricAndBlindToWhatIsIgnored(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawPair(t, 0, 40, 255)
		area := drawArea(t, a.Rect.Max)
		o := Options{Ignore: []image.Rectangle{area}}
		r := compare(t, a, b, o)
		if exact := compare(t, a, b, Options{Match: Exact, Ignore: o.Ignore}); r.Changed+r.Tolerated != exact.Changed {
			t.Fatalf("%d changed and %d tolerated, of %d that differ", r.Changed, r.Tolerated, exact.Changed)
		}
		if other := compare(t, a, with(b, color.Black, area.Min.X, area.Min.Y, area.Dx(), area.Dy()), o); other.Changed != r.Changed {
			t.Fatalf("painting over the ignored area turns %d into %d", r.Changed, other.Changed)
		}
		if there, back := compare(t, a, b, Options{}), compare(t, b, a, Options{}); (there.Changed > 0) != (back.Changed > 0) {
			t.Fatalf("%d one way and %d the other", there.Changed, back.Changed)
		}
	})
}

func TestAlphaCountsInEveryMatch(t *testing.T) {
	for _, c := range []struct {
		a, b color.NRGBA
		want int
	}{
		{grey(255), color.NRGBA{255, 255, 255, 0}, 100},
		{grey(0), color.NRGBA{}, 100},
		{color.NRGBA{255, 0, 0, 60}, color.NRGBA{0, 255, 0, 60}, 100},
		{color.NRGBA{255, 0, 0, 0}, color.NRGBA{0, 255, 0, 0}, 0},
	} {
		for _, o := range everyMatch {
			if got := compare(t, imaging.New(10, 10, c.a), imaging.New(10, 10, c.b), o).Changed; got != c.want {
				t.Errorf("%v: %v against %v gives %d, want %d", o.Match, c.a, c.b, got, c.want)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	plain := imaging.New(100, 100, color.White)
	r := compare(t, plain, with(with(plain, color.Black, 0, 0, 6, 10), color.Black, 50, 50, 4, 10), Options{})
	at, under := Pixels(60), Pixels(59)
	for limits, want := range map[Limits]bool{
		{}: false, {Threshold: Pixels(99)}: false, {Threshold: Pixels(100)}: true, {Threshold: Percent(0.99)}: false,
		{Threshold: Percent(1), MaxRegion: &at}: true, {Threshold: Percent(1), MaxRegion: &under}: false,
	} {
		if r.Passes(limits) != want {
			t.Errorf("%v should give %v", limits, want)
		}
	}
	everything := Options{Ignore: []image.Rectangle{image.Rect(0, 0, 200, 200)}}
	if compare(t, plain, imaging.New(100, 101, color.White), everything).Passes(Limits{Threshold: Percent(100)}) {
		t.Error("another size passes")
	}
}

func TestAnImageEqualsItsOwnFile(t *testing.T) {
	area := image.Rect(5, 7, 45, 37)
	for _, img := range []draw.Image{
		image.NewRGBA(area), image.NewNRGBA(area), image.NewRGBA64(area), image.NewNRGBA64(area), image.NewGray(area), image.NewGray16(area),
		image.NewPaletted(area, color.Palette{color.Black, color.NRGBA{200, 9, 9, 9}}), image.NewNRGBA(area.Inset(-3)).SubImage(area).(draw.Image),
	} {
		for i := range 40 * 30 {
			img.Set(5+i%40, 7+i/40, color.NRGBA64{uint16(i * 53), uint16(i * 997), 77, uint16(i * 331)})
		}
		canonical, err := Canonical(Image(img))
		fromFile, _ := Canonical(Bytes("file", encode(t, img)))
		if err != nil || !bytes.Equal(canonical, fromFile) {
			t.Errorf("%T: the same pixels give other bytes; error %v", img, err)
		}
		for _, file := range [][]byte{encode(t, img), canonical} {
			if r, err := Compare(Bytes("file", file), Image(img), Options{Match: Exact}); err != nil || r.Changed != 0 {
				t.Errorf("%T: got %+v, %v", img, r, err)
			}
		}
	}
}

func TestExactSeesTheSixteenthBit(t *testing.T) {
	a, b := image.NewGray16(image.Rect(0, 0, 9, 9)), image.NewGray16(image.Rect(0, 0, 9, 9))
	b.SetGray16(8, 8, color.Gray16{Y: 1})
	for _, baseline := range []image.Image{a, image.NewGray(a.Rect)} {
		if exact, visible := compare(t, baseline, b, Options{Match: Exact}), compare(t, baseline, b, Options{}); exact.Changed != 1 || visible.Changed != 0 {
			t.Errorf("%T: exact gives %d and visible %d; want 1 and 0", baseline, exact.Changed, visible.Changed)
		}
	}
}

func TestErrorsNameTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	whole := encode(t, imaging.New(50, 500, color.White))
	if err := os.WriteFile("cut.png", whole[:len(whole)-20], 0o666); err != nil {
		t.Fatal(err)
	}
	good, short := Bytes("good.png", whole), Image(imaging.New(5, 5, color.White))
	for _, pair := range [][2]Source{{File("cut.png"), good}, {good, File("cut.png")}, {File("cut.png"), File("cut.png")}, {short, File("cut.png")}} {
		if _, err := Compare(pair[0], pair[1], Options{}); err == nil || !strings.HasPrefix(err.Error(), "cut.png: cut or corrupt PNG") {
			t.Errorf("got error %v", err)
		}
	}
	if _, err := Compare(File("absent.png"), good, Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got error %v for a missing file", err)
	}
	if _, err := Compare(Image(image.NewGray(image.Rect(0, 0, 20000, 1))), Image(image.NewGray(image.Rect(0, 0, 1, 20000))), Options{}); err == nil {
		t.Error("a picture of 400 million pixels was not refused")
	}
}

func TestFlat(t *testing.T) {
	plain := imaging.New(70, 70, grey(9))
	if c, flat, err := Flat(Bytes("", encode(t, plain))); c != grey(9) || !flat || err != nil {
		t.Errorf("got %v, %v, %v", c, flat, err)
	}
	if _, flat, err := Flat(Image(with(plain, grey(10), 69, 69, 1, 1))); flat || err != nil {
		t.Errorf("the last pixel was missed; error %v", err)
	}
	if c, flat, _ := Flat(Image(with(imaging.New(9, 9, color.NRGBA{R: 5}), color.NRGBA{G: 5}, 1, 1, 1, 1))); !flat || c != (color.NRGBA{}) {
		t.Errorf("colour under zero alpha counted: %v, %v", c, flat)
	}
}
