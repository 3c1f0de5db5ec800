package main

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// skipStatus is how a peer says that it cannot run on this processor.
const skipStatus = 77

// sample is what one run of a program gave, or the best of several.
type sample struct {
	answer    string
	wall, cpu time.Duration
	peak      memory
	speeds    []float64 // GB/s for each case, from programs that time themselves
}

type memory struct {
	bytes  int64 // 0 if unknown
	atMost bool  // bytes is only an upper bound
}

type contender struct {
	name string
	run  func() (sample, error)
}

// race alternates between the contenders, so that other load on the machine slows them all alike,
// and returns each one's best. Every run must give the same answer.
func race(rounds int, contenders ...contender) ([]sample, error) {
	best := make([]sample, len(contenders))
	for round := range rounds {
		for i, c := range contenders {
			s, err := c.run()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			if round == 0 {
				best[i] = s
			}
			if s.answer != best[0].answer {
				return nil, fmt.Errorf("the answers disagree:\n%s: %q\n%s: %q", contenders[0].name, best[0].answer, c.name,
					s.answer)
			}
			best[i].improve(s)
		}
	}
	return best, nil
}

// improve keeps the better times and speeds, but the greater memory, since that is reported as a peak.
func (s *sample) improve(other sample) {
	if other.wall < s.wall {
		s.wall, s.cpu = other.wall, other.cpu
	}
	if other.peak.bytes > s.peak.bytes {
		s.peak = other.peak
	}
	for i, speed := range other.speeds {
		s.speeds[i] = max(s.speeds[i], speed)
	}
}

func execute(stdout io.Writer, command []string) (sample, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	state := cmd.ProcessState
	if state.ExitCode() == skipStatus {
		return sample{}, missing(strings.TrimSpace(stderr.String()))
	}
	if err != nil {
		return sample{}, fmt.Errorf("%w\n%s", err, &stderr)
	}
	return sample{wall: wall, cpu: state.UserTime() + state.SystemTime(), peak: peakMemory(state)}, nil
}

// printing is a command whose output is its answer.
func printing(name string, command ...string) contender {
	return contender{name, func() (sample, error) {
		var out bytes.Buffer
		s, err := execute(&out, command)
		s.answer = strings.TrimSpace(out.String())
		return s, err
	}}
}

// writing is a command with a large output, which goes to the file at path.
func writing(name, path string, command ...string) contender {
	return contender{name, func() (s sample, err error) {
		out, err := os.Create(path)
		if err != nil {
			return s, err
		}
		defer func() { err = errors.Join(err, out.Close(), os.Remove(path)) }()
		if s, err = execute(out, command); err != nil {
			return s, err
		}
		if _, err := out.Seek(0, io.SeekStart); err != nil {
			return s, err
		}
		sum := crc32.NewIEEE()
		size, err := io.Copy(sum, out)
		s.answer = fmt.Sprintf("%d bytes, CRC %08x", size, sum.Sum32())
		return s, err
	}}
}

// selfTimed is a command that prints a speed and an answer for each of its cases.
func selfTimed(name string, cases int, command ...string) contender {
	return contender{name, func() (sample, error) {
		s, err := printing(name, command...).run()
		if err != nil {
			return s, err
		}
		s.speeds, s.answer, err = readSpeeds(s.answer, cases)
		return s, err
	}}
}

func readSpeeds(output string, cases int) (speeds []float64, answers string, err error) {
	words := strings.Fields(output)
	if len(words) != 2*cases {
		return nil, "", fmt.Errorf("expected %d lines of a speed and an answer, got %q", cases, output)
	}
	for i := 0; i < len(words); i += 2 {
		speed, err := strconv.ParseFloat(words[i], 64)
		if err != nil {
			return nil, "", err
		}
		speeds = append(speeds, speed)
		answers += words[i+1] + " "
	}
	return speeds, answers, nil
}
