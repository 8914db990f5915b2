package gclab

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"quartz/internal/gclab/growth"
	"quartz/internal/gclab/probe"
	"quartz/internal/gclab/report"
	"quartz/internal/gclab/scale"
	"quartz/internal/gclab/show"
	"quartz/internal/gclab/simulate"
	"quartz/internal/gclab/trace"
	"quartz/internal/testenv"
)

const markup = `</title></code><script>document.write(1)</script><img/src=x>&amp;é`

func TestPagesInChromium(t *testing.T) {
	chromium, dir := testenv.Tool(t, "chromium"), t.TempDir()
	run, _ := observe(t, &probe.Probe{}, list)
	run.Header.Command, run.Pauses[len(run.Pauses)-1].Cause = []string{markup}, markup
	var results []*simulate.Result
	for _, policy := range growth.Policies() {
		result, err := simulate.Run(simulate.DefaultModel().Workload(), policy, growth.Defaults(), simulate.Scanner{PerByte: 1})
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, result)
	}
	sizes := []scale.Size{{N: 1000}, {N: 2000}, {N: 4000}, {N: 8000, Failure: markup}}
	for i, size := range sizes[:3] {
		sizes[i].Runs = []scale.Run{{TotalNS: size.N * size.N, CollectorNS: size.N * 50, MemoryBytes: size.N << 10}}
	}
	pages := []struct {
		page   *show.Page
		charts int
	}{
		{report.Page(markup, run), 6},
		{report.Page(markup, &trace.Trace{}), 0},
		{simulate.Page(markup, results), 4},
		{scale.Analyse([]string{markup}, sizes, true).Page(), 2},
	}
	frames := "<!doctype html><script>" + testenv.ReadFile(t, "testdata/inspect.js") + "</script>"
	for i, p := range pages {
		testenv.WriteFile(t, filepath.Join(dir, fmt.Sprint(i, ".html")), string(p.page.HTML()))
		frames += fmt.Sprintf(`<iframe src="%d.html" width="1200"></iframe><iframe src="%[1]d.html" width="380"></iframe>`, i)
	}
	index := filepath.Join(dir, "index.html")
	testenv.WriteFile(t, index, frames)

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
		"--allow-file-access-from-files", "--user-data-dir="+filepath.Join(dir, "profile"), "--dump-dom", index).Output()
	if err != nil {
		t.Fatal(err)
	}
	var found []struct {
		Subject         string
		Drawn, Foreign  int
		Clipped         []string
		ScrollsSideways bool
	}
	_, body, _ := strings.Cut(string(dom), "<body>")
	if err := json.NewDecoder(strings.NewReader(html.UnescapeString(body))).Decode(&found); err != nil || len(found) != 2*len(pages) {
		t.Fatalf("%v\n%s", err, dom)
	}
	for i, got := range found {
		want := pages[i/2]
		if got.Subject != want.page.Subject || got.Drawn != want.charts || got.Foreign > 0 || len(got.Clipped) > 0 || got.ScrollsSideways {
			t.Errorf("frame %d, %s: %+v", i, want.page.Title, got)
		}
	}
}
