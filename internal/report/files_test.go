package report_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/disintegration/imaging"

	"vdiff/diff"
	"vdiff/internal/report"
	"vdiff/internal/result"
)

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func names(t *testing.T, dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestPassingRunHoldsNoPictures(t *testing.T) {
	p := newProject(t)
	p.compare("menu/main/phone", scene(orange, sky), scene(orange, sky), diff.Threshold{})
	if got, want := names(t, p.finish().diffs), []string{"index.html", "junit.xml", "results.json", "summary.md"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyItsOwnPicturesAreRemoved(t *testing.T) {
	p := everything(t)
	must(t, p.write(result.PicturesFolder+"/notes.js", nil))
	p.run.Results = nil
	if got := names(t, filepath.Join(p.finish().diffs, result.PicturesFolder)); !slices.Equal(got, []string{"notes.js"}) {
		t.Errorf("left %v", got)
	}
}

func TestJUnit(t *testing.T) {
	t.Setenv("CI_PROJECT_DIR", "")
	type outcome struct {
		Message string `xml:"message,attr"`
	}
	var all struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Skipped  int `xml:"skipped,attr"`
		Cases    []struct {
			Name    string  `xml:"name,attr"`
			Time    float64 `xml:"time,attr"`
			Failure string  `xml:"failure"`
			Error   outcome `xml:"error"`
			Output  string  `xml:"system-out"`
		} `xml:"testsuite>testcase"`
	}
	must(t, xml.Unmarshal([]byte(everything(t).read(result.JUnitFile)), &all))
	if got := fmt.Sprint(len(all.Cases), all.Tests, all.Failures, all.Errors, all.Skipped); got != "12 12 8 1 1" {
		t.Fatalf("cases, tests, failures, errors and skipped are %s", got)
	}
	cases := map[string]string{}
	for _, c := range all.Cases {
		cases[c.Name] = fmt.Sprintf("time=%v output=%q %s%s", c.Time, c.Output, c.Failure, c.Error.Message)
	}
	contains(t, cases["play/title/phone"], `time=0.12 output="[[ATTACHMENT|diffs/play/title/phone.diff.png]]"`, "436 px differ", "vdiff approve play/title/phone")
	contains(t, cases["boss/main/phone"], `output="" `+strings.ReplaceAll(hostile, "\x1b", "\ufffd"))
}

// outsideCode returns what Markdown would read as markup.
func outsideCode(markdown string) string {
	var markup, fence string
	for line := range strings.Lines(markdown) {
		trimmed := strings.TrimSpace(line)
		switch {
		case fence == "" && strings.HasPrefix(line, "```"):
			fence = strings.TrimSuffix(trimmed, "text")
		case fence == "":
			markup += line
		case strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, "`") == "":
			fence = ""
		}
	}
	return markup + fence
}

func TestSummary(t *testing.T) {
	p := everything(t)
	p.add("boss/fence/phone", result.Error).Error = "a\n```\n@someone\r````\r@someone"
	summary := p.finish().read(result.SummaryFile)
	contains(t, summary,
		"## vdiff: 6 failed, 2 error, 1 flaky, 1 new, 2 passed, 1 skipped\n", "`vdiff check: tag smoke` · `2.5s`",
		"browser: was 150, now 156", "**failed** `play/title`\n", "tablet: 436 px differ", "region 2: 36 px in 6x6 at 90,160",
		"Next, if it looks right: vdiff approve play/title\n", "vdiff approve 'shop/商店 #1%/phone'", "ending: boss broke", "old/menu/phone")
	if markup := outsideCode(summary); strings.Contains(markup, "@someone") || strings.ContainsAny(summary, "\x1b\r") {
		t.Errorf("a page's text is markup in:\n%s", markup)
	}
}

func TestSummaryFitsAComment(t *testing.T) {
	p := large(t, 5000)
	p.run.Results[0].Error = strings.Repeat("长", 100_000)
	p.run.Finish()
	summary := string(report.Summary(p.run))
	if len(summary) > 65_536 || !utf8.ValidString(summary) || strings.Count(summary, "<details>") != strings.Count(summary, "</details>") {
		t.Errorf("the summary has %d bytes, or is cut badly", len(summary))
	}
	contains(t, outsideCode(summary), "There is no room for the other")
}

func TestGitHub(t *testing.T) {
	run := everything(t).run
	summary := filepath.Join(t.TempDir(), "summary")
	must(t, os.WriteFile(summary, []byte("earlier\n"), 0o666))
	workspace, err := filepath.Abs("..")
	must(t, err)
	t.Setenv("GITHUB_WORKSPACE", workspace)
	t.Setenv("GITHUB_STEP_SUMMARY", summary)
	annotations := func(run *result.Run) string {
		var out strings.Builder
		must(t, report.GitHub(&out, run))
		return out.String()
	}

	t.Setenv("GITHUB_ACTIONS", "")
	if got := annotations(run); got != "" {
		t.Errorf("away from GitHub it printed %q", got)
	}
	t.Setenv("GITHUB_ACTIONS", "true")
	got := annotations(run)
	contains(t, got,
		"::warning title=vdiff%3A The baselines were made in another environment%2C which",
		"::error file=report/vdiff.yaml,line=7,title=vdiff%3A play/title (failed)::phone: 436 px differ (1.82%25)",
		"%0A  ::error::no 100%250A\ufffd[31m%0A")
	if lines := strings.Count(got, "\n"); lines != 9 {
		t.Errorf("%d lines, want a warning and 8 problems:\n%s", lines, got)
	}
	if written, _ := os.ReadFile(summary); string(written) != "earlier\n"+string(report.Summary(run))+"\n" {
		t.Errorf("the job summary is %q", written)
	}

	got = annotations(large(t, 4*11).run)
	if strings.Count(got, "\n") != 10 || !strings.Contains(got, "and 2 more") {
		t.Errorf("want 9 problems and a count of the rest:\n%s", got)
	}
}

func TestThumbnail(t *testing.T) {
	data, err := report.Thumbnail(enlarge(t, scene(orange, sky), 10))
	must(t, err)
	small, err := jpeg.Decode(bytes.NewReader(data))
	must(t, err)
	r, _, b, _ := small.At(50, 67).RGBA()
	if size := small.Bounds().Size(); size.Y != 336 || size.X < 200 || size.X > 202 || r>>12 < 0xe || b>>12 > 2 {
		t.Errorf("the thumbnail is %v, with %v for the orange sprite", size, small.At(50, 67))
	}
}

func TestThumbnailLiesOverWhite(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {40, 30}, {700, 9}, {5, 3000}} {
		for colour, want := range map[color.NRGBA]color.NRGBA{
			{10, 200, 90, 255}: {10, 200, 90, 255},
			{255, 0, 100, 128}: {255, 127, 177, 255},
			{9, 9, 9, 0}:       {255, 255, 255, 255},
		} {
			var file bytes.Buffer
			must(t, png.Encode(&file, imaging.New(size.X, size.Y, colour)))
			data, err := report.Thumbnail(file.Bytes())
			must(t, err)
			small, err := imaging.Decode(bytes.NewReader(data))
			must(t, err)
			for _, corner := range []imaging.Anchor{imaging.TopLeft, imaging.BottomRight} {
				got := imaging.CropAnchor(small, 1, 1, corner).Pix
				for c, level := range []byte{want.R, want.G, want.B} {
					if off := int(got[c]) - int(level); off < -3 || off > 3 {
						t.Errorf("%v of %v: a corner is %v, want %v", size, colour, got, want)
					}
				}
			}
		}
	}
}

func enlarge(t testing.TB, data []byte, times int) []byte {
	img, err := diff.Decode(diff.Bytes("scene", data))
	must(t, err)
	var out bytes.Buffer
	must(t, png.Encode(&out, imaging.Resize(img, img.Rect.Dx()*times, 0, imaging.NearestNeighbor)))
	return out.Bytes()
}

func BenchmarkThumbnail(b *testing.B) {
	data := enlarge(b, scene(orange, sky), 11)
	for b.Loop() {
		_, err := report.Thumbnail(data)
		must(b, err)
	}
}

func BenchmarkWritePassingRun(b *testing.B) {
	for _, shots := range []int{40, 5000, 50_000} {
		b.Run(fmt.Sprint(shots), func(b *testing.B) {
			p := large(b, shots)
			for i := range p.run.Results {
				r := &p.run.Results[i]
				r.Status, r.Findings, r.Images, r.BaselineSHA256 = result.Passed, nil, result.Images{}, result.Hash(nil)
				r.Comparison = &result.Comparison{Match: "visible", Threshold: "0px", Size: r.Comparison.Size, BaselineSize: r.Comparison.Size}
			}
			for b.Loop() {
				must(b, report.Write(p.diffs, p.run))
			}
		})
	}
}
