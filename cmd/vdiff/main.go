// Command vdiff finds visual regressions in canvas games and layout renders.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/urfave/cli/v2"

	"vdiff/internal/result"
	"vdiff/internal/suggest"
)

// errFound ends a command that has reported what it found, with exit status 1.
// Any other error is printed, and gives exit status 2.
var errFound = errors.New("something was found")

// errReported ends a command that has said why it could not find out.
var errReported = errors.New("could not find out")

func main() { os.Exit(run(os.Args)) }

func run(args []string) int {
	ctx := context.Background()
	var app *cli.App
	if len(args) > 1 && args[1] == "compare" {
		// It starts nothing that needs stopping. Catching signals and setting up the
		// other commands would be a tenth of its time on a small pair.
		app = newApp(compareCommand())
	} else {
		app = newApp(commands()...)
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait for the clean-up
	}

	args, err := flagsFirst(app, args)
	if err == nil {
		err = app.RunContext(ctx, args)
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return 1
	case errors.Is(err, errReported):
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "vdiff: interrupted")
	default:
		fmt.Fprintln(os.Stderr, "vdiff:", safeLines(err.Error()))
	}
	return 2
}

const overview = `vdiff init      start a project
vdiff check     compare with the baselines
vdiff review    look at what changed
vdiff approve   accept it

Exit status: 0 all passed, 1 something was found, 2 vdiff could not find out.`

func commands() []*cli.Command {
	return []*cli.Command{
		// One to a line, in the order of the help.
		initCommand(),
		checkCommand(),
		approveCommand(),
		reviewCommand(),
		compareCommand(),
		inkCommand(),
		listCommand(),
		resolutionsCommand(),
		mergeCommand(),
		schemaCommand(),
		completionCommand(),
	}
}

func newApp(commands ...*cli.Command) *cli.App {
	app := &cli.App{
		Name:                      "vdiff",
		Usage:                     "visual regression tests for canvas games and layout renders",
		Description:               overview,
		Version:                   version(),
		Commands:                  commands,
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {}, // run decides the exit status
		OnUsageError:              usageError,
		Action:                    noCommand,
	}
	for _, command := range app.Commands {
		command.OnUsageError = usageError
		command.HideHelpCommand = true // "help" may be a scenario or a file
	}
	return app
}

func noCommand(c *cli.Context) error {
	if !c.Args().Present() {
		return cli.ShowAppHelp(c)
	}
	var names []string
	for _, command := range c.App.Commands {
		names = append(names, command.Name)
	}
	return fmt.Errorf("unknown command %q%s\nSee vdiff --help", c.Args().First(), suggest.Hint(c.Args().First(), names))
}

func usageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w\nSee %s --help", err, c.Command.HelpName)
}

// release is set by the release build. Go itself stamps other builds from git.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// exitFor returns the error that gives a reported run its exit status.
func exitFor(run *result.Run) error {
	switch run.Verdict {
	case result.VerdictPassed:
		return nil
	case result.VerdictFailed:
		return errFound
	}
	return errReported
}
