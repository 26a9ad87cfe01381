package main

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sbox/adapters/folder"
	"sbox/adapters/s3"
	"sbox/adapters/temporal"
	"sbox/domain/experiment"
	"sbox/ports"
)

// fleetFlags say where a fleet's services are, and on what terms it runs a sweep.
type fleetFlags struct {
	address, namespace, artifacts string
	attempts                      int
	heartbeat                     time.Duration
}

func (f *fleetFlags) addService(command *cobra.Command) {
	command.Flags().StringVar(&f.address, "temporal", "", "the Temporal service's `host:port` (default $TEMPORAL_ADDRESS, or 127.0.0.1:7233)")
	command.Flags().StringVar(&f.namespace, "namespace", "", "the Temporal `namespace` (default $TEMPORAL_NAMESPACE, or default)")
}

func (f *fleetFlags) addArtifacts(command *cobra.Command) {
	command.Flags().StringVar(&f.artifacts, "artifacts", "", "a `folder` or s3://BUCKET/PREFIX that all the fleet's machines reach (default $SBOX_ARTIFACTS)")
}

func (p *program) dial(ctx context.Context, f fleetFlags, build experiment.Build, progress ports.Progress) (*temporal.Client, error) {
	return temporal.Dial(ctx, temporal.Options{
		Address: cmp.Or(f.address, os.Getenv("TEMPORAL_ADDRESS"), "127.0.0.1:7233"), Namespace: cmp.Or(f.namespace, os.Getenv("TEMPORAL_NAMESPACE"), "default"),
		Getenv: os.Getenv, Build: build, Attempts: f.attempts, Heartbeat: f.heartbeat, Progress: progress, Log: p.log,
	})
}

func openArtifacts(ctx context.Context, f fleetFlags) (ports.Artifacts, error) {
	switch place := cmp.Or(f.artifacts, os.Getenv("SBOX_ARTIFACTS")); {
	case place == "":
		return nil, usagef("a fleet needs --artifacts or SBOX_ARTIFACTS: a folder that all its machines have mounted, or s3://BUCKET/PREFIX")
	case strings.HasPrefix(place, s3.Scheme):
		return s3.Open(ctx, place, os.Getenv)
	case strings.Contains(place, "://"), strings.HasPrefix(strings.ToLower(place), "s3:"):
		return nil, usagef("--artifacts takes a folder or s3://BUCKET/PREFIX; the address of an S3 server goes in AWS_ENDPOINT_URL")
	default:
		if info, err := os.Stat(place); err == nil && !info.IsDir() {
			return nil, usagef("--artifacts takes a folder, and %s is a file", place)
		}
		return folder.NewArtifacts(place), nil
	}
}
