package gotest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// flags are the arguments of go test, sorted by who takes them.
type flags struct {
	build, test []string
	// values holds the last value of each flag that go test knows.
	values    map[string]string
	timeout   time.Duration
	run, skip filter
}

type flagKind int

const (
	custom flagKind = iota // defined by the tests themselves
	buildSwitch
	buildValue
	testSwitch
	testValue
	ownSwitch // frontload acts on these itself, or they would change nothing
	ownValue
	refused
)

var flagNames = [...]string{
	buildSwitch: "a asan buildvcs linkshared modcacherw msan race trimpath",
	buildValue:  "asmflags buildmode compiler gccgoflags gcflags installsuffix ldflags mod modfile p pgo pkgdir tags toolexec vet",
	testSwitch:  "artifacts fullpath short",
	testValue:   "count cpu outputdir parallel skip",
	ownSwitch:   "cover failfast v",
	ownValue:    "covermode coverpkg run shuffle timeout",
	refused:     "C bench blockprofile c coverprofile cpuprofile exec fuzz json list memprofile mutexprofile n o overlay trace",
}

func kindOf(name string) flagKind {
	return flagKind(max(0, slices.IndexFunc(flagNames[:], func(names string) bool {
		return slices.Contains(strings.Fields(names), name)
	})))
}

// parseFlags reads args as go test would, after the test flags in GOFLAGS.
func parseFlags(goflags string, args []string, timeout time.Duration) (f flags, err error) {
	f = flags{values: map[string]string{}, timeout: timeout}
	inherited := slices.DeleteFunc(strings.Fields(goflags), func(arg string) bool {
		name, _, _ := cutFlag(arg)
		return kindOf(name) < testSwitch || kindOf(name) == refused // the go command reads the others itself
	})
	for args = append(inherited, args...); len(args) > 0; args = args[1:] {
		name, value, valued := cutFlag(args[0])
		kind := kindOf(name)
		if name == "args" {
			f.test = append(f.test, args[1:]...)
			break
		}
		if kind == buildValue || kind == testValue || kind == ownValue {
			if !valued && len(args) == 1 {
				return f, fmt.Errorf("go test's -%s needs a value", name)
			} else if !valued {
				args, value = args[1:], args[1]
			}
		} else if !valued {
			value = "true"
		}
		switch f.values[name] = value; kind {
		case refused:
			return f, fmt.Errorf("go test's -%s cannot be used under frontload", name)
		case custom:
			f.test = append(f.test, args[0])
		case buildSwitch, buildValue:
			f.build = append(f.build, "-"+name+"="+value)
		case testSwitch, testValue:
			f.test = append(f.test, "-test."+name+"="+value)
		}
	}
	if f.values["count"] == "0" {
		return f, errors.New("go test's -count=0 would run nothing")
	}
	// go test leaves out debug data, which halves the time of a link, but not with -c.
	if value := f.values["ldflags"]; !strings.Contains(goflags, "-ldflags") && (value == "" || value[0] == '-') {
		f.build = append(f.build, "-ldflags=-s -w "+value)
	}
	if value, ok := f.values["timeout"]; ok {
		if f.timeout, err = time.ParseDuration(value); err != nil {
			return f, fmt.Errorf("go test's -timeout: %w", err)
		}
	}
	if f.run, err = parseFilter(f.values["run"]); err == nil {
		f.skip, err = parseFilter(f.values["skip"])
	}
	return f, err
}

// cutFlag returns no name for an argument that is not a flag.
func cutFlag(arg string) (name, value string, valued bool) {
	if !strings.HasPrefix(arg, "-") {
		return "", "", false
	}
	return strings.Cut(strings.TrimPrefix(strings.TrimLeft(arg, "-"), "test."), "=")
}

// A filter is a value of -run or -skip: its alternatives, each cut at its first slash.
type filter []struct {
	top *regexp.Regexp
	// subtests is the rest, from the slash on.
	subtests string
}

func parseFilter(pattern string) (f filter, err error) {
	for pattern != "" {
		end := unbracketed(pattern, '|')
		slash := unbracketed(pattern[:end], '/')
		f = append(f, make(filter, 1)...)
		f[len(f)-1].subtests = pattern[slash:end]
		if f[len(f)-1].top, err = regexp.Compile(pattern[:slash]); err != nil {
			return nil, fmt.Errorf("go test's -run or -skip: %w", err)
		}
		if pattern = pattern[end:]; pattern == "|" {
			pattern = "|^" // an empty alternative matches everything
		}
		pattern = strings.TrimPrefix(pattern, "|")
	}
	return f, nil
}

// unbracketed returns the index of the first c outside brackets, or the length of pattern.
func unbracketed(pattern string, c byte) int {
	depth, class := 0, false
	for i := 0; i < len(pattern); i++ {
		switch b := pattern[i]; {
		case b == '\\':
			i++
		case b == '[' || b == ']':
			class = b == '['
		case class:
		case b == '(':
			depth++
		case b == ')':
			depth--
		case b == c && depth == 0:
			return i
		}
	}
	return len(pattern)
}

// only returns the value of -test.run that runs one test, as much of it as was asked for.
// It is empty if the flags leave the test out.
func (f *flags) only(name string) string {
	for _, skip := range f.skip {
		if skip.subtests == "" && skip.top.MatchString(name) {
			return ""
		}
	}
	if f.run == nil {
		return "^" + name + "$"
	}
	var patterns []string
	for _, run := range f.run {
		if run.top.MatchString(name) {
			patterns = append(patterns, "^"+name+"$"+run.subtests)
		}
	}
	return strings.Join(patterns, "|")
}
