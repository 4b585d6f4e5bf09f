package main

import (
	"context"
	"log"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"frontload/engine/project"
	"frontload/engine/project/runner"
)

// goCache is asked for before the user's cache folder is redirected.
var goCache = sync.OnceValue(func() string {
	return strings.TrimSpace(string(must(exec.Command("go", "env", "GOCACHE").Output())))
})

// execute runs a command in the project, in a session of its own, with the subject's own history.
func (s *subject) execute(args ...string) (output string, err error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = s.path("project")
	cmd.Env = append(cmd.Environ(), "GOCACHE="+goCache(), "XDG_CACHE_HOME="+s.path("cache"))
	return runner.Execute(context.Background(), cmd, 30*time.Minute)
}

// command runs a command that must succeed.
func (s *subject) command(args ...string) string {
	output, err := s.execute(args...)
	if err != nil {
		log.Fatalf("%s: %v\n%s", args, err, output)
	}
	return output
}

// forget puts frontload's history back to just after a passing run.
func (s *subject) forget() {
	check(os.RemoveAll(s.path("cache")))
	check(os.CopyFS(s.path("cache"), os.DirFS(s.path("passed"))))
}

// apply makes a change, and returns the function that undoes it. The first file also gets a number of
// empty lines at its top that it has never had, so that no cache holds its build or its test results.
func (s *subject) apply(c *change, unique bool) (undo func()) {
	padding := ""
	if unique {
		s.Versions++
		s.save()
		padding = strings.Repeat("\n", s.Versions)
	}
	for name, text := range c.Files {
		check(os.WriteFile(s.path("project", name), []byte(padding+text), 0o600))
	}
	s.forget()
	return func() { s.command("git", "checkout", "--", ".") }
}

// time sets a time that has not been measured yet: that of a command after a change.
func (s *subject) time(seconds *float64, c *change, args ...string) {
	if *seconds != 0 || outOfTime() {
		return
	}
	undo := s.apply(c, true)
	start := time.Now()
	output, err := s.execute(args...)
	*seconds = time.Since(start).Seconds()
	undo()
	if (err != nil) != (c.Test != "") {
		log.Fatalf("%s: after %s, %s gives the wrong verdict: %v\n%s", s.Name, c.Name, args, err, output)
	}
	log.Printf("%s: %s: %.2f s for %s", s.Name, c.Name, *seconds, strings.Join(args, " "))
	s.save()
}

func (s *subject) isGo() bool { return must(project.Detect(s.path("project"))) == project.Go }

func (s *subject) measure() {
	stock, stockFailFast := []string{"pytest"}, []string{"pytest", "-x"}
	if s.isGo() {
		stock, stockFailFast = []string{"go", "test", "./..."}, []string{"go", "test", "-failfast", "./..."}
	}
	if *again {
		for _, c := range append(s.Faults, s.Edits...) {
			c.Frontload, c.ByName = 0, 0
		}
		s.Unedited = times{}
	}
	for _, c := range s.Faults {
		s.time(&c.ByName, c, s.byName(c)...)
		s.time(&c.Frontload, c, *frontload, "run", "--fail-fast")
		s.time(&c.Stock, c, stockFailFast...)
	}
	for _, c := range s.Edits {
		s.time(&c.Frontload, c, *frontload, "run")
		s.time(&c.Stock, c, stock...)
	}
	if s.isGo() && s.Unedited.Stock == 0 && !outOfTime() {
		s.forget()
		s.Unedited = times{Frontload: s.quickest(*frontload, "run"), Stock: s.quickest(stock...)}
		s.save()
	}
}

// quickest returns the least time of a few runs of a command. The first fills the caches.
func (s *subject) quickest(args ...string) float64 {
	least := time.Hour
	for range 4 {
		start := time.Now()
		s.command(args...)
		least = min(least, time.Since(start))
	}
	return least.Seconds()
}

// byName returns the stock command that runs only the test which detects a fault.
func (s *subject) byName(c *change) []string {
	if !s.isGo() {
		return []string{"pytest", c.Test}
	}
	levels := strings.Split(strings.TrimPrefix(c.Test, c.Unit+"."), "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return []string{"go", "test", "-run", strings.Join(levels, "/"), c.Unit}
}
