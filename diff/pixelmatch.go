package diff

import (
	"image"
	"image/color"
	"math"
	"sync"

	"github.com/orisano/pixelmatch"
)

// longestRun is the most cells that the library is handed at once, so that a wide change uses every core.
const longestRun = 24

// keepPixelmatch leaves in s.counted the pixels of the strip at row top that pixelmatch counts.
// The library sees only the runs of cells that may be past its tolerance.
func (s *scan) keepPixelmatch(top int) {
	// It takes a tolerance of 1 for a change of 255 in the worst direction, give or take its rounding.
	floor := int(s.options.Tolerance * 253)
	if !s.baseline.Opaque || !s.actual.Opaque {
		floor = max(floor/2-1, 0) // on white, the changes of a colour and of its alpha add up
	}
	s.mark(s.counted, top, byte(floor))
	remove(s.counted, s.ignored)

	var runs sync.WaitGroup
	for to := 0; to < len(s.counted); {
		from := to
		for to < min(len(s.counted), from+longestRun) && s.counted[to] != 0 {
			to++
		}
		switch end := to; end - from {
		case 0:
			to++
		case longestRun:
			runs.Go(func() { s.pixelmatchRun(from, end, top) })
		default:
			s.pixelmatchRun(from, end, top)
		}
	}
	runs.Wait()
}

func (s *scan) pixelmatchRun(from, to, top int) {
	// Its test for anti-aliasing looks this far from a pixel.
	const context = 2
	area := image.Rect(from*cell, top, to*cell, top+cell).Inset(-context).Intersect(s.shared)
	var marked image.Image
	red := color.RGBA{R: 0xff, A: 0xff}
	options := []pixelmatch.MatchOption{pixelmatch.Threshold(s.options.Tolerance), pixelmatch.DiffColor(red), pixelmatch.WriteTo(&marked)}
	if s.options.CountAntialiasing {
		options = append(options, pixelmatch.IncludeAntiAlias)
	}
	_, _ = pixelmatch.MatchPixel(onWhite(s.baseline, area), onWhite(s.actual, area), options...) // fails only for unequal sizes
	marks, _ := marked.(*image.RGBA)                                                             // nil if they are equal on white

	// Alpha may differ as much as the library lets a grey differ.
	alphaLimit := min(int(s.options.Tolerance*math.Sqrt(35215/0.5053)), 254)
	for i := from; i < to; i++ {
		for set := s.counted[i]; set != 0; set &= set - 1 {
			p := firstPixel(set).Add(image.Pt(i*cell, top))
			alphaChange := int(s.baseline.row(p.Y)[4*p.X+3]) - int(s.actual.row(p.Y)[4*p.X+3])
			if abs(alphaChange) <= alphaLimit && (marks == nil || marks.RGBAAt(p.X-area.Min.X, p.Y-area.Min.Y) != red) {
				s.counted[i] &^= set & -set
			}
		}
	}
}

// onWhite copies an area as the library needs it: opaque, with its origin at 0,0.
func onWhite(f *feed, area image.Rectangle) *image.RGBA {
	img := image.NewRGBA(image.Rectangle{Max: area.Size()})
	for y := range area.Dy() {
		copy(img.Pix[y*img.Stride:], f.row(area.Min.Y + y)[4*area.Min.X:4*area.Max.X])
	}
	for p := img.Pix; !f.Opaque && len(p) >= 4; p = p[4:] {
		if alpha := uint(p[3]); alpha < 0xff {
			for c := range 3 {
				p[c] = 0xff - byte((uint(0xff-p[c])*alpha+127)/255)
			}
			p[3] = 0xff
		}
	}
	return img
}
