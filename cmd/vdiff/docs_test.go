package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"vdiff/internal/config"
)

// manual returns the text of each page that users read, by its file's name.
func manual(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for _, pattern := range []string{"../../README.md", "../../docs/*.md"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages[filepath.Base(path)] = string(text)
		}
	}
	return pages
}

func TestManualsConfigsLoad(t *testing.T) {
	pages, loaded := manual(t), 0
	t.Chdir(t.TempDir())
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir("scenarios", 0o777); err != nil {
		t.Fatal(err)
	}
	write("scenarios/included.yaml", "name: included")
	isForCI := regexp.MustCompile(`(?m)^ *(- uses|before_script):`)
	for page, text := range pages {
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(text, -1) {
			shown := block[1]
			if isForCI.MatchString(shown) {
				continue
			}
			if strings.HasPrefix(shown, "perf:") { // one key of a scenario
				shown = "scenarios:\n- name: game\n  " + strings.ReplaceAll(shown, "\n", "\n  ")
			} else if !strings.Contains("\n"+shown, "\nscenarios:") {
				shown += "scenarios: [{name: game}]\n"
			}
			write("vdiff.yaml", shown)
			if _, err := config.Load(""); err != nil {
				t.Errorf("%s: %v, in:\n%s", page, err, shown)
			}
			loaded++
		}
	}
	if loaded == 0 {
		t.Error("found no configs")
	}
}

// TestShownCommandsParse holds the manual and the help to the real commands and flags.
func TestShownCommandsParse(t *testing.T) {
	var (
		fenced  = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")
		inline  = regexp.MustCompile("`((?:bin/)?vdiff [^`]+)`")
		command = regexp.MustCompile(`(?m)(?:^[ $-]*|run: |&& |\$\()(?:bin/)?vdiff ((?:'[^']*'|[^'\n])+?)(?:$|  | [#|>&\\]|\))`)
		word    = regexp.MustCompile(`'[^']*'|\S+`)
	)
	shown := map[string]string{}
	for page, text := range manual(t) {
		for _, block := range fenced.FindAllStringSubmatch(text, -1) {
			for line := range strings.Lines(block[2]) {
				if slices.Contains([]string{"sh", "yaml", ""}, block[1]) || strings.HasPrefix(line, "$ ") {
					shown[page] += line
				}
			}
		}
		for _, span := range inline.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
			shown[page] += strings.ReplaceAll(span[1], "\n", " ") + "\n"
		}
	}
	for _, c := range commands() {
		shown["the help of "+c.Name] = c.Description
		if !strings.Contains(c.Description, "vdiff "+c.Name) {
			t.Errorf("the help of %s has no example", c.Name)
		}
	}
	parsed := 0
	for place, text := range shown {
		for _, line := range command.FindAllStringSubmatch(text, -1) {
			if err := parseOnly(word.FindAllString(line[1], -1)); err != nil {
				t.Errorf("%s: vdiff %s: %v", place, line[1], err)
			}
			parsed++
		}
	}
	if parsed < len(shown) {
		t.Errorf("found only %d command lines", parsed)
	}
	for _, wrong := range [][]string{{"chekc"}, {"check", "--fast"}, {"check", "--jobs", "many"}} {
		if parseOnly(wrong) == nil {
			t.Errorf("%q parses", wrong)
		}
	}
}

// parseOnly takes a command line as far as its command's action.
func parseOnly(words []string) error {
	app := newApp(commands()...)
	app.Writer = new(strings.Builder)
	for _, command := range app.Commands {
		command.Action = func(*cli.Context) error { return nil }
	}
	for i, word := range words {
		if strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
			words[i] = "1" // a placeholder
		}
	}
	args, err := flagsFirst(app, append([]string{"vdiff"}, words...))
	if err != nil && strings.HasSuffix(err.Error(), "needs a value") {
		return nil // prose names a flag without one
	} else if err != nil {
		return err
	}
	return app.Run(args)
}
