package report

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"vdiff/internal/pix"
	"vdiff/internal/result"
)

// maxThumbnails covers the first screens of the page. A thumbnail costs as much
// as a comparison, so further down the browser shrinks the shots that come into view.
const maxThumbnails = 64

// nameLength is the number of hexadecimal digits in the name of a file in result.PicturesFolder.
const nameLength = 20

// writePictures replaces the contents of result.PicturesFolder, and returns each result's links into it.
func writePictures(root *os.Root, run *result.Run) ([]Links, error) {
	if err := removePictures(root); err != nil {
		return nil, err
	}
	links := make([]Links, len(run.Results))
	thumbnailed := firstOnPage(run, maxThumbnails)
	var writers errgroup.Group
	writers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range run.Results {
		if r := &run.Results[i]; thumbnailed[r] || hasPair(r) {
			writers.Go(func() (err error) {
				links[i], err = writePicturesOf(root, r, thumbnailed[r])
				return err
			})
		}
	}
	return links, writers.Wait()
}

func firstOnPage(run *result.Run, most int) map[*result.Result]bool {
	first := map[*result.Result]bool{}
	for _, p := range problems(run) {
		for _, r := range p.results {
			if r.Images.Actual != nil && len(first) < most {
				first[r] = true
			}
		}
	}
	return first
}

func hasPair(r *result.Result) bool {
	return r.Images.Actual != nil && (r.Images.Baseline != nil || r.Images.Second != nil)
}

func removePictures(root *os.Root) error {
	entries, err := fs.ReadDir(root.FS(), result.PicturesFolder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, entry := range entries {
		name, ending, _ := strings.Cut(entry.Name(), ".")
		if len(name) == nameLength && strings.Trim(name, "0123456789abcdef") == "" && (ending == "jpg" || ending == "js") {
			if err := root.Remove(path.Join(result.PicturesFolder, entry.Name())); err != nil {
				return err
			}
		}
	}
	_ = root.Remove(result.PicturesFolder) // stays if it holds someone else's files
	return nil
}

func writePicturesOf(root *os.Root, r *result.Result, thumbnail bool) (links Links, err error) {
	if err := root.MkdirAll(result.PicturesFolder, 0o777); err != nil {
		return links, err
	}
	actual, err := root.ReadFile(r.Images.Actual.Path)
	if err != nil {
		return links, err
	}
	stem := path.Join(result.PicturesFolder, result.Hash([]byte(r.ID))[:nameLength])
	if thumbnail {
		// An image that cannot be decoded is its result's trouble, and no reason to lose the report.
		if small, undecodable := Thumbnail(actual); undecodable == nil {
			links.Thumbnail = stem + ".jpg"
			err = root.WriteFile(links.Thumbnail, small, 0o666)
		}
	}
	if err != nil || !hasPair(r) {
		return links, err
	}
	memory := pix.Borrow(3 * len(actual)) // enough for two images of about one size
	defer memory.Return()
	script := appendPixels(memory.Bytes[:0], result.RoleActual, actual)
	for role, other := range map[result.Role]*result.Image{result.RoleBaseline: r.Images.Baseline, result.RoleSecond: r.Images.Second} {
		if other == nil {
			continue
		}
		data, err := root.ReadFile(other.Path)
		if err != nil {
			return links, err
		}
		script = appendPixels(script, role, data)
	}
	links.Pixels = stem + ".js"
	return links, root.WriteFile(links.Pixels, script, 0o666)
}

// appendPixels adds an image to the script that loadCopies in page/pictures.js runs.
// Browsers know an image by its content, whatever type its address gives.
func appendPixels(script []byte, role result.Role, data []byte) []byte {
	script = slices.Grow(script, base64.StdEncoding.EncodedLen(len(data))+100)
	script = fmt.Appendf(script, `document.currentScript.dataset.%s = "data:image/png;base64,`, role)
	return append(base64.StdEncoding.AppendEncode(script, data), "\";\n"...)
}
