package check

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"vdiff/diff"
	"vdiff/internal/config"
	"vdiff/internal/judge"
	"vdiff/internal/result"
)

// newResult returns a shot's result, before anything is known.
func newResult(job *Job, shot config.Shot) result.Result {
	s := job.Scenario
	return result.Result{ID: shot.ID, Status: result.Error, Reason: job.Reason,
		Scenario: s.Name, Shot: shot.Name, Resolution: shot.Resolution, Strip: shot.Strip,
		Tags: s.Tags, Priority: s.Priority, File: filepath.ToSlash(s.Position.File), Line: s.Position.Line}
}

// Results returns the empty results of a job's shots or, if none are known, one
// result that has the scenario's name.
func (job *Job) Results() []result.Result {
	if len(job.Chosen) == 0 {
		return []result.Result{newResult(job, config.Shot{ID: result.ID(job.Scenario.Name)})}
	}
	results := make([]result.Result, len(job.Chosen))
	for i, shot := range job.Chosen {
		results[i] = newResult(job, shot)
	}
	return results
}

func skipped(job *Job, reason string) []result.Result {
	results := job.Results()
	for i := range results {
		results[i].Status, results[i].Reason = result.Skipped, reason
	}
	return results
}

// eachShot judges shots in parallel, and notes in its result why one could not be.
func (r *runner) eachShot(ctx context.Context, results []result.Result, judge func(i int, res *result.Result) error) error {
	var judged sync.WaitGroup
	defer judged.Wait()
	for i := range results {
		if err := r.judging.Acquire(ctx, 1); err != nil {
			return err
		}
		judged.Go(func() {
			defer r.judging.Release(1)
			if err := judge(i, &results[i]); err != nil {
				results[i].Status, results[i].Error = result.Error, err.Error()
			}
		})
	}
	return nil
}

func (r *runner) rulesFor(shot config.Shot, ignore []image.Rectangle) judge.Rules {
	rules := shot.Rules
	if r.options.Override != nil {
		r.options.Override(&rules)
	}
	rules.Ignore = ignore
	return rules
}

// judgePicture compares a picture with its baseline and gives res its status,
// in which the findings that res already has count. Unless it passes, its
// images go to write, if that is not nil.
func (r *runner) judgePicture(res *result.Result, actual judge.File, rules judge.Rules, write judge.Writer) error {
	pair, err := r.compare(res, actual, rules)
	if len(res.Findings) > 0 {
		res.Status = result.Failed
	}
	if write == nil || err == nil && res.Status == result.Passed {
		return err
	}
	actual, unreadable := forApproval(actual)
	if unreadable != nil {
		return unreadable
	}
	if pair != nil && !pair.Passed() {
		pair.Actual = actual
		return pair.Save(res, write)
	}
	var unsaved error
	res.Images.Actual, unsaved = judge.Save(res.ID, result.RoleActual, actual, write)
	return errors.Join(err, unsaved)
}

// forApproval compresses a picture for a life in git, since approving promotes these very bytes.
func forApproval(picture judge.File) (judge.File, error) {
	data, err := diff.Canonical(picture.Source())
	return judge.File{Name: picture.Name, Data: data}, err
}

// compare returns nil for a shot that is new.
func (r *runner) compare(res *result.Result, actual judge.File, rules judge.Rules) (*judge.Pair, error) {
	data, err := r.baselines.Read(res.ID)
	if errors.Is(err, fs.ErrNotExist) {
		res.Status = result.New
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	baseline := judge.File{Name: r.baselines.Path(res.ID), Data: data}
	res.BaselineSHA256 = baseline.Hash()
	pair, err := judge.Compare(baseline, actual, rules)
	if err != nil {
		return nil, err
	}
	pair.Record(res)
	return pair, nil
}

func checkBlank(res *result.Result, picture judge.File) error {
	colour, flat, err := diff.Flat(picture.Source())
	if flat {
		res.Findings = append(res.Findings, result.PageFinding("blank",
			fmt.Sprintf("the shot is blank, all %s: play more frames first, or set allow_blank", diff.Hex(colour))))
	}
	return err
}

// redact takes secrets out of all the text in res that a page or a command has had a hand in.
func redact(res *result.Result, clean func(string) string) {
	all := func(texts []string) []string {
		texts = slices.Clone(texts) // the shots of a play share them
		for i := range texts {
			texts[i] = clean(texts[i])
		}
		return texts
	}
	res.Error, res.FailedRequests, res.ConsoleErrors = clean(res.Error), all(res.FailedRequests), all(res.ConsoleErrors)
	for i := range res.Findings {
		finding := &res.Findings[i]
		finding.Message, finding.Items = clean(finding.Message), all(finding.Items)
	}
	if res.Flaky != nil {
		res.Flaky.First, res.Flaky.Causes = clean(res.Flaky.First), all(res.Flaky.Causes)
	}
}
