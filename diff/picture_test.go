package diff

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/disintegration/imaging"
	"pgregory.net/rapid"
)

// render reads a picture back with the standard decoder.
func render(t failer, write func(io.Writer) error) *image.NRGBA {
	var file bytes.Buffer
	if err := write(&file); err != nil {
		t.Fatal(err)
	}
	if !IsDrawing(bytes.NewReader(file.Bytes())) {
		t.Fatal("the picture is not signed")
	}
	img, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	return imaging.Clone(img)
}

func isCrimson(c color.NRGBA) bool { return c.R > 180 && c.G < 50 }

func pixelsThat(img *image.NRGBA, are func(color.NRGBA) bool) (n int, box image.Rectangle) {
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if are(img.NRGBAAt(x, y)) {
				n, box = n+1, box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return n, box
}

func TestThreePixelsAreFoundAtAGlance(t *testing.T) {
	scene := with(imaging.New(1170, 2532, color.White), color.Black, 100, 1001, 70, 1000)
	changed := with(scene, color.Black, 600, 900, 3, 1)
	o := Options{Ignore: []image.Rectangle{image.Rect(0, 0, 50, 20)}}
	picture := render(t, compare(t, scene, changed, o).WritePNG)

	if n, box := pixelsThat(picture, isCrimson); n != 3 || box != image.Rect(600, 900, 603, 901) {
		t.Errorf("%d crimson pixels in %v", n, box)
	}
	if _, box := pixelsThat(picture, func(c color.NRGBA) bool { return c.B > 200 && c.R == 0 }); !image.Rect(570, 870, 630, 930).In(box) || box.Dx() > 120 {
		t.Errorf("the box and its number cover %v", box)
	}
	if _, box := pixelsThat(picture, func(c color.NRGBA) bool { return c.R == 255 && c.G > 200 && c.B < 200 }); box != o.Ignore[0] {
		t.Errorf("yellow covers %v", box)
	}
	if n, box := pixelsThat(picture, func(c color.NRGBA) bool { return c == grey(150) }); n != 70000 || box != image.Rect(100, 1001, 170, 2001) {
		t.Errorf("the faded black has %d pixels in %v", n, box)
	}
	o.Draw = true
	if !slices.Equal(picture.Pix, render(t, compare(t, scene, changed, o).WritePNG).Pix) {
		t.Error("Options.Draw changes the picture")
	}
}

func TestAComparisonOwesNothingToTheLast(t *testing.T) {
	noise := imaging.New(400, 400, color.White)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	noisy, plain := Bytes("noise", encode(t, noise)), Bytes("plain", encode(t, imaging.New(400, 400, color.White)))
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawPair(t, 0xff, 0x80)
		b = imaging.Crop(b, image.Rect(0, 0, rapid.IntRange(1, 180).Draw(t, "cut at"), 230))
		outcome := func(a, b Source) ([]Region, []byte) {
			r, err := Compare(a, b, Options{Match: Exact, Draw: true})
			var pictures bytes.Buffer
			if err != nil || r.WritePNG(&pictures) != nil || r.WriteMask(&pictures) != nil {
				t.Fatal("cannot compare and draw:", err)
			}
			return r.Regions, pictures.Bytes()
		}
		runtime.GC()
		runtime.GC() // the second empties the pools
		wantRegions, wantPictures := outcome(Bytes("a", encode(t, a)), Bytes("b", encode(t, b)))
		outcome(plain, noisy)
		if regions, pictures := outcome(Bytes("a", encode(t, a)), Bytes("b", encode(t, b))); !slices.Equal(regions, wantRegions) || !bytes.Equal(pictures, wantPictures) {
			t.Fatalf("after another comparison the pictures or the regions differ: %v, want %v", regions, wantRegions)
		}
	})
}

func TestTheSheetEnlargesAChange(t *testing.T) {
	green := color.NRGBA{0, 200, 0, 255}
	scene := imaging.New(900, 300, color.White)
	sheet := render(t, compare(t, scene, with(scene, green, 400, 100, 2, 2), Options{}).WriteSheet)
	for name, is := range map[string]func(color.NRGBA) bool{"green": func(c color.NRGBA) bool { return c == green }, "crimson": isCrimson} {
		if n, _ := pixelsThat(sheet, is); n < 400 {
			t.Errorf("only %d pixels are %s", n, name)
		}
	}
	// No part of one image lies in the close-up of the other's extra rows.
	render(t, compare(t, imaging.New(3, 2000, color.Transparent), imaging.New(700, 1, green), Options{}).WriteSheet)
}
