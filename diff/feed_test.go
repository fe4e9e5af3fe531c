package diff

import (
	"bytes"
	"image"
	"image/color"
	"testing"

	"vdiff/internal/pix"
)

// stored returns a file of 3 bytes a pixel, or of a palette, each of whose lines is made by line.
func stored(t *testing.T, size image.Point, palette []color.NRGBA, line func(y int, stored []byte) (filter byte)) Source {
	file := pix.PNG{Size: size, Channels: 3, Palette: palette}
	if palette != nil {
		file.Channels = 1
	}
	file.Fill = func(lines []byte, y int) {
		clear(lines)
		for length := 1 + size.X*file.Channels; len(lines) > 0; lines, y = lines[length:], y+1 {
			lines[0] = line(y, lines[1:length])
		}
	}
	var encoded bytes.Buffer
	if err := file.Write(&encoded); err != nil {
		t.Fatal(err)
	}
	return Bytes("stored", encoded.Bytes())
}

func TestEqualLinesAreNotAlwaysEqualRows(t *testing.T) {
	const none, up = 0, 2
	// A mark at row 40 runs down to row 250 through lines that are all zero.
	streak := func(mark byte) func(int, []byte) byte {
		return func(y int, stored []byte) byte {
			if y == 40 {
				stored[0] = mark
			}
			if y == 250 {
				return none
			}
			return up
		}
	}
	black, white := grey(0), grey(0xff)
	// The wide files are inflated on goroutines.
	for _, size := range []image.Point{{X: 9, Y: 300}, {X: 2000, Y: 300}} {
		for name, c := range map[string]struct {
			a, b Source
			want int
		}{
			"below other pixels":  {stored(t, size, nil, streak(0)), stored(t, size, nil, streak(99)), 210},
			"below other indices": {stored(t, size, []color.NRGBA{black, white}, streak(0)), stored(t, size, []color.NRGBA{black, white}, streak(1)), 210},
			"in another palette":  {stored(t, size, []color.NRGBA{black, white}, streak(1)), stored(t, size, []color.NRGBA{black, grey(9)}, streak(1)), 210},
			"in a shorter file":   {stored(t, size, nil, streak(99)), stored(t, image.Pt(size.X, 100), nil, streak(99)), 200 * size.X},
		} {
			for _, pair := range [][2]Source{{c.a, c.b}, {c.b, c.a}} {
				r, err := Compare(pair[0], pair[1], Options{Match: Exact})
				if err != nil {
					t.Fatal(err)
				}
				if r.Changed != c.want {
					t.Errorf("%s, %v: %d changed, want %d", name, size, r.Changed, c.want)
				}
			}
		}
	}
}

func TestACutInALargeFileIsAnError(t *testing.T) {
	busy := func(y int, stored []byte) byte {
		stored[y] = 1
		return 0
	}
	whole := stored(t, image.Pt(2000, 300), nil, busy)
	for _, kept := range []int{len(whole.data) / 2, len(whole.data) - 1} {
		cut := Bytes("cut.png", whole.data[:kept])
		for _, pair := range [][2]Source{{whole, cut}, {cut, whole}} {
			if _, err := Compare(pair[0], pair[1], Options{}); err == nil || err.Error() != "cut.png: cut or corrupt PNG: it ends too soon" {
				t.Errorf("with %d bytes: %v", kept, err)
			}
		}
	}
}
