package bleve

import (
	"errors"
	"runtime"
	"time"

	"github.com/blevesearch/bleve/v2/index/scorch"
	index "github.com/blevesearch/bleve_index_api"
)

// lockPatience is how long to wait for another program that has root.bolt open.
const lockPatience = 200 * time.Millisecond

var errCannotSave = errors.New("cannot save it; see that the disk has room and the folder is writable")

// An engine is a running scorch index.
type engine struct {
	scorch    index.Index
	analysers *index.AnalysisQueue
	// saved gets the outcome of saving the last batch. It is nil before the first.
	saved chan error
}

func startEngine(dir string) (*engine, error) {
	e := &engine{analysers: index.NewAnalysisQueue(runtime.GOMAXPROCS(0))}
	err := guard(func() (err error) {
		// An unsafe batch returns before it is on disk. The store has its content.
		config := map[string]any{"path": dir, "unsafe_batch": true, "bolt_timeout": lockPatience.String()}
		if e.scorch, err = scorch.NewScorch(scorch.Name, config, e.analysers); err != nil {
			return err
		}
		return e.scorch.Open()
	})
	if err != nil {
		e.analysers.Close()
		return nil, lockedIfTimedOut(err)
	}
	return e, nil
}

func (e *engine) apply(batch *index.Batch) error {
	saved := make(chan error, 1)
	batch.SetPersistedCallback(func(err error) { saved <- err })
	if err := e.scorch.Batch(batch); err != nil {
		return err
	}
	e.saved = saved
	return nil
}

// flush waits until every batch is on disk. scorch retries a failed save for ever
// and tells the batch nothing, so flush also watches its count of errors.
func (e *engine) flush() error {
	if e.saved == nil {
		return nil
	}
	look := time.NewTicker(100 * time.Millisecond)
	defer look.Stop()
	for {
		select {
		case err := <-e.saved:
			return err
		case <-look.C:
			if failures, _ := e.scorch.StatsMap()["TotOnErrors"].(uint64); failures > 0 {
				return errCannotSave
			}
		}
	}
}

func (e *engine) close() error {
	defer e.analysers.Close()
	return guard(e.scorch.Close)
}
