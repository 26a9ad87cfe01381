package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"sbox/adapters/httpapi"
	"sbox/adapters/material"
	"sbox/adapters/system"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/episode"
)

type serveFlags struct {
	listen, mode, runs string
	hosts, origins     []string
}

func (p *program) serveCommand() *cobra.Command {
	var flags serveFlags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve a box and its runs to a browser, and to other programs",
		Long: `Serve the web interface, a JSON API under /api/v1, and an OpenAI-compatible API under /v1.
It prints a link with the owner's token, and a token for strangers. The box keeps both, unless
SBOX_TOKEN or SBOX_PUBLIC_TOKEN gives another. Meanwhile the memory commands work through it.`,
		Example: `  sbox serve --model ollama:llama3.2
  sbox serve --mode safe --box runs/first-life/1/trials/safe/1234/box`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if !slices.Contains(episode.Modes(), episode.Mode(flags.mode)) {
				return usagef("--mode must be hybrid, safe or model, and not %q", flags.mode)
			} else if _, _, err := net.SplitHostPort(flags.listen); err != nil {
				return usagef("--listen must be HOST:PORT, as in 127.0.0.1:7341")
			}
			listener, err := net.Listen("tcp", flags.listen)
			if err != nil {
				return fmt.Errorf("%w; --listen picks another address", err)
			}
			defer listener.Close()
			u := use{mode: episode.Mode(flags.mode), makes: true, embeds: true, searches: true, tools: true}
			return p.withBoxFor(command.Context(), u, func(box *openBox) (err error) {
				c := &chat{program: p, box: box}
				defer closing(&err, c)
				if err := c.equip(command.Context(), nil); err != nil {
					return err
				}
				return c.serve(command.Context(), listener, flags)
			})
		},
	}
	command.Flags().StringVar(&flags.listen, "listen", "127.0.0.1:7341", "the `address` to listen on; port 0 takes a free one")
	command.Flags().StringVar(&flags.mode, "mode", string(episode.Hybrid), "the chat's answer `mode`: hybrid, safe or model")
	command.Flags().StringVar(&flags.runs, "runs", "runs", "the `folder` of runs to show")
	command.Flags().StringSliceVar(&flags.hosts, "host", nil, "further `names` by which the server is reached")
	command.Flags().StringSliceVar(&flags.origins, "origin", nil, "`origins` of other sites whose pages may call it, as https://HOST")
	return command
}

// announce tells other commands, and the user, how the server is reached. The result takes that back.
func (c *chat) announce(address *net.TCPAddr, options *httpapi.Options) (withdraw func() error, _ error) {
	kept, err := workspace.ReadAccess(c.box.dir)
	now, own := kept, *address
	now.Token, now.PublicToken = cmp.Or(os.Getenv("SBOX_TOKEN"), kept.Token), cmp.Or(os.Getenv("SBOX_PUBLIC_TOKEN"), kept.PublicToken)
	switch {
	case err != nil:
		return nil, err
	case now.Token == now.PublicToken:
		return nil, usagef("SBOX_PUBLIC_TOKEN must differ from the owner's token")
	case !own.IP.IsLoopback():
		c.log.Warn().Msg("other machines can reach this server, and it has no TLS; put a proxy that has before it, and name that with --host")
	}
	if own.IP.IsUnspecified() {
		own.IP = net.IPv4(127, 0, 0, 1)
	}
	kept.URL, now.URL = "", "http://"+own.String()
	options.Token, options.PublicToken, options.Hosts = now.Token, now.PublicToken, append(options.Hosts, own.IP.String())
	if err := workspace.WriteAccess(c.box.dir, now); err != nil {
		return nil, err
	}
	return func() error { return workspace.WriteAccess(c.box.dir, kept) }, c.printf(map[string]string{"url": now.URL, "token": now.Token, "public_token": now.PublicToken},
		"Open          %[1]s/#token=%[2]s\nOpenAI API    %[1]s/v1, with the model sbox\nOwner's token %[2]s\nPublic token  %[3]s\n", now.URL, now.Token, now.PublicToken)
}

// serve goes on until the context ends. Requests in hand are then finished, and any reply that takes much longer is cut short and kept.
func (c *chat) serve(ctx context.Context, listener net.Listener, flags serveFlags) (err error) {
	const grace = 10 * time.Second
	service, machine := app.NewService(c.box.Box, c.Chat, system.Clock{}), hardware()
	if _, err := service.Overview(ctx); err != nil {
		return err
	}
	options := httpapi.Options{
		Service: service, Gallery: app.Gallery{Runs: workspace.NewRuns(flags.runs)}, Material: material.Reader{}, Hosts: flags.hosts, Origins: flags.origins, Log: c.log,
		About:   httpapi.About{Version: build().Version, Box: filepath.Base(c.box.dir), Mode: episode.Mode(flags.mode), Model: map[bool]string{true: c.ModelName}[c.Model != nil]},
		Command: (&host{c.box, service}).run, Save: c.box.saveChat,
		Machine: func() httpapi.Machine {
			used := system.Meter{}.Read()
			return httpapi.Machine{Hardware: machine, CPUSeconds: used.CPU.Seconds(), MemoryBytes: system.Resident(), PeakMemoryBytes: used.PeakMemoryBytes, Storage: workspace.Sizes(c.box.dir)}
		},
	}
	if c.Memory.Embedder() != nil {
		options.About.Embedder = c.chosen(c.box.settings).Memory.Embedder
	}
	withdraw, err := c.announce(listener.Addr().(*net.TCPAddr), &options)
	if err != nil {
		return err
	}
	handler := httpapi.New(options)
	kept := context.WithoutCancel(ctx)
	requests, cutShort := context.WithCancel(kept)
	defer cutShort()
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 1 << 16, BaseContext: func(net.Listener) context.Context { return requests }}
	ctx, stop := context.WithCancelCause(ctx)
	var work sync.WaitGroup
	work.Go(func() { stop(server.Serve(listener)) })
	work.Go(func() { c.tend(ctx, service, handler) })

	<-ctx.Done()
	if err = context.Cause(ctx); errors.Is(err, context.Canceled) {
		err = nil
	}
	if handler.Close(); service.Waiting() > 0 {
		c.log.Info().Msgf("finishing the requests in hand, for up to %v", grace)
	}
	defer time.AfterFunc(grace, cutShort).Stop()
	closed, cancel := context.WithTimeout(kept, 2*grace)
	defer cancel()
	if server.Shutdown(closed) != nil {
		_ = server.Close() // What is left is waiting on its caller.
	}
	work.Wait()
	return errors.Join(err, service.End(kept), withdraw())
}

// tend does what falls due between requests. After a failure it waits a while.
func (c *chat) tend(ctx context.Context, service *app.Service, handler *httpapi.Server) {
	for pause := time.Duration(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		if err := service.Tend(ctx, handler.Ringer()); err != nil {
			c.log.Warn().Err(err).Msg("the work between requests failed")
			pause = time.Minute
		} else {
			pause = 2 * time.Second
		}
	}
}
