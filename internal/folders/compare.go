package folders

import (
	"context"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"

	"vdiff/diff"
	"vdiff/internal/judge"
	"vdiff/internal/result"
)

// Compare judges the pairs in parallel. The pictures of those that do not pass go to write, unless
// it is nil. A file that cannot be read is its own result's error; one that cannot be written stops the run.
func Compare(ctx context.Context, pairs []Pair, rules judge.Rules, write judge.Writer) ([]result.Result, error) {
	results := make([]result.Result, len(pairs))
	workers, stopped := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	rules.Draw = write != nil
	for i := 0; i < len(pairs) && stopped.Err() == nil; i++ {
		workers.Go(func() error {
			r := &results[i]
			r.ID, r.Findings = pairs[i].ID, []result.Finding{}
			save, err := pairs[i].judge(r, rules)
			if err != nil {
				r.Status, r.Error = result.Error, err.Error()
			} else if write != nil && r.Status != result.Passed {
				return save(write)
			}
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	return results, ctx.Err()
}

// judge gives r its verdict, and returns what saves its pictures.
func (p Pair) judge(r *result.Result, rules judge.Rules) (save func(judge.Writer) error, err error) {
	baseline, err := read(p.Baseline)
	if err != nil {
		return nil, err
	}
	actual, err := read(p.Actual)
	if err != nil {
		return nil, err
	}
	if p.Baseline != "" {
		r.BaselineSHA256 = baseline.Hash()
	}
	switch {
	case p.Baseline == "":
		r.Status = result.New
		return func(write judge.Writer) (err error) {
			r.Images.Actual, err = judge.Save(r.ID, result.RoleActual, actual, write)
			return err
		}, diff.Verify(actual.Source())
	case p.Actual == "":
		r.Status = result.Failed
		r.Findings = append(r.Findings, result.Finding{Check: result.CheckPixels, Metric: "missing", Value: 1, Op: "==",
			Message: "missing: nothing in the second folder matches " + p.Baseline})
		return func(write judge.Writer) (err error) {
			r.Images.Baseline, err = judge.Save(r.ID, result.RoleBaseline, baseline, write)
			return err
		}, diff.Verify(baseline.Source())
	}
	pair, err := judge.Compare(baseline, actual, rules)
	if err != nil {
		return nil, err
	}
	pair.Record(r)
	return func(write judge.Writer) error { return pair.Save(r, write) }, nil
}

func read(path string) (file judge.File, err error) {
	if file.Name = path; path != "" {
		file.Data, err = os.ReadFile(path)
	}
	return file, err
}
