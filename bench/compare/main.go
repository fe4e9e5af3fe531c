//go:build unix

// Command compare times `vdiff compare` beside odiff and BlazeDiff, as whole processes.
// Run it from the repository's root: go run ./bench/compare [pairs] [tenth-changed] [all-changed]
package main

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/klauspost/compress/flate"
	"golang.org/x/sync/errgroup"
)

const home, work = "bench/compare", "bench/compare/work"

var (
	runs = flag.Int("runs", 9, "time each command this often, and take the median")
	tags = flag.String("tags", "", "build vdiff with these tags too; purego leaves out the assembly")
)

// A tool is a command that takes BASELINE ACTUAL [DIFF].
type tool struct {
	name    string
	command []string
	// differ is its exit status for images that differ.
	differ int
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	flag.Parse()
	if flag.Arg(0) == "inputs" {
		makeInputs(work)
		return
	}
	tools := prepare()
	if flag.NArg() == 0 || slices.Contains(flag.Args(), "pairs") {
		timePairs(tools, true)
		timePairs(tools, false)
	}
	for _, folder := range []string{"tenth-changed", "all-changed"} {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), folder) {
			timeFolder(tools, folder)
		}
	}
}

func prepare() []tool {
	do := func(command ...string) {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Stdout, cmd.Stderr, cmd.Env = os.Stderr, os.Stderr, append(os.Environ(), "CGO_ENABLED=0")
		check(cmd.Run())
	}
	if _, err := os.Stat(home + "/node_modules"); err != nil {
		do("npm", "install", "--prefix", home, "--no-package-lock", "--no-audit", "--no-fund")
	}
	if _, err := os.Stat(work + "/all-changed"); err != nil {
		// In a process of its own, since a child's peak memory starts from its parent's.
		do(must(os.Executable()), "inputs")
	}
	do("go", "build", "-tags", "urfave_cli_no_docs,"+*tags, "-o", work+"/vdiff", "./cmd/vdiff")
	// The native programs themselves, without the Node scripts that npm puts in front.
	native := func(pattern string) string {
		found := must(filepath.Glob(home + "/node_modules/" + pattern))
		if len(found) == 0 {
			log.Fatalf("npm installed no %s for this system", pattern)
		}
		return found[0]
	}
	return []tool{
		{"vdiff", []string{work + "/vdiff", "compare"}, 1},
		{"odiff", []string{native("@odiff/*/odiff"), "--aa"}, 22},
		{"BlazeDiff", []string{native("@blazediff/*/blazediff"), "-a", "-c", "1"}, 1},
	}
}

func (t tool) run(args ...string) (ms, megabytes float64) {
	cmd := exec.Command(t.command[0], slices.Concat(t.command[1:], args)...)
	start := time.Now()
	err := cmd.Run()
	ms = since(start)
	if err != nil && cmd.ProcessState.ExitCode() != t.differ {
		log.Fatalf("%s: %v", cmd, err)
	}
	megabytes = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		megabytes /= 1024
	}
	return ms, megabytes
}

func since(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func timePairs(tools []tool, withDiff bool) {
	fmt.Printf("\nDiff PNG written: %v. Times in ms.\n\n", withDiff)
	fmt.Println("| Pair | vdiff | odiff | BlazeDiff | Times as fast | Floor | Peak MB, vdiff / odiff | Diff kB, vdiff / odiff |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	product := 1.0
	for i, p := range pairs {
		files := []string{work + "/" + p.baseline + ".png", work + "/" + p.actual + ".png"}
		var times [3][]float64
		var memory, size [3]float64
		var floors []float64
		repeats := *runs
		if i == len(pairs)-1 {
			repeats *= 20 // it takes so little time that the machine's noise would swamp it
		}
		for range repeats {
			for j, t := range tools {
				out, args := work+"/diff-"+t.name+".png", files
				if check(os.RemoveAll(out)); withDiff {
					args = append(args, out)
				}
				ms, megabytes := t.run(args...)
				times[j], memory[j] = append(times[j], ms), max(memory[j], megabytes)
				if info, err := os.Stat(out); err == nil {
					size[j] = float64(info.Size()) / 1000
				}
			}
			floors = append(floors, max(inflateTime(files[0]), inflateTime(files[1])))
		}
		ours, odiff, blaze := median(times[0]), median(times[1]), median(times[2])
		fmt.Printf("| %s | %.1f | %.1f | %.1f | %.1f | %.1f | %.0f / %.0f | %.0f / %.0f |\n",
			p.name, ours, odiff, blaze, min(odiff, blaze)/ours, median(floors), memory[0], memory[1], size[0], size[1])
		if i < len(pairs)-1 {
			product *= min(odiff, blaze) / ours
		}
	}
	fmt.Printf("\nGeometric mean from phone size up: %.1f times as fast as the faster peer.\n", math.Pow(product, 1/float64(len(pairs)-1)))
}

// inflateTime is how long klauspost/compress takes over a PNG's pixel data, and nothing else.
func inflateTime(path string) float64 {
	file := must(os.Open(path))
	defer file.Close()
	var chunks []io.Reader
	var head [8]byte
	for at := int64(8); !bytes.HasSuffix(head[:], []byte("IEND")); at += 12 + int64(binary.BigEndian.Uint32(head[:])) {
		if must(file.ReadAt(head[:], at)); bytes.HasSuffix(head[:], []byte("IDAT")) {
			chunks = append(chunks, io.NewSectionReader(file, at+8, int64(binary.BigEndian.Uint32(head[:]))))
		}
	}
	start := time.Now()
	data := bufio.NewReaderSize(io.MultiReader(chunks...), 1<<16)
	must(data.Discard(2))
	must(io.Copy(io.Discard, flate.NewReader(data)))
	return since(start)
}

// timeFolder takes the tools in turn, since the machine's speed drifts.
func timeFolder(tools []tool, folder string) {
	const out = work + "/out"
	times := make([][]float64, len(tools))
	for range 3 {
		for i, t := range tools {
			check(os.RemoveAll(out))
			check(os.Mkdir(out, 0o777))
			start := time.Now()
			if i == 0 {
				t.run(work+"/baselines", work+"/"+folder, out)
			} else {
				t.loop(work+"/baselines", work+"/"+folder, out)
			}
			times[i] = append(times[i], since(start))
		}
	}
	ours := median(times[0])
	fmt.Printf("\nA folder of %d pairs, %s, diffs written.\n\n| Tool | Seconds | vdiff is this many times as fast |\n|---|---|---|\n", folderPairs, folder)
	fmt.Printf("| vdiff, with its reports | %.2f | |\n", ours/1000)
	for i, t := range tools[1:] {
		theirs := median(times[1+i])
		fmt.Printf("| %s, %d at a time | %.2f | %.1f |\n", t.name, runtime.NumCPU(), theirs/1000, theirs/ours)
	}
}

// loop compares two folders with a process for each pair, and one on each core.
func (t tool) loop(baselines, actuals, out string) {
	var processes errgroup.Group
	processes.SetLimit(runtime.NumCPU())
	for _, file := range must(os.ReadDir(baselines)) {
		processes.Go(func() error {
			t.run(baselines+"/"+file.Name(), actuals+"/"+file.Name(), out+"/"+file.Name())
			return nil
		})
	}
	check(processes.Wait())
}
