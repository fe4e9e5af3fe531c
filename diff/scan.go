package diff

import (
	"cmp"
	"image"
	"slices"

	"vdiff/internal/pix"
)

// A scan walks down both images a strip at a time.
type scan struct {
	*Result
	options          Options
	baseline, actual *feed
	twin             *feed           // actual, if it is stored as baseline is
	shared           image.Rectangle // what both images have
	kept             *tiles
	patch            patch
	tally            tally

	// The strip in hand.
	differing, counted, ignored, spare []uint64
}

func newScan(r *Result, o Options, baseline, actual *feed) *scan {
	s := &scan{Result: r, options: o, baseline: baseline, actual: actual}
	s.shared = image.Rectangle{Max: r.BaselineSize}.Intersect(image.Rectangle{Max: r.ActualSize})
	if baseline.StoresLike(actual.Reader) {
		s.twin = actual
	}
	s.kept = &tiles{bounds: s.shared}
	for _, cells := range []*[]uint64{&s.differing, &s.counted, &s.ignored, &s.spare} {
		*cells = make([]uint64, cellsAcross(r.bounds().Max.X))
	}
	return s
}

func (s *scan) run() error {
	height := s.bounds().Max.Y
	if err := s.read(0); err != nil {
		return err
	}
	for top := 0; top < height; top += band {
		if err := s.read(top + band); err != nil {
			return err
		}
		before := s.Changed
		for y := top; y < min(top+band, height); y += cell {
			s.strip(y)
		}
		if s.Changed > before {
			s.kept.keep(top, s.changed[top/cell:cellsAcross(min(top+band, height))], s.baseline, s.actual)
		}
	}
	s.settleDoubts()
	return nil
}

// read makes the band at row top readable in both images, in place of the oldest.
func (s *scan) read(top int) error {
	if err := cmp.Or(s.baseline.take(top), s.actual.take(top)); err != nil {
		return err
	}
	for y := top; y < min(top+band, s.ActualSize.Y); y++ {
		if s.actual.restore(y, nil); s.backdrop != nil {
			s.backdrop.add(y, s.actual.row(y))
		}
	}
	for y := top; y < min(top+band, s.BaselineSize.Y); y++ {
		s.baseline.restore(y, s.twin)
	}
	return nil
}

func (s *scan) strip(top int) {
	s.mark(s.differing, top, 0)
	differs := anySet(s.differing)
	if !differs && !s.SizeChanged() {
		return
	}
	s.coverIgnored(s.ignored, top)
	remove(s.differing, s.ignored)
	copy(s.counted, s.differing)
	switch {
	case differs && s.options.Match == Visible:
		s.keepVisible(top)
	case differs && s.options.Match == Pixelmatch:
		s.keepPixelmatch(top)
	}
	s.Tolerated += count(s.differing) - count(s.counted)

	if s.SizeChanged() {
		cover(s.ignored, top, s.shared)
		s.coverPresent(s.spare, top)
		for i := range s.counted {
			s.counted[i] |= s.spare[i] &^ s.ignored[i]
		}
	}
	if n := count(s.counted); n > 0 {
		s.Changed += n
		s.changed[top/cell] = slices.Clone(s.counted)
	}
}

// mark sets cells to the pixels of a strip where a channel differs by more than floor.
func (s *scan) mark(cells []uint64, top int, floor byte) {
	clear(cells)
	deep := s.options.Match == Exact && (s.baseline.Deep != nil || s.actual.Deep != nil)
	width := 4 * s.shared.Max.X
	for y := top; y < min(top+cell, s.shared.Max.Y); y++ {
		a, b := s.baseline.row(y)[:width], s.actual.row(y)[:width]
		if deep {
			s.markDeep(cells, y)
		} else if string(a) != string(b) {
			pix.Differ(cells, y, a, b, floor)
		}
	}
}
