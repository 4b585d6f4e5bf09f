package gotest

import (
	"context"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"frontload/engine/project/runner"
)

// A Binary is a package's tests, built.
type Binary struct {
	*Package
	// Path is empty for a package that has no test files, or that did not build.
	Path string
	// Err holds the compiler's words if it did not build.
	Err    error
	module *Module
}

// Build builds the test binaries of some packages, with the user's build flags and any extra ones.
// Each call of the go command costs time, so it makes one for all the packages, and builds alone
// only those that may have made that fail. The binaries come in the packages' order.
func (m *Module) Build(ctx context.Context, packages []*Package, extraFlags ...string) []*Binary {
	var binaries, together, alone []*Binary
	taken := map[string]bool{}
	for _, p := range packages {
		binary := &Binary{Package: p, module: m}
		binaries = append(binaries, binary)
		name := strings.ToLower(p.binaryName())
		if taken[name] || len(packages) == 1 {
			alone = append(alone, binary)
		} else {
			together = append(together, binary)
		}
		taken[name] = true
	}
	if len(together) > 0 {
		output, err := m.compile(ctx, together, extraFlags)
		for _, binary := range together {
			if err != nil && (binary.Path == "" || strings.Contains(output, binary.ImportPath)) {
				alone = append(alone, binary)
			}
		}
	}
	for _, binary := range alone {
		if output, err := m.compile(ctx, []*Binary{binary}, extraFlags); err != nil {
			binary.Path, binary.Err = "", runner.Explain(output, err)
		}
	}
	return binaries
}

var majorVersion = regexp.MustCompile(`/v([2-9]|[1-9][0-9]+)$`)

// binaryName returns the name that go test -c gives the package's binary.
func (p *Package) binaryName() string {
	name := path.Base(majorVersion.ReplaceAllString(p.ImportPath, "")) + ".test"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return name
}

// compile calls go test -c, and sets the path of each binary that it made.
func (m *Module) compile(ctx context.Context, binaries []*Binary, extraFlags []string) (output string, err error) {
	dir, err := os.MkdirTemp(m.Scratch, "build")
	if err != nil {
		return "", err
	}
	destination := dir + string(filepath.Separator)
	if len(binaries) == 1 {
		destination += binaries[0].binaryName() // Go 1.20 takes no folder
	}
	args := m.buildArguments(destination, extraFlags)
	for _, binary := range binaries {
		args = append(args, binary.ImportPath)
	}
	cmd := exec.Command("go", args...)
	cmd.Dir = m.WorkDir()
	cmd.Env = append(cmd.Environ(), "GOTMPDIR="+dir) // an interrupted build leaves nothing behind
	output, err = runner.Execute(ctx, cmd, 0)
	for _, binary := range binaries {
		built := filepath.Join(dir, binary.binaryName())
		_, missing := os.Stat(built)
		if missing == nil {
			binary.Path = built
		} else if err == nil && len(binary.TestFiles()) > 0 {
			err = missing
		}
	}
	return output, err
}

// buildArguments returns those of go test -c, but for the packages. GOFLAGS may hold -json, which would garble errors.
func (m *Module) buildArguments(destination string, extraFlags []string) []string {
	own := []string{"test", "-c", "-json=false", "-o", destination}
	return slices.Concat(own, m.flags.build, m.linkFlags(), extraFlags)
}

// linkFlags leave out debug data, which halves the time of a link. go test does so too, but not with -c.
func (m *Module) linkFlags() []string {
	own := m.Flag("ldflags")
	if strings.Contains(m.env.GOFLAGS, "-ldflags") || own != "" && own[0] != '-' {
		return nil
	}
	return []string{"-ldflags=-s -w " + own}
}
