package diff

import (
	"image"
	"math/bits"
)

// The Visible rule. Rasteriser noise rounds a colour another way, or moves an edge by a
// fraction of a pixel. Each test looks for something that neither can do, and where
// one finds it, all the pixels of that cell that changed by more than rounding count.
// Amounts are levels of one channel, out of 255. docs/comparing.md states the rule for users.
const (
	rounding = 2 // no change this small counts
	faint    = 4 // nor does one this small in a few pixels
	// Soft shadows differ between rasterisers by up to this, so a change of
	// colour no greater counts only where it fills the whole window.
	shading = 6
	// When a scene is off by a fraction of a pixel, this much of what lies behind it shows at its rim.
	rimBleed = 32

	reach = 3 // of the widest test, from the pixel that it judges
)

// keepVisible leaves in s.counted the pixels of the strip at row top that count.
func (s *scan) keepVisible(top int) {
	s.mark(s.counted, top, rounding)
	remove(s.counted, s.ignored)
	s.patch.begin(s, top)
	for i, set := range s.counted {
		if set == 0 || set == everyPixel && s.tally.sure && s.isPlainlyChanged(i*cell) {
			continue
		}
		s.patch.load(s, image.Pt(i*cell, top))
		if s.patch.visible(set, faint) {
			s.tally.count(&s.patch, set)
		} else {
			s.tally.forgive(&s.patch, forgivenCell{strip: top / cell, column: i, set: set})
			s.counted[i] = 0
		}
	}
}

// isPlainlyChanged spares loading a patch where much has changed: it tries isSolid on the middle of
// a cell, which is out of reach of the rim. None of the cell may be ignored.
func (s *scan) isPlainlyChanged(x int) bool {
	const middle = cell / 2
	p, at := &s.patch, patchOffset(middle*cell+middle)
	for y := range 2 {
		rows := &p.rows[reach+middle+y]
		a, b := (*[2 * right]byte)(p.a[at+y*down:]), (*[2 * right]byte)(p.b[at+y*down:])
		*a, *b = [2 * right]byte(rows[0][4*(x+middle):]), [2 * right]byte(rows[1][4*(x+middle):])
		premultiply(a[:])
		premultiply(b[:])
	}
	return p.isSolid(at, faint) || p.isSolid(at+1, faint) || p.isSolid(at+2, faint) || p.isSolid(at+3, faint)
}

// visible tries the tests on a set of pixels. With a floor of darkShading, in place of faint,
// they overlook what noise can also do in a few cells: see noise.go.
func (p *patch) visible(set uint64, floor int) bool {
	const topLeftQuarter = 0x0f0f0f0f
	for _, shift := range [...]int{0, 4, 32, 36} {
		if quarter := set & (topLeftQuarter << shift); quarter != 0 {
			if at, amount := p.peak(quarter); p.isRecoloured(at, amount) && (floor == faint || amount > floor || !p.mayBeShadow(at, amount)) {
				return true
			}
		}
	}
	for ; set != 0; set &= set - 1 {
		pixel := patchOffset(bits.TrailingZeros64(set))
		for at := pixel; at < pixel+4; at++ {
			if abs(p.change(at)) <= floor {
				continue
			}
			lesser, greater := p.contrast(at, 1)
			if p.isJump(at, lesser, greater) || p.isSlide(at, greater, floor) || p.isSoftened(at, greater) || p.isSolid(at, floor) {
				return true
			}
		}
	}
	return false
}

func (p *patch) change(at int) int { return int(p.b[at]) - int(p.a[at]) }

// peak returns the channel that changed most among a set of pixels, and by how much.
func (p *patch) peak(set uint64) (peak, amount int) {
	amount = -1
	for ; set != 0; set &= set - 1 {
		pixel := patchOffset(bits.TrailingZeros64(set))
		for at := pixel; at < pixel+4; at++ {
			if d := abs(p.change(at)); d > amount {
				peak, amount = at, d
			}
		}
	}
	return peak, amount
}

