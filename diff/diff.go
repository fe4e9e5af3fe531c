// Package diff compares two images, explains what changed and draws it.
//
// [Compare] measures, [Result.Passes] judges, and [Result.WritePNG] draws.
// A difference is a value: an error means that an image could not be read.
// Package difftest does all three for golden images in tests.
package diff

import (
	"cmp"
	"fmt"
	"image"
	"math/bits"

	"golang.org/x/sync/errgroup"

	"vdiff/internal/pix"
)

// Compare measures how actual differs from baseline. Images of different sizes
// are compared with their top left corners together.
func Compare(baseline, actual Source, o Options) (*Result, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	a, b, err := openBoth(baseline, actual)
	if err != nil {
		return nil, err
	}
	defer a.close()
	defer b.close()

	r := &Result{BaselineSize: a.Size, ActualSize: b.Size, baseline: baseline, actual: actual}
	if err := pix.CheckSize(r.bounds().Max); err != nil {
		return nil, fmt.Errorf("%s and %s laid over each other: %w", a.name, b.name, err)
	}
	for _, area := range o.Ignore {
		if area = area.Canon().Intersect(r.bounds()); !area.Empty() {
			r.ignore = append(r.ignore, area)
		}
	}
	r.Total = r.countCompared()
	r.changed = make([][]uint64, cellsAcross(r.bounds().Max.Y))
	if sameBytes(a, b) {
		if err := a.Verify(); err != nil {
			return nil, a.named(err)
		}
		return r, nil
	}

	if o.Draw {
		r.backdrop = newBackdrop(b.Size.X)
	}
	s := newScan(r, o, startFeed(a), startFeed(b))
	defer s.baseline.stop()
	defer s.actual.stop()
	defer s.kept.release()
	if err := s.run(); err != nil {
		return nil, err
	}
	groups := findGroups(r.changed)
	r.RegionCount = len(groups)
	r.Regions = explain(groups[:min(len(groups), MaxRegions)], r.changed, s.kept)
	return r, nil
}

// openBoth works in parallel only if opening decodes, since a change of threads costs more than a header.
func openBoth(baseline, actual Source) (a, b *input, err error) {
	var opening errgroup.Group
	if a = baseline.stream(); a == nil {
		opening.Go(func() (err error) {
			a, err = baseline.open()
			return err
		})
	}
	b, err = actual.open()
	if err = cmp.Or(opening.Wait(), err); err != nil {
		for _, in := range []*input{a, b} {
			if in != nil {
				in.close()
			}
		}
	}
	return a, b, err
}

// bounds covers both images.
func (r *Result) bounds() image.Rectangle {
	return image.Rectangle{Max: r.BaselineSize}.Union(image.Rectangle{Max: r.ActualSize})
}

// coverIgnored sets cells to the ignored pixels of the strip at row top.
func (r *Result) coverIgnored(cells []uint64, top int) {
	clear(cells)
	for _, area := range r.ignore {
		cover(cells, top, area)
	}
}

// coverPresent sets cells to the pixels of the strip at row top that either image has.
func (r *Result) coverPresent(cells []uint64, top int) {
	clear(cells)
	cover(cells, top, image.Rectangle{Max: r.BaselineSize})
	cover(cells, top, image.Rectangle{Max: r.ActualSize})
}

func (r *Result) countCompared() (total int) {
	size := r.bounds().Max
	if !r.SizeChanged() && len(r.ignore) == 0 {
		return size.X * size.Y
	}
	present, ignored := make([]uint64, cellsAcross(size.X)), make([]uint64, cellsAcross(size.X))
	for top := 0; top < size.Y; top += cell {
		r.coverPresent(present, top)
		r.coverIgnored(ignored, top)
		for i := range present {
			total += bits.OnesCount64(present[i] &^ ignored[i])
		}
	}
	return total
}
