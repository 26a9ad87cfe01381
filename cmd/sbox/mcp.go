package main

import (
	"context"

	"github.com/spf13/cobra"

	"sbox/adapters/mcp"
	"sbox/adapters/system"
	"sbox/app"
)

func (p *program) mcpCommand() *cobra.Command {
	var verify bool
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Offer a box's memory to an MCP client, over standard input and output",
		Long: `Offer the tools remember, recall, ask, correct and explain. What the client remembers or corrects
is unverified until you verify it. The box is held only during a call, and if a server holds it,
the calls go through that.`,
		Example: `  sbox mcp --box my.box
  sbox mcp --verify`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			dir, err := p.boxDir()
			if err != nil {
				return err
			}
			return mcp.Serve(command.Context(), mcp.Options{Version: build().Version, Verify: verify, With: func(ctx context.Context, do func(app.Keeper) error) error {
				err := p.withBoxFor(ctx, use{makes: true, embeds: true, searches: true}, func(box *openBox) error { return do(app.NewService(box.Box, nil, system.Clock{})) })
				if client, held := holder(dir, err); held {
					return do(client)
				}
				return err
			}})
		},
	}
	command.Flags().BoolVar(&verify, "verify", false, "take what the client remembers and corrects as verified")
	return command
}