// isJump reports whether a pixel changed by more than an edge that moves a little could change it.
// It finds what moved, appeared or vanished. The change must be over faint, and lesser and greater
// are the contrasts of the 3x3 pixels round at.
func (p *patch) isJump(at, lesser, greater int) bool {
	excess := abs(p.change(at)) - faint
	switch {
	case 100*excess > 55*greater:
		return true
	case 4*(2*excess+faint) > 3*greater && 4*(excess+max(p.spill(at, -right), p.spill(at, right), p.spill(at, -down), p.spill(at, down))) > 3*greater:
		return true // the edge crossed part of two pixels
	case 2*excess <= 3*lesser:
		return false
	}
	// One image has too little contrast here to hold the edge, unless it is fine detail that has merged.
	lesser, _ = p.contrast(at, 2)
	return 2*excess > 3*lesser
}

// contrast returns the range of a channel within radius pixels of at, in each image.
func (p *patch) contrast(at, radius int) (lesser, greater int) {
	loA, hiA, loB, hiB := 255, 0, 255, 0
	for row := at - radius*(down+right); row <= at+radius*(down-right); row += down {
		for i := row; i <= row+2*radius*right; i += right {
			a, b := int(p.a[i]), int(p.b[i])
			loA, hiA, loB, hiB = min(loA, a), max(hiA, a), min(loB, b), max(hiB, b)
		}
	}
	return min(hiA-loA, hiB-loB), max(hiA-loA, hiB-loB)
}

// spill is how much the next pixel changed in the same direction, if it lies across an edge from at.
func (p *patch) spill(at, step int) int {
	own, next := p.change(at), p.change(at+step)
	slope := abs(int(p.a[at]) + int(p.b[at]) - int(p.a[at+step]) - int(p.b[at+step]))
	if own*next <= 0 || abs(next) > abs(own) || slope < abs(own+next) {
		return 0
	}
	return abs(next)
}

// isSolid reports whether the 2x2 pixels from at all changed the same way, by over floor and
// over half of the contrast among them. A moving edge leaves the inside of a shape alone.
func (p *patch) isSolid(at, floor int) bool {
	least, most := 255, -255
	loA, hiA, loB, hiB := p.a[at], p.a[at], p.b[at], p.b[at]
	for _, step := range [...]int{0, right, down, down + right} {
		a, b := p.a[at+step], p.b[at+step]
		least, most = min(least, int(b)-int(a)), max(most, int(b)-int(a))
		if least <= floor && most >= -floor {
			return false
		}
		loA, hiA, loB, hiB = min(loA, a), max(hiA, a), min(loB, b), max(hiB, b)
	}
	return 2*(max(least, -most)-faint) > int(max(hiA-loA, hiB-loB))
}

// isRecoloured reports whether, in the 7x7 pixels round at, the change follows the colour:
// a straight line from value to change accounts for 90% of it. Noise follows the slope
// of the picture instead. It finds tints, and thin text or lines in another colour.
func (p *patch) isRecoloured(at, amount int) bool {
	const side = 2*reach + 1
	var v, vv, d, dd, vd int64
	for row := at - reach*(down+right); row <= at+reach*(down-right); row += down {
		a, b := p.a[row:row+side*right-3], p.b[row:row+side*right-3]
		for x := 0; x < len(a) && x < len(b); x += right {
			value, change := int64(a[x])+int64(b[x]), int64(b[x])-int64(a[x])
			if amount <= shading && change*change <= rounding*rounding {
				return false
			}
			v, vv, d, dd, vd = v+value, vv+value*value, d+change, dd+change*change, vd+value*change
		}
	}
	const n = side * side
	variance, covariance := max(n*vv-v*v, 1), n*vd-v*d
	return 10*(d*d+covariance*covariance/variance) >= 9*n*dd
}

// mayBeShadow reports whether the contrast round at is that of a shadow which changed by amount.
// A plain area has less, and text has more.
func (p *patch) mayBeShadow(at, amount int) bool {
	lesser, _ := p.contrast(at, reach)
	return 2*amount < lesser && lesser <= 10*amount
}

func abs(n int) int { return max(n, -n) }
