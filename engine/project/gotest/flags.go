package gotest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// flags are the arguments of go test, sorted by who takes them.
type flags struct {
	// build goes to go test -c, and test to the binary that it makes.
	build, test []string
	// known, packages and unknown are the arguments as they were given: the flags that go test knows,
	// any packages among them, and the rest, which starts at a flag of the tests' own or at -args.
	known, packages, unknown []string
	// values holds the last value of each flag that go test knows.
	values    map[string]string
	run, skip filter
}

type flagKind int

const (
	custom flagKind = iota // defined by the tests themselves
	buildSwitch
	buildValue
	testSwitch
	testValue
	// The rest are not passed on: they write reports, or frontload acts on them itself.
	ownSwitch
	ownValue
)

var flagNames = [...]string{
	buildSwitch: "a asan buildvcs linkshared modcacherw msan race trimpath",
	buildValue: "asmflags buildmode compiler gccgoflags gcflags installsuffix ldflags mod modfile overlay p pgo " +
		"pkgdir tags toolexec",
	testSwitch: "fullpath short",
	testValue:  "cpu parallel",
	ownSwitch:  "artifacts benchmem c cover failfast json n v work x",
	ownValue: "C bench benchtime blockprofile blockprofilerate count covermode coverpkg coverprofile cpuprofile exec " +
		"fuzz fuzzminimizetime fuzztime list memprofile memprofilerate mutexprofile mutexprofilefraction o " +
		"outputdir run shuffle skip timeout trace vet",
}

func kindOf(name string) flagKind {
	for kind, names := range flagNames {
		if slices.Contains(strings.Fields(names), name) {
			return flagKind(kind)
		}
	}
	return custom
}

// cutFlag takes a flag apart. It returns no name for an argument that is not a flag.
func cutFlag(arg string) (name, value string, hasValue bool) {
	if !strings.HasPrefix(arg, "-") {
		return "", "", false
	}
	return strings.Cut(strings.TrimPrefix(strings.TrimLeft(arg, "-"), "test."), "=")
}

// splitAtArgs cuts flags before -args, after which everything goes to the test binary.
func splitAtArgs(args []string) (own, binary []string) {
	at := slices.IndexFunc(args, func(arg string) bool { return arg == "-args" || arg == "--args" })
	if at < 0 {
		return args, nil
	}
	return args[:at], args[at+1:]
}

// JoinFlags returns two lists of go test's flags as one, in which no flag lands after the other list's -args.
func JoinFlags(first, second []string) []string {
	firstOwn, firstBinary := splitAtArgs(first)
	secondOwn, secondBinary := splitAtArgs(second)
	if len(firstBinary)+len(secondBinary) == 0 {
		return slices.Concat(firstOwn, secondOwn)
	}
	return slices.Concat(firstOwn, secondOwn, []string{"-args"}, firstBinary, secondBinary)
}

// parseFlags reads args as go test would, after those in GOFLAGS.
func parseFlags(goflags string, args []string) (flags, error) {
	f := flags{values: map[string]string{}}
	for _, arg := range strings.Fields(goflags) {
		name, value, hasValue := cutFlag(strings.Trim(arg, `"'`))
		if !hasValue {
			value = "true"
		}
		f.set(name, value)
	}
	f.build = nil // the go command reads those in GOFLAGS itself

	args, binaryArgs := splitAtArgs(args)
	sawCustom := false
	for i := 0; i < len(args); i++ {
		name, value, hasValue := cutFlag(args[i])
		kind, start := kindOf(name), i
		switch {
		case name == "" && !sawCustom:
			f.packages = append(f.packages, args[i])
			continue
		case kind == custom:
			sawCustom = true
			f.test, f.unknown = append(f.test, args[i]), append(f.unknown, args[i])
			continue
		case hasValue:
		case kind == buildSwitch || kind == testSwitch || kind == ownSwitch:
			value = "true"
		case i+1 == len(args):
			return f, fmt.Errorf("go test's -%s needs a value", name)
		default:
			i++
			value = args[i]
		}
		f.set(name, value)
		f.known = append(f.known, args[start:i+1]...)
	}
	if len(binaryArgs) > 0 {
		f.unknown = append(append(f.unknown, "-args"), binaryArgs...)
	}
	f.test = append(f.test, binaryArgs...)
	f.noteFilters(binaryArgs)

	var err error
	f.run, err = parseFilter(f.values["run"])
	if err == nil {
		f.skip, err = parseFilter(f.values["skip"])
	}
	return f, err
}

func (f *flags) set(name, value string) {
	f.values[name] = value
	switch kindOf(name) {
	case buildSwitch, buildValue:
		f.build = append(f.build, "-"+name+"="+value)
	case testSwitch, testValue:
		f.test = append(f.test, "-test."+name+"="+value)
	}
}

// noteFilters notes a -test.run or -test.skip after -args, which would override the choice of a batch.
func (f *flags) noteFilters(binaryArgs []string) {
	for _, arg := range binaryArgs {
		name, _, _ := cutFlag(arg)
		if strings.Contains(arg, "-test.") && kindOf(name) == ownValue {
			f.values["args"] = arg
		}
	}
}

// on reports whether a switch is set.
func (f *flags) on(name string) bool {
	on, _ := strconv.ParseBool(f.values[name])
	return on
}

// fullPassOnly names a flag under which go test does something other than run the tests of this folder.
func (f *flags) fullPassOnly() string {
	for _, name := range []string{"C", "list", "fuzz"} {
		if f.values[name] != "" {
			return "-" + name
		}
	}
	for _, name := range []string{"c", "n"} {
		if f.on(name) {
			return "-" + name
		}
	}
	if f.values["count"] == "0" {
		return "-count=0"
	}
	return f.values["args"]
}

// coverage returns the flags with which go test would build for coverage, if it would.
func (f *flags) coverage() (build []string) {
	for _, name := range []string{"covermode", "coverpkg"} {
		if f.values[name] != "" {
			build = append(build, "-"+name+"="+f.values[name])
		}
	}
	if f.on("cover") || f.values["coverprofile"] != "" {
		build = append(build, "-cover")
	}
	return build
}
