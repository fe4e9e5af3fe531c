// Package judge turns a pair of images into a result, in the same way for a
// check and for a folder comparison.
package judge

import (
	"bytes"
	"fmt"
	"image"
	"io"

	"vdiff/diff"
	"vdiff/internal/result"
)

// Rules say what passes, and which pictures a failure gets besides its diff.
type Rules struct {
	diff.Options
	diff.Limits
	Mask, Sheet bool
}

// DefaultRules returns the rules that hold until a flag or the config changes them.
func DefaultRules() Rules { return Rules{Options: diff.Options{Tolerance: diff.DefaultTolerance}} }

// File is an encoded image. Errors call it Name.
type File struct {
	Name string
	Data []byte
	hash string
}

// Hash is [result.Hash] of the data, worked out once.
func (f *File) Hash() string {
	if f.hash == "" {
		f.hash = result.Hash(f.Data)
	}
	return f.hash
}

// Source is the file as package diff reads it.
func (f File) Source() diff.Source { return diff.Bytes(f.Name, f.Data) }

// Writer stores a file at a slash-separated path in the diffs folder.
type Writer func(path string, data []byte) error

// Pair is a comparison whose pictures can still be drawn.
type Pair struct {
	*diff.Result
	// Actual is what Save stores. Another encoding of its pixels may replace it.
	Actual   File
	baseline File
	rules    Rules
}

// Compare measures how actual differs from baseline.
func Compare(baseline, actual File, rules Rules) (*Pair, error) {
	pair, err := Measure(baseline.Source(), actual.Source(), rules)
	if err == nil {
		pair.baseline, pair.Actual = baseline, actual
	}
	return pair, err
}

// Measure is Compare for images that are not held in memory. Its Pair cannot be saved.
func Measure(baseline, actual diff.Source, rules Rules) (*Pair, error) {
	measured, err := diff.Compare(baseline, actual, rules.Options)
	if err != nil {
		return nil, err
	}
	return &Pair{Result: measured, rules: rules}, nil
}

// Passed reports whether the pair is within its rules.
func (p *Pair) Passed() bool { return p.Passes(p.rules.Limits) }

// Record gives r its status, its comparison and the findings about its pixels.
func (p *Pair) Record(r *result.Result) {
	r.Comparison = p.comparison()
	r.Findings = append(r.Findings, p.findings()...)
	r.Status = result.Failed
	if p.Passed() {
		r.Status = result.Passed
	}
}

func (p *Pair) comparison() *result.Comparison {
	c := &result.Comparison{
		Match:         p.rules.Match.String(),
		Threshold:     p.rules.Threshold.String(),
		AllowedPixels: p.rules.Threshold.Allowed(p.Total),
		DiffPixels:    p.Changed,
		TotalPixels:   p.Total,
		Size:          [2]int{p.ActualSize.X, p.ActualSize.Y},
		BaselineSize:  [2]int{p.BaselineSize.X, p.BaselineSize.Y},
	}
	if c.AllowedPixels > 0 {
		c.ThresholdUsed = float64(c.DiffPixels) / float64(c.AllowedPixels)
	}
	for _, region := range p.Regions {
		out := result.Region{Box: result.BoxOf(region.Box), Pixels: region.Pixels, Kind: string(region.Kind),
			DX: region.DX, DY: region.DY, Description: region.Explanation()}
		if region.Kind == diff.Recoloured {
			out.From, out.To = diff.Hex(region.From), diff.Hex(region.To)
		}
		c.Regions = append(c.Regions, out)
	}
	for _, ignored := range p.rules.Ignore {
		c.Ignored = append(c.Ignored, result.BoxOf(ignored))
	}
	return c
}

func (p *Pair) findings() (findings []result.Finding) {
	if p.SizeChanged() {
		return []result.Finding{{Check: result.CheckPixels, Metric: "size_changed", Value: 1, Op: "==",
			Message: fmt.Sprintf("the size changed from %dx%d to %dx%d", p.BaselineSize.X, p.BaselineSize.Y, p.ActualSize.X, p.ActualSize.Y)}}
	}
	check := func(metric string, value int, limit diff.Threshold, message string) {
		allowed := limit.Allowed(p.Total)
		if value <= allowed {
			return
		}
		message += fmt.Sprintf(", limit %d px", allowed)
		if limit != diff.Pixels(allowed) {
			message += fmt.Sprintf(" (%s)", limit)
		}
		findings = append(findings, result.Finding{Check: result.CheckPixels, Metric: metric,
			Value: float64(value), Op: "<=", Limit: float64(allowed), Message: message})
	}
	check("diff_pixels", p.Changed, p.rules.Threshold, fmt.Sprintf("%d px differ (%s)", p.Changed, percent(p.Changed, p.Total)))
	if p.rules.MaxRegion != nil {
		check("largest_region_pixels", p.LargestRegion(), *p.rules.MaxRegion, fmt.Sprintf("the largest region has %d px", p.LargestRegion()))
	}
	return findings
}

func percent(part, whole int) string {
	share := 100 * float64(part) / float64(max(whole, 1))
	if share < 0.01 {
		return "under 0.01%"
	}
	return fmt.Sprintf("%.2f%%", share)
}

// Save writes both images and the pictures of their difference, and lists them in r.
func (p *Pair) Save(r *result.Result, write Writer) (err error) {
	if r.Images.Baseline, err = save(r.ID, result.RoleBaseline, p.baseline, p.BaselineSize, write); err != nil {
		return err
	}
	if r.Images.Actual, err = save(r.ID, result.RoleActual, p.Actual, p.ActualSize, write); err != nil {
		return err
	}
	if r.Images.Diff, err = Draw(r.ID, result.RoleDiff, p.WritePNG, write); err != nil {
		return err
	}
	if p.rules.Mask {
		if r.Images.Mask, err = Draw(r.ID, result.RoleMask, p.WriteMask, write); err != nil {
			return err
		}
	}
	if p.rules.Sheet {
		r.Images.Sheet, err = Draw(r.ID, result.RoleSheet, p.WriteSheet, write)
	}
	return err
}

// Draw saves the picture that encode writes.
func Draw(id result.ID, role result.Role, encode func(io.Writer) error, write Writer) (*result.Image, error) {
	var picture bytes.Buffer
	if err := encode(&picture); err != nil {
		return nil, err
	}
	return Save(id, role, File{Name: id.ImagePath(role), Data: picture.Bytes()}, write)
}

// Save writes one of a shot's images.
func Save(id result.ID, role result.Role, file File, write Writer) (*result.Image, error) {
	size, err := diff.Size(file.Source())
	if err != nil {
		return nil, err
	}
	return save(id, role, file, size, write)
}

func save(id result.ID, role result.Role, file File, size image.Point, write Writer) (*result.Image, error) {
	path := id.ImagePath(role)
	if err := write(path, file.Data); err != nil {
		return nil, err
	}
	return &result.Image{Path: path, SHA256: file.Hash(), Width: size.X, Height: size.Y}, nil
}
