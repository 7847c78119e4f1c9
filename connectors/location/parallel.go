package location

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"
)

// filesAtOnce is well above the cores, since a small file in a bucket is mostly a wait.
const filesAtOnce = 16

// ReadEach reads count files side by side, and returns the results in order. It stops
// at the first error.
func ReadEach[T any](ctx context.Context, count int, read func(ctx context.Context, i int) (T, error)) ([]T, error) {
	results := make([]T, count)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(filesAtOnce)
	for i := 0; i < count && running.Err() == nil; i++ {
		group.Go(func() (err error) {
			results[i], err = read(running, i)
			return err
		})
	}
	return results, cmp.Or(group.Wait(), ctx.Err())
}
