package app

import (
	"context"

	"sbox/domain/experiment"
	"sbox/ports"
)

// apart is a [ports.Cache] among the artifacts that only one run uses.
type apart struct {
	artifacts ports.Artifacts
	run       string
}

func (a apart) key(key string) string {
	own, _ := digest(a.run, key) // Texts always have one.
	return own
}

func (a apart) Get(ctx context.Context, key string) ([]byte, error) {
	return a.artifacts.Cache().Get(ctx, a.key(key))
}

func (a apart) Put(ctx context.Context, key string, data []byte) error {
	return a.artifacts.Cache().Put(ctx, a.key(key), data)
}

func (a apart) Delete(ctx context.Context, key string) error {
	return a.artifacts.Cache().Delete(ctx, a.key(key))
}

// agree is Put for an entry that stays as the first caller made it, and which it returns.
func (a apart) agree(ctx context.Context, key string, data []byte) ([]byte, error) {
	agreed, err := a.artifacts.Agree(ctx, a.key(key), data)
	if err != nil {
		return nil, err
	}
	return agreed, a.Put(ctx, key, agreed)
}

// sentLock is a worker's [ports.LockFile]. New pins reach the real one with the trials that used them.
type sentLock []experiment.Pin

func (l sentLock) Load() (experiment.Lock, error) { return experiment.Lock{Snapshots: l}, nil }
func (sentLock) Save(experiment.Lock) error       { return nil }
