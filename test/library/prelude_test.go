package library_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"quartz/internal/qztest"
	"quartz/internal/testenv"
)

// A script is a list of requests for testdata/prelude.qz, with the answers that Go gives.
type script struct {
	*rand.Rand
	requests, answers []string
}

func (s *script) expect(answer any, operation string, args ...any) {
	request := []string{operation}
	for _, arg := range args {
		request = append(request, fmt.Sprint(arg))
	}
	s.requests = append(s.requests, strings.Join(request, "\t"))
	s.answers = append(s.answers, fmt.Sprint(answer))
}

// pick joins count random pieces.
func (s *script) pick(count int, pieces ...string) string {
	var text strings.Builder
	for range count {
		text.WriteString(pieces[s.IntN(len(pieces))])
	}
	return text.String()
}

func (s *script) every(step int) *script {
	sample := &script{}
	for i := 0; i < len(s.requests); i += step {
		sample.requests, sample.answers = append(sample.requests, s.requests[i]), append(sample.answers, s.answers[i])
	}
	return sample
}

func (s *script) check(t *testing.T, mode qztest.Mode) {
	stdout := mode.Stdout(t, testenv.ReadFile(t, "testdata/prelude.qz"), strings.Join(s.requests, "\n"))
	answers := strings.Split(strings.TrimSuffix(stdout, "\n"), "\n")
	if len(answers) != len(s.answers) {
		t.Fatalf("%d answers to %d requests", len(answers), len(s.answers))
	}
	failures := 0
	for i, want := range s.answers {
		if answers[i] != want && failures < 10 {
			failures++
			t.Errorf("%.200q gave %.200q, want %.200q", s.requests[i], answers[i], want)
		}
	}
}

func TestPreludeAgreesWithGo(t *testing.T) {
	t.Parallel()
	s := &script{Rand: rand.New(rand.NewPCG(1, 2))}
	s.printIntegers()
	s.parseIntegers()
	s.printFloats()
	s.parseFloats()
	s.searchStrings()
	s.searchRepetitiveStrings()
	s.takeStringsApart()
	s.sort()
	sample := s.every(150) // the map's requests depend on one another, so they cannot be sampled
	s.useMap()
	qztest.EachMode(t, func(t *testing.T, mode qztest.Mode) {
		if mode == qztest.GCStress {
			sample.check(t, mode)
		} else {
			s.check(t, mode)
		}
	})
}
