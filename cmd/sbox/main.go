// Command sbox is a lifelong-learning lab for small language models.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sbox/adapters/hcl"
	"sbox/adapters/render"
	"sbox/adapters/terminal"
	"sbox/domain/experiment"
	"sbox/ports"
)

// The exit codes are a contract.
const (
	exitFailure   = 1
	exitUsage     = 2
	exitCriterion = 3
)

// An exitCode ends a command that has already said what there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

func main() {
	cobra.EnableCommandSorting = false
	p := &program{args: os.Args[1:], stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(p.execute(p.interrupts.context()))
}

func (p *program) execute(ctx context.Context) int {
	command, err := p.root().ExecuteContextC(ctx)
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	message := err.Error()
	if _, ok := errors.AsType[*hcl.Error](err); !ok && !p.json {
		message = "Error: " + message
	}
	code := exitFailure
	switch {
	case !p.started:
		message, code = fmt.Sprintf("%s\nSee '%s --help'.", strings.TrimSpace(message), command.CommandPath()), exitUsage
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		message = "Interrupted."
	case errors.Is(err, ports.ErrInvalid), errors.Is(err, ports.ErrTooLong):
		code = exitUsage
	}
	if message = strings.TrimRight(message, "\n"); p.json {
		log := terminal.New(p.stderr, terminal.Options{JSON: true}).Log()
		log.Error().Msg(message)
	} else {
		fmt.Fprintln(p.stderr, render.Printable(message))
	}
	return code
}

func (p *program) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "sbox",
		Short: "A lifelong-learning lab for small language models",
		Long: `sbox gives a small language model a life of lessons, corrections, time and exams,
and says whether the weights, the memory or a tool gave each answer.

Exit codes: 0 success, 1 failure, 2 bad usage or an invalid file, 3 a criterion failed.`,
		Example:           "  sbox init && sbox run",
		Version:           build().Version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: p.start,
	}
	root.SetArgs(p.args)
	root.SetOut(p.stdout)
	root.SetErr(p.stderr)
	flags := root.PersistentFlags()
	flags.BoolVar(&p.json, "json", false, "print one JSON object a line")
	flags.StringVar(&p.box, "box", "", "the box's `folder` (default $SBOX_BOX, or one in the user's data folder)")
	flags.StringVar(&p.model, "model", "", "a Hugging Face `name`, a path, ollama:NAME or a server's URL (default the box's, or "+defaultModel+")")
	flags.StringVar(&p.precision, "precision", "", "the model's `precision`: float32, bfloat16 or int8 (default the box's, or float32)")
	flags.StringVar(&p.device, "device", os.Getenv("SBOX_DEVICE"), "the model's `device`: auto, cpu or cuda (default $SBOX_DEVICE, or auto)")
	usual := experiment.DefaultMemory()
	flags.StringVar(&p.embedder, "embedder", os.Getenv("SBOX_EMBEDDER"), "a `name`, a folder, a server's URL or none (default $SBOX_EMBEDDER, the box's, or "+usual.Embedder+")")
	flags.StringVar(&p.reranker, "reranker", os.Getenv("SBOX_RERANKER"), "a `name`, a folder or none (default $SBOX_RERANKER, the box's, or "+usual.Reranker+")")
	flags.StringVar(&p.logLevel, "log-level", "info", "the least severe `level` to show: debug, info, warn, error or off")

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Experiments", p.initCommand(), p.fmtCommand(), p.validateCommand(), p.planCommand(), p.runCommand(), p.reportCommand(), p.compareCommand(), p.packsCommand())
	group("A fleet", p.workerCommand(), p.cancelCommand())
	group("A box", p.chatCommand(), p.teachCommand(), p.askCommand(), p.explainCommand(), p.recallCommand(), p.factsCommand(), p.forgetCommand(), p.consolidateCommand(),
		p.weighCommand(), p.proceduresCommand(), p.feedbackCommand(), p.sleepCommand(), p.adaptersCommand())
	group("Other programs", p.serveCommand(), p.mcpCommand())
	group("The web", p.studyCommand(), p.sourcesCommand(), p.readCommand())
	group("A life", p.liveCommand(), p.statusCommand(), p.worldCommand())
	group("The model alone", p.generateCommand(), p.tokenizeCommand(), p.statesCommand(), p.evalCommand(), p.pretrainCommand())
	group("Upkeep", p.journalCommand(), p.checkCommand(), p.exportCommand(), p.importCommand(), p.doctorCommand(), p.versionCommand())
	addCompletion(root)
	return root
}
