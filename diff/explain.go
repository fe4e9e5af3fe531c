package diff

import (
	"image"
	"image/color"
	"math"
	"math/bits"
	"slices"
)

// A region is explained from about this many of its pixels.
const samplesPerRegion = 128

// A sample is a changed pixel.
type sample struct {
	at            image.Point
	before, after color.NRGBA
	// slack is a distance that is small beside the change.
	slack int
}

// evidence is what is known of one region.
type evidence struct {
	*tiles
	box     image.Rectangle
	samples []sample
}

func explain(groups []*group, changed [][]uint64, kept *tiles) []Region {
	var regions []Region
	var all []evidence
	for _, g := range groups {
		e := evidence{tiles: kept, box: g.box, samples: takeSamples(g, changed, kept)}
		region := Region{Box: g.box, Pixels: g.pixels, Kind: Changed}
		if len(e.samples) > 0 && g.box.In(kept.bounds) {
			e.classify(&region)
		} else {
			e.samples = nil
		}
		regions, all = append(regions, region), append(all, e)
	}
	findMoves(regions, all)
	return regions
}

// takeSamples picks changed pixels evenly from those that were kept.
func takeSamples(g *group, changed [][]uint64, kept *tiles) (samples []sample) {
	eachCell := func(visit func(corner image.Point, set uint64)) {
		for _, r := range g.runs {
			for column := r.from; column < r.to; column++ {
				corner := image.Pt(column*cell, r.strip*cell)
				if found, _ := kept.find(corner); found != nil {
					visit(corner, changed[r.strip][column])
				}
			}
		}
	}
	total := 0
	eachCell(func(_ image.Point, set uint64) { total += bits.OnesCount64(set) })
	step := total/samplesPerRegion | 1 // odd, so that it does not keep to one column of the cells
	skip := step / 2
	samples = make([]sample, 0, total/step+1)
	eachCell(func(corner image.Point, set uint64) {
		for skip < bits.OnesCount64(set) {
			for range skip {
				set &= set - 1
			}
			s := sample{at: corner.Add(firstPixel(set))}
			s.before, s.after, _ = kept.at(s.at)
			s.slack = max(rounding, distance(s.before, s.after)/8)
			samples, skip = append(samples, s), step
		}
		skip -= bits.OnesCount64(set)
	})
	return samples
}

// classify tells apart the kinds that need no other region.
func (e evidence) classify(region *Region) {
	// Whatever is there has edges, and the background has few.
	const clearly = 6
	before, after := e.edges()
	switch {
	case after > clearly*before:
		region.Kind = Appeared
	case before > clearly*after:
		region.Kind = Vanished
	default:
		if typical, ok := e.recolouring(); ok {
			region.Kind, region.From, region.To = Recoloured, typical.before, typical.after
		}
	}
}

// edges sums the contrast between the samples and their neighbours in each image.
func (e evidence) edges() (before, after int) {
	for _, s := range e.samples {
		for _, step := range [...]image.Point{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}} {
			// Go on to the region's rim, which few of the samples of a large shape lie on.
			for p, n := s.at.Add(step), 0; n < band; p, n = p.Add(step), n+1 {
				a, b, known := e.at(p)
				edgeA, edgeB := max(distance(a, s.before)-faint, 0), max(distance(b, s.after)-faint, 0)
				if known {
					before, after = before+edgeA, after+edgeB
				}
				if !known || edgeA+edgeB > 0 {
					break
				}
			}
		}
	}
	return before, after
}

// recolouring returns the commonest strong change, if nearly all the samples changed in
// its direction and it is not merely one colour spreading over the next.
func (e evidence) recolouring() (typical sample, ok bool) {
	strongest := 0
	for _, s := range e.samples {
		strongest = max(strongest, distance(s.before, s.after))
	}
	votes, most := map[[2]color.NRGBA]int{}, 0
	for _, s := range e.samples {
		if d, pair := distance(s.before, s.after), [2]color.NRGBA{s.before, s.after}; 3*d >= 2*strongest {
			if votes[pair] += d; votes[pair] > most {
				typical, most = s, votes[pair]
			}
		}
	}
	direction := typical.change()
	agreeing, spreading := 0, 0
	for _, s := range e.samples {
		if d := s.change(); dot(d, direction) >= 0.9*math.Sqrt(dot(d, d)*dot(direction, direction)) {
			agreeing++
		}
		if e.unchangedNear(s.at, typical.after) {
			spreading++
		}
	}
	return typical, 10*agreeing >= 9*len(e.samples) && 4*spreading < len(e.samples)
}

// unchangedNear reports whether a pixel close to p has about the given colour in both images.
func (e evidence) unchangedNear(p image.Point, c color.NRGBA) bool {
	return slices.ContainsFunc([]image.Point{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}, {X: -3}, {X: 3}, {Y: -3}, {Y: 3}}, func(step image.Point) bool {
		before, after, known := e.at(p.Add(step))
		return known && distance(before, after) == 0 && distance(after, c) <= rounding
	})
}

func (s sample) change() [4]float64 {
	a, b := s.before, s.after
	return [4]float64{float64(b.R) - float64(a.R), float64(b.G) - float64(a.G), float64(b.B) - float64(a.B), float64(b.A) - float64(a.A)}
}

func dot(a, b [4]float64) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }

// distance is the greatest difference in any channel.
func distance(a, b color.NRGBA) int {
	return max(abs(int(a.R)-int(b.R)), abs(int(a.G)-int(b.G)), abs(int(a.B)-int(b.B)), abs(int(a.A)-int(b.A)))
}
