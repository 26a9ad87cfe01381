package main

import (
	"context"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
)

// interrupts end the program's context, so that work can be saved, and the next one ends the process.
type interrupts struct {
	// catcher, if set, is offered each Ctrl-C first, and reports whether it has dealt with that.
	catcher atomic.Pointer[func() bool]
}

func (i *interrupts) context() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer cancel()
		defer signal.Stop(signals)
		for received := range signals {
			if catch := i.catcher.Load(); catch == nil || received != os.Interrupt || !(*catch)() {
				return
			}
		}
	}()
	return ctx
}

// stoppable returns a context that the first Ctrl-C ends, in the place of the program's. The second result releases it.
func (i *interrupts) stoppable(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	i.catcher.Store(new(func() bool {
		defer cancel()
		return ctx.Err() == nil
	}))
	return ctx, func() {
		i.catcher.Store(nil)
		cancel()
	}
}
