package diff

import (
	"math/bits"
	"slices"
)

// Noise touches edges all over a picture, and a small regression does not. So the picture as a
// whole settles the cells that the tests of visible.go leave in doubt.
const (
	// Where the tests find nothing and only a glyph's worth of cells has changed,
	// a clear change in them counts after all.
	fewCells, clearChange = 6, 10

	// A dark shadow differs between rasterisers by up to this. A cell is a doubt if the tests find nothing
	// above it, and a sign of noise if it changed by more and they find nothing at all.
	darkShading = 14
	// Doubts count unless there are this many signs for each.
	signsPerDoubt = 16
)

// forgivenCell is a cell in which the tests found nothing.
type forgivenCell struct {
	strip, column int
	set           uint64
	peak          int
}

// A tally is what the tests have found so far. Once it is sure, the rest does not matter.
type tally struct {
	sure          bool
	doubts, signs int
	forgiven      []forgivenCell // the first few
}

// count notes the cell in p, in which the tests found something.
func (t *tally) count(p *patch, set uint64) {
	t.sure = t.sure || p.visible(set, darkShading)
	t.doubts++
}

// forgive notes the cell in p, in which they found nothing.
func (t *tally) forgive(p *patch, c forgivenCell) {
	if t.sure {
		return
	}
	if _, c.peak = p.peak(c.set); c.peak > darkShading {
		t.signs++
	}
	if len(t.forgiven) <= fewCells {
		t.forgiven = append(t.forgiven, c)
	}
}

func (s *scan) settleDoubts() {
	t, differing := s.tally, s.Changed+s.Tolerated
	switch {
	case t.sure || s.SizeChanged():
	case t.doubts == 0 && len(t.forgiven) <= fewCells && slices.ContainsFunc(t.forgiven, func(c forgivenCell) bool { return c.peak > clearChange }):
		for _, c := range t.forgiven {
			if s.changed[c.strip] == nil {
				s.changed[c.strip] = make([]uint64, len(s.counted))
			}
			s.changed[c.strip][c.column] = c.set
			s.Changed += bits.OnesCount64(c.set)
		}
	case t.doubts > 0 && t.signs >= signsPerDoubt*t.doubts:
		clear(s.changed)
		s.Changed = 0
	}
	s.Tolerated = differing - s.Changed
}
