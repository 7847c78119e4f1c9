package main

import (
	"io"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/kindred/kindred/jobs/reduce/local"
)

// progressBar draws from a goroutine of its own, so that workers only add to a
// counter, and a quick read shows nothing at all.
type progressBar struct {
	rows          atomic.Int64
	stop, stopped chan struct{}
}

func progressBars(w io.Writer) func(task string, total int64) local.Progress {
	return func(task string, total int64) local.Progress {
		progress := &progressBar{stop: make(chan struct{}), stopped: make(chan struct{})}
		go progress.draw(w, task, total)
		return progress
	}
}

func (p *progressBar) Add(rows int) { p.rows.Add(int64(rows)) }

func (p *progressBar) Done() {
	close(p.stop)
	<-p.stopped
}

// draw ignores errors: a bar that cannot be drawn is no reason to stop.
func (p *progressBar) draw(w io.Writer, task string, total int64) {
	defer close(p.stopped)
	if total == 0 {
		total = -1
	}
	bar := progressbar.NewOptions64(total, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(task),
		progressbar.OptionShowCount(), progressbar.OptionFullWidth(), progressbar.OptionSetSpinnerChangeInterval(0))
	for ticks, drawn := time.Tick(300*time.Millisecond), false; ; drawn = true {
		select {
		case <-p.stop:
			if drawn {
				_ = bar.Clear()
			}
			return
		case <-ticks:
			rows := p.rows.Load()
			if total > 0 && rows >= bar.GetMax64() {
				// The total is only an estimate.
				bar.ChangeMax64(rows + rows/10 + 1)
			}
			_ = bar.Set64(rows)
		}
	}
}
