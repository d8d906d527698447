//go:build linux

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// job is one run of a program in the scratch folder, with none of the user's settings.
type job struct {
	args []string
	env  []string
	// fresh is removed before each run.
	fresh string
	out   io.Writer
}

type cost struct {
	time   time.Duration
	peakMB int64
}

func (b *bench) measure(j job) (cost, error) {
	if j.fresh != "" {
		if err := os.RemoveAll(filepath.Join(b.dir, j.fresh)); err != nil {
			return cost{}, err
		}
	}
	var complaints bytes.Buffer
	command := exec.Command(j.args[0], j.args[1:]...)
	command.Dir, command.Env = b.dir, append([]string{"HOME=" + b.dir}, j.env...)
	command.Stdout, command.Stderr = j.out, &complaints
	began := time.Now()
	if err := command.Run(); err != nil {
		return cost{}, fmt.Errorf("%q: %w: %s", j.args, err, &complaints)
	}
	return cost{time.Since(began), command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss / 1024}, nil
}

func (b *bench) do(jobs ...job) error {
	for _, j := range jobs {
		if _, err := b.measure(j); err != nil {
			return err
		}
	}
	return nil
}

// compare runs two jobs by turns, so that a busy moment falls on both, and prints their medians.
func (b *bench) compare(title string, runs int, subject, baseline job) error {
	var costs [2][]cost
	for range runs {
		for i, j := range []job{subject, baseline} {
			c, err := b.measure(j)
			if err != nil {
				return err
			}
			costs[i] = append(costs[i], c)
		}
	}
	s, base := median(costs[0]), median(costs[1])
	fmt.Printf("%-58s %5.2fx   %8.3fs / %7.3fs   %5d MB / %4d MB\n",
		title, s.time.Seconds()/base.time.Seconds(), s.time.Seconds(), base.time.Seconds(), s.peakMB, base.peakMB)
	return nil
}

func median(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.time, b.time) })
	return costs[len(costs)/2]
}
