// Package timing is the command line that the Go peers share: `PROGRAM RUNS CASE SIZE`.
// GOMAXPROCS sets the threads.
package timing

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"time"
)

// The same warm-up as Tacit's own cases get.
const warmUp = 50 * time.Millisecond

// Samples holds each figure's value in each run.
type Samples map[string][]float64

// Main runs the case that the arguments name, and prints its samples as JSON.
func Main(cases map[string]func(runs, size int) Samples) {
	if len(os.Args) != 4 || cases[os.Args[2]] == nil {
		fmt.Fprintln(os.Stderr, "usage: PROGRAM RUNS CASE SIZE; start it through peers/run")
		os.Exit(2)
	}
	runs, size := Must(strconv.Atoi(os.Args[1])), Must(strconv.Atoi(os.Args[3]))
	Check(json.NewEncoder(os.Stdout).Encode(cases[os.Args[2]](runs, size)))
}

// Sample warms up, and then collects `runs` runs.
func Sample(runs int, once func(Samples)) Samples {
	for start := time.Now(); time.Since(start) < warmUp; {
		once(Samples{})
	}
	found := Samples{}
	for range runs {
		once(found)
	}
	return found
}

// Time adds the milliseconds of `work` to a figure.
func (found Samples) Time(figure string, work func()) {
	start := time.Now()
	work()
	found[figure] = append(found[figure], time.Since(start).Seconds()*1e3)
}

// Check ends the program on an error.
func Check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

// Must is Check for a call that also has a result.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}
