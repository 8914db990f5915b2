package simulate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"quartz/internal/gclab/fit"
	"quartz/internal/gclab/growth"
	"quartz/internal/gclab/show"
)

const explanation = "Exponent is b in the least-squares fit of a·n^b to total cost, which the largest n decide. " +
	"The log-log slope weighs every sample alike."

// Text presents results for a terminal. A single policy's gaps are listed too.
func Text(results []*Result) string {
	text := table(results).String() + "\n" + strings.Replace(explanation, ". ", ".\n", 1) + "\n"
	if len(results) == 1 && len(results[0].Gaps) > 0 {
		text += "\nAllocations between collections: " + describeGaps(results[0].Gaps) + "\n"
	}
	return text
}

func table(results []*Result) *show.Table {
	t := &show.Table{Words: []int{0}}
	t.Add("policy", "collections", "heap", "collector cost", "share", "exponent", "log-log slope")
	for _, r := range results {
		exponent, slope := "-", "-"
		if r.Exponent != nil {
			exponent, slope = fmt.Sprintf("%.3f", *r.Exponent), fmt.Sprintf("%.2f", *r.LogLogSlope)
		}
		t.Add(string(r.Policy), show.Count(r.Collections), show.Count(r.Heap), show.Count(r.GCCost),
			show.Percent(show.Share(r.GCCost, r.GCCost+r.ProgramCost)), exponent, slope)
	}
	return t
}

// describeGaps writes each run of equal gaps once, and leaves out the middle of a long list.
func describeGaps(gaps []int64) string {
	const longest = 24
	var runs []string
	for len(gaps) > 0 {
		count := 1
		for count < len(gaps) && gaps[count] == gaps[0] {
			count++
		}
		run := fmt.Sprint(gaps[0])
		if count > 1 {
			run += fmt.Sprintf(" (%d times)", count)
		}
		runs, gaps = append(runs, run), gaps[count:]
	}
	if len(runs) > longest {
		runs = slices.Replace(runs, longest/2, len(runs)-longest/2, "...")
	}
	return strings.Join(runs, ", ")
}

// Page presents the results of simulating the subject.
func Page(subject string, results []*Result) *show.Page {
	curves := func(y show.Axis, points func(*Result) []fit.Point) show.Chart {
		chart := show.Chart{X: show.Axis{Title: "n, the allocations so far"}, Y: y}
		for _, r := range results {
			chart.Series = append(chart.Series, show.Series{Name: string(r.Policy), Colour: slices.Index(growth.Policies(), r.Policy), Points: points(r)})
		}
		return chart
	}
	sampled := func(y show.Axis, value func(sample) float64) show.Chart {
		return curves(y, func(r *Result) (points []fit.Point) {
			for _, at := range r.samples {
				points = append(points, fit.Point{X: at.n, Y: value(at)})
			}
			return points
		})
	}
	total := sampled(show.Axis{Title: "total cost", Log: true}, func(at sample) float64 { return at.gcCost + at.programCost })
	return &show.Page{
		Title: "Growth policies", Subject: subject, Findings: findings(results),
		Panels: []show.Panel{
			{Title: "Results", Caption: explanation, Content: table(results), Wide: true},
			{Title: "Total cost", Caption: "Program and collector together, on a logarithmic scale.", Content: total},
			{Title: "The collector's share", Caption: "Its part of the cost so far.",
				Content: sampled(show.Axis{Title: "share", Unit: show.InShares}, func(at sample) float64 { return show.Share(at.gcCost, at.gcCost+at.programCost) })},
			{Title: "Heap", Caption: "The memory that each policy takes.",
				Content: sampled(show.Axis{Title: "heap", Unit: show.InBytes}, func(at sample) float64 { return at.heap })},
			{Title: "Gaps", Caption: "The allocations between one collection and the next.", Content: curves(show.Axis{Title: "gap", Log: true}, gapPoints)},
		},
	}
}

func gapPoints(r *Result) (points []fit.Point) {
	n := 0.0
	for _, gap := range r.Gaps {
		n += float64(gap)
		points = append(points, fit.Point{X: n, Y: float64(gap)})
	}
	return points
}

// findings compares the policies that are not bounds.
func findings(results []*Result) []string {
	results = slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return r.Policy == growth.Never || r.Policy == growth.Always })
	slices.SortStableFunc(results, func(a, b *Result) int { return cmp.Compare(a.GCCost, b.GCCost) })
	if len(results) < 2 || results[0].GCCost == 0 {
		return nil
	}
	best, worst := results[0], results[len(results)-1]
	ratio := show.Short(worst.GCCost / best.GCCost)
	if worst.GCCost > 100*best.GCCost {
		ratio = show.Count(worst.GCCost / best.GCCost)
	}
	return []string{fmt.Sprintf("Of the policies with a step, %s costs the collector least, with a heap of %s; %s costs it %s times as much, with %s.",
		best.Policy, show.Bytes(best.Heap), worst.Policy, ratio, show.Bytes(worst.Heap))}
}
