package diff

import (
	"image"
	"math"
)

// findMoves relabels the regions whose content is found again somewhere else.
func findMoves(regions []Region, all []evidence) {
	moved := func(i int, by image.Point) {
		regions[i] = Region{Box: regions[i].Box, Pixels: regions[i].Pixels, Kind: Moved, DX: by.X, DY: by.Y}
	}
	// One edge of a plain shape looks the same whether the shape moved or grew, so it needs the opposite edge.
	shifts := make([]image.Point, len(regions))
	for i, e := range all {
		if (regions[i].Kind == Changed || regions[i].Kind == Recoloured) && len(e.samples) > 0 {
			shifts[i] = e.findShift(i < 8)
		}
	}
	for i, by := range shifts {
		if by == (image.Point{}) {
			continue
		}
		confirmed := !all[i].oneSided()
		for j := range shifts {
			confirmed = confirmed || j != i && shifts[j] == by && dot(all[i].drift(), all[j].drift()) < 0
		}
		if confirmed {
			moved(i, by)
		}
	}

	// A thing that went far leaves two regions of one size.
	for i := range regions {
		for j := range regions {
			from, to := regions[i], regions[j]
			by := to.Box.Min.Sub(from.Box.Min)
			if i != j && from.Kind != Moved && to.Kind != Moved && from.Kind != Appeared && to.Kind != Vanished &&
				from.Box.Size() == to.Box.Size() && all[i].jumpedTo(all[j], by) {
				moved(i, by)
				moved(j, by)
			}
		}
	}
}

// jumpedTo reports whether what e held before is what other holds now.
func (e evidence) jumpedTo(other evidence, by image.Point) bool {
	if !e.foundAt(by) {
		return false
	}
	// A plain background "moves" the other way just as well, so then it must be the shape that has the edges.
	before, after := e.edges()
	return !other.foundAt(by.Mul(-1)) || before > 2*after
}

// foundAt reports whether nearly all the samples' old colours are now at an offset.
func (e evidence) foundAt(by image.Point) bool {
	missed := 0
	for _, s := range e.samples {
		if !e.shows(newSide, s.at.Add(by), s.before, s.slack) {
			if missed++; 10*missed > len(e.samples) {
				return false
			}
		}
	}
	return len(e.samples) > 0
}

// findShift returns the smallest offset that best explains the samples, or zero.
// A wide search is kept for the largest regions.
func (e evidence) findShift(wide bool) (best image.Point) {
	near, far := 4, 16
	if wide {
		near, far = band, 8*band
	}
	bestScore := 0
	try := func(x, y int) {
		if abs(x) > e.box.Dx() || abs(y) > e.box.Dy() {
			return
		}
		if score := e.scoreShift(image.Pt(x, y), bestScore+bestScore/50); score > 0 {
			best, bestScore = image.Pt(x, y), score
		}
	}
	// Once an offset fits, go on only while those a little farther fit better.
	for r := 1; r <= far && (bestScore == 0 || r <= max(abs(best.X), abs(best.Y))+2); r++ {
		for side := 0; side == 0 || side <= r && r <= near; side++ {
			for _, sign := range [...]int{1, -1} {
				try(sign*r, side)
				try(side, sign*r)
				if side > 0 {
					try(sign*r, -side)
					try(-side, sign*r)
				}
			}
		}
	}
	return best
}

// scoreShift counts the samples whose new colour came from behind, and those whose old colour
// went ahead. It is 0 unless nearly all are one or the other, there are plenty of each, and it is above toBeat.
func (e evidence) scoreShift(by image.Point, toBeat int) int {
	const stride = 7919 // a prime above any count of samples: it spreads the first few over the region
	n := len(e.samples)
	var came, went, missed int
	for i, next, step := 0, 0, stride%n; i < n; i, next = i+1, next+step {
		if next >= n {
			next -= n
		}
		s := &e.samples[next]
		hasCome := e.shows(oldSide, s.at.Sub(by), s.after, s.slack)
		hasGone := e.shows(newSide, s.at.Add(by), s.before, s.slack)
		if hasCome {
			came++
		}
		if hasGone {
			went++
		}
		if !hasCome && !hasGone {
			missed++
		}
		if 10*missed > i+15 || 5*min(came, went) < 2*i-15 || came+went+2*(n-1-i) <= toBeat {
			return 0
		}
	}
	if 10*missed > n || 5*min(came, went) < 2*n {
		return 0
	}
	return came + went
}

// drift is the sum of the samples' changes. A whole move takes away as much as it adds.
func (e evidence) drift() (sum [4]float64) {
	for _, s := range e.samples {
		for c, d := range s.change() {
			sum[c] += d
		}
	}
	return sum
}

func (e evidence) oneSided() bool {
	total := 0.0
	for _, s := range e.samples {
		total += math.Sqrt(dot(s.change(), s.change()))
	}
	return math.Sqrt(dot(e.drift(), e.drift())) > 0.7*total
}
