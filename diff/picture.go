package diff

import (
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"io"
	"math/bits"

	"vdiff/internal/pix"
)

// The highlighted picture has a palette: a row of shades for each sort of pixel, then single colours.
const (
	sceneShades = iota * pix.Shades
	changedShades
	ignoredShades
	// Absent pixels are those that the actual image lacks.
	absentIndex
	boxIndex   = absentIndex + 1
	whiteIndex = absentIndex + 2
)

func highlightPalette() (palette []color.NRGBA) {
	for _, ramp := range [][2]color.NRGBA{
		{{R: 150, G: 150, B: 150}, {R: 250, G: 250, B: 250}},
		{{R: 190, B: 70}, {R: 255, G: 40, B: 130}},
		{{R: 190, G: 170, B: 90}, {R: 255, G: 245, B: 185}},
	} {
		for shade := range pix.Shades {
			mix := func(dark, light byte) byte { return dark + byte(int(light-dark)*shade/(pix.Shades-1)) }
			palette = append(palette, color.NRGBA{mix(ramp[0].R, ramp[1].R), mix(ramp[0].G, ramp[1].G), mix(ramp[0].B, ramp[1].B), 0xff})
		}
	}
	return append(palette, color.NRGBA{70, 70, 80, 0xff}, color.NRGBA{0, 70, 220, 0xff}, color.NRGBA{0xff, 0xff, 0xff, 0xff})
}

// WritePNG writes the highlighted diff: the actual image faded to grey, changed pixels in
// crimson, ignored ones in yellow, and a numbered blue box round each region.
// If the sizes differ it covers both, with a dark line round the part that they share.
func (r *Result) WritePNG(w io.Writer) error {
	picture, err := r.highlight(true)
	if err != nil {
		return err
	}
	return picture.Write(w)
}

// WriteMask writes the changed pixels alone, white on black.
func (r *Result) WriteMask(w io.Writer) error {
	size := r.bounds().Max
	return pix.PNG{
		Size: size, Channels: 1, Signed: true, Palette: []color.NRGBA{{A: 0xff}, {0xff, 0xff, 0xff, 0xff}},
		Fill: func(lines []byte, top int) {
			clear(lines)
			c := newCanvas(lines, size.X, top)
			for y := top; y < c.Rect.Max.Y; y += cell {
				c.tint(r.changed[y/cell], y, 1)
			}
		},
	}.Write(w)
}

// IsDrawing reports whether file was written by one of a [Result]'s methods,
// so that a stale diff can be told from someone's own picture.
func IsDrawing(file io.Reader) bool { return pix.IsSigned(file) }

func (r *Result) highlight(withBoxes bool) (pix.PNG, error) {
	scene, err := r.scene()
	if err != nil {
		return pix.PNG{}, err
	}
	size := r.bounds().Max
	var marks []mark
	if withBoxes {
		marks = r.marks()
	}
	fill := func(lines []byte, top int) {
		c := newCanvas(lines, size.X, top)
		if r.SizeChanged() {
			c.fill(c.Rect, absentIndex)
			c.fill(image.Rectangle{Max: r.BaselineSize}, pix.Shades-1)
		}
		scene.replay(top, min(c.Rect.Max.Y, r.ActualSize.Y), func(y int, shades []byte) {
			copy(c.Pix[c.PixOffset(0, y):], shades)
		})
		ignored := make([]uint64, cellsAcross(size.X))
		for y := top; y < c.Rect.Max.Y; y += cell {
			c.tint(r.changed[y/cell], y, changedShades)
			if len(r.ignore) > 0 {
				r.coverIgnored(ignored, y)
				c.tint(ignored, y, ignoredShades)
			}
		}
		for _, m := range marks {
			c.fill(m.area, m.index)
		}
		pix.FilterUp(lines, c.Stride)
	}
	return pix.PNG{Size: size, Channels: 1, Signed: true, Palette: highlightPalette(), Fill: fill}, nil
}

// scene returns the brightness of the actual image, which is read again unless Compare kept it.
func (r *Result) scene() (*backdrop, error) {
	if r.backdrop != nil {
		return r.backdrop, nil
	}
	in, err := r.actual.open()
	if err != nil {
		return nil, err
	}
	defer in.close()
	if in.Size != r.ActualSize {
		return nil, in.named(errors.New("it has changed since it was compared"))
	}
	scene := newBackdrop(in.Size.X)
	return scene, in.named(in.Each(func(y int, row []byte) bool {
		scene.add(y, row)
		return true
	}))
}

// A canvas is some lines of an unfiltered palette PNG.
type canvas struct{ image.Paletted }

func newCanvas(lines []byte, width, top int) *canvas {
	return &canvas{image.Paletted{Pix: lines[1:], Stride: width + 1, Rect: image.Rect(0, top, width, top+len(lines)/(width+1))}}
}

func (c *canvas) fill(area image.Rectangle, index byte) {
	area = area.Intersect(c.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := c.Pix[c.PixOffset(area.Min.X, y):][:area.Dx()]
		for x := range row {
			row[x] = index
		}
	}
}

// tint moves a strip's pixels from the scene's shades to others.
func (c *canvas) tint(cells []uint64, top int, shades byte) {
	for y := top; cells != nil && y < min(top+cell, c.Rect.Max.Y); y++ {
		row := c.Pix[c.PixOffset(0, y):][:c.Rect.Max.X]
		for i, set := range cells {
			across := byte(set >> (cell * (y - top)))
			if across == 0xff {
				const eachByte = firstColumn
				indices := binary.LittleEndian.Uint64(row[i*cell:]) & ((pix.Shades - 1) * eachByte)
				binary.LittleEndian.PutUint64(row[i*cell:], indices|uint64(shades)*eachByte)
				continue
			}
			for ; across != 0; across &= across - 1 {
				x := i*cell + bits.TrailingZeros8(across)
				row[x] = row[x]%pix.Shades | shades
			}
		}
	}
}
