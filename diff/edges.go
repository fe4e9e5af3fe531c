package diff

// Two changes to an edge are too slight for isJump in any one pixel, but keep up along the edge as
// noise does not. Each test is given the contrast of the 3x3 pixels round at.

// isSlide reports whether a sharp edge moved by about half a pixel all along the 7x7 pixels
// round at, as both edges of a line do when it grows by a pixel.
func (p *patch) isSlide(at, near, floor int) bool {
	own := abs(p.change(at))
	if 4*own < near {
		return false
	}
	_, contrast := p.contrast(at, reach)
	if 4*own < contrast || 4*near < 3*contrast {
		return false
	}
	net := 0
	for row := at - reach*(down+right); row <= at+reach*(down-right); row += down {
		for i := row; i <= row+2*reach*right; i += right {
			if d := p.change(i); 8*abs(d) > contrast && abs(d) > floor {
				net += d
			}
		}
	}
	// Noise can do as much to a shorter edge, so that is never more than a doubt.
	return abs(net) >= 3*contrast || floor == faint && 5*own >= 2*contrast && 2*abs(net) >= 3*contrast
}

// isSoftened reports whether an edge was blurred or sharpened in three rows or columns side by side.
func (p *patch) isSoftened(at, near int) bool {
	if 8*abs(p.change(at)) < near {
		return false
	}
	return p.softens(at, right) && p.softens(at-down, right) && p.softens(at+down, right) ||
		p.softens(at, down) && p.softens(at-right, down) && p.softens(at+right, down)
}

// softens reports whether seven pixels in a line cross one edge, and changed both ways by
// an eighth of its height. An edge that moves changes them all one way.
func (p *patch) softens(at, step int) bool {
	first, last := at-reach*step, at+reach*step
	height := min(abs(int(p.a[last])-int(p.a[first])), abs(int(p.b[last])-int(p.b[first])))
	var travelA, travelB, gained, lost int
	for i := first; i < last; i += step {
		travelA += abs(int(p.a[i+step]) - int(p.a[i]))
		travelB += abs(int(p.b[i+step]) - int(p.b[i]))
		if 8*max(travelA, travelB) > 9*height {
			return false // more than one edge
		}
	}
	for i := first; i <= last; i += step {
		if d := p.change(i); abs(d) > rounding {
			gained, lost = gained+max(d, 0), lost+max(-d, 0)
		}
	}
	return 8*min(gained, lost) >= height && min(gained, lost) > faint
}
