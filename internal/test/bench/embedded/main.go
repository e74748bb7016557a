// Command embedded times small jobs as a program that embeds the library meets
// them: embedded STORE DATA.nt
//
// It loads the data, then answers each line of JSON on stdin with one on stdout,
// so that embedded.py can alternate it with the peer.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/base/base/graph"
	"github.com/base/base/graph/syntax"
)

type request struct {
	Job      string
	Text     string // a query, an update or a predicate
	Times    int    // for each goroutine
	Writers  int    // goroutines, if more than one
	InMemory bool
}

type reply struct {
	Seconds float64    `json:"seconds"` // for one run of the job
	Rows    [][]string `json:"rows"`    // of the job "answer"
}

func main() {
	if err := serve(context.Background(), os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1) //nolint:forbidigo // this is a program's main too
	}
}

func serve(ctx context.Context, folder, data string) error {
	onDisk, err := graph.Open(folder, nil)
	if err != nil {
		return err
	}
	stores := map[bool]*subject{false: {Store: onDisk}, true: {Store: graph.InMemory()}}
	for _, s := range stores {
		if err := load(ctx, s.Store, data); err != nil {
			return err
		}
	}
	for in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); ; {
		var r request
		if err := in.Decode(&r); errors.Is(err, io.EOF) {
			return onDisk.Close()
		} else if err != nil {
			return err
		}
		answer, err := stores[r.InMemory].measure(ctx, r)
		if err != nil {
			return err
		}
		if err := out.Encode(answer); err != nil {
			return err
		}
	}
}

func load(ctx context.Context, store *graph.Store, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	var batch graph.Batch
	if err := errors.Join(batch.Read(ctx, syntax.Read(file, syntax.NTriples, syntax.Options{})), file.Close()); err != nil {
		return err
	}
	return store.Update(ctx, func(tx *graph.Tx) error { return tx.AddBatch(&batch) })
}

func (s *subject) measure(ctx context.Context, r request) (answer reply, err error) {
	job, err := s.job(ctx, r, &answer)
	if err != nil {
		return answer, err
	}
	var group errgroup.Group
	writers, start := max(1, r.Writers), time.Now()
	for range writers {
		group.Go(func() (err error) {
			for i := 0; i < r.Times && err == nil; i++ {
				err = job()
			}
			return err
		})
	}
	err = group.Wait()
	answer.Seconds = time.Since(start).Seconds() / float64(writers*r.Times)
	return answer, err
}
