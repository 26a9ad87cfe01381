package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"sbox/adapters/gomlx"
	"sbox/adapters/render"
	"sbox/app"
	"sbox/domain/experiment"
	"sbox/domain/life"
)

type status struct {
	// Stage is empty until a life has begun.
	Stage          life.Stage         `json:"stage"`
	Complete       bool               `json:"complete"`
	Age            int                `json:"age_days"`
	Lessons        int                `json:"lessons"`
	Taught         int                `json:"taught"`
	Mastered       int                `json:"mastered"`
	Mastery        float64            `json:"mastery"`
	ReviewsDue     int                `json:"reviews_due"`
	Specialization string             `json:"specialization,omitempty"`
	Preferences    map[string]float64 `json:"preferences,omitempty"`
	Goals          []life.Goal        `json:"goals,omitempty"`
	Roles          map[life.Role]tie  `json:"roles,omitempty"`
	Summaries      []life.Summary     `json:"summaries,omitempty"`
	app.Census
	Model string `json:"model"`
	// Adapter is the version in use, or 0.
	Adapter  uint64              `json:"adapter"`
	Hardware experiment.Hardware `json:"hardware"`
	CUDA     string              `json:"cuda"`
}

type tie struct {
	Bond  float64 `json:"bond"`
	Trust float64 `json:"trust"`
	Ended bool    `json:"ended"`
}

func (p *program) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show a box's memory, stage, age, mastery and reviews due, and the hardware",
		Example: "  sbox status --box pupil.box",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return p.withBox(command.Context(), func(box *openBox) error {
				b, err := box.Biography(command.Context())
				if err != nil {
					return err
				}
				versions, err := box.Adapters(command.Context())
				if err != nil {
					return err
				}
				s := statusOf(b)
				if s.Census, err = box.Census(command.Context()); err != nil {
					return err
				}
				if s.Model, s.Hardware = cmp.Or(box.settings.Model, defaultModel), hardware(); versions.Current().Digest != "" {
					s.Adapter = versions.Current().Version
				}
				s.CUDA, _ = gomlx.CUDA(pluginDir()) // sbox doctor says why there is none.
				return p.print(s, func(w io.Writer) error { return s.write(w, b) })
			})
		},
	}
}

func statusOf(b *life.Biography) status {
	if b == nil {
		return status{}
	}
	all := b.Standing(life.Reflection)
	s := status{
		Stage: b.Stage, Complete: b.Complete, Age: b.Age, Lessons: all.Lessons, Taught: all.Taught, Mastered: all.Mastered,
		Mastery: float64(all.Mastered) / float64(max(1, all.Lessons)), ReviewsDue: all.Due,
		Specialization: b.Specialization, Preferences: b.Preferences, Goals: b.Goals, Roles: map[life.Role]tie{}, Summaries: b.Summaries,
	}
	for role, t := range b.Ties {
		s.Roles[role] = tie{t.Bond, t.Trust(), t.Ended}
	}
	return s
}

func (s status) write(w io.Writer, b *life.Biography) error {
	h, adapter := s.Hardware, "no adapter"
	if s.Adapter > 0 {
		adapter = fmt.Sprintf("adapter version %d", s.Adapter)
	}
	_, err := fmt.Fprintf(w, "Model        %s, %s\nHardware     %s, %s, %s, %s kernels, %s\n",
		render.Printable(s.Model), adapter, h.CPU, count(h.Cores, "core", "cores"), humanize.Bytes(uint64(h.MemoryBytes)), h.Kernels, cmp.Or(s.CUDA, "no GPU"))
	if err == nil {
		_, err = fmt.Fprintf(w, "Memory       %s in use, %d verified; %s in the replay buffer\n", count(s.Facts, "fact", "facts"), s.Verified, count(s.Buffered, "result", "results"))
	}
	if err == nil && b == nil {
		_, err = fmt.Fprintln(w, "Stage        none yet; sbox live begins a life")
	} else if err == nil {
		err = render.Life(w, b)
	}
	return err
}
