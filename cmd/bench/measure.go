//go:build linux

package main

import (
	"bytes"
	"cmp"
	"errors"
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
	// exit is the status that the run must end with.
	exit int
	// interrupt, if set, is when Ctrl-C is pressed. The run is then timed from that moment.
	interrupt time.Duration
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
	if err := command.Start(); err != nil {
		return cost{}, err
	}
	if j.interrupt > 0 {
		began = began.Add(j.interrupt)
		defer time.AfterFunc(j.interrupt, func() { _ = command.Process.Signal(os.Interrupt) }).Stop() // it fails only if the run is over
	}
	if err := command.Wait(); command.ProcessState.ExitCode() != j.exit {
		return cost{}, errors.Join(fmt.Errorf("%q did not exit with %d: %s", j.args, j.exit, &complaints), err)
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

// compare alternates two jobs, so that background load affects both alike, and prints their medians.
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
