package gotest

import (
	"context"
	_ "embed" // for the driver
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"frontload/engine/project/runner"
)

//go:embed driver.go.txt
var driver string

// driverFile sorts last, so that the package's own init functions run as they always do.
const driverFile = "zz_frontload_driver_test.go"

// A builder builds each package's test binary once.
type builder struct {
	*Runner
	extra    []string
	mutex    sync.Mutex
	binaries map[*pkg]*binary
}

// A binary is a package's tests, built. Its fields are set once ready is closed.
type binary struct {
	*pkg
	ready chan struct{}
	// path is empty for a package without test files.
	path string
	// driven says that the driver is in it.
	driven bool
	err    error
}

func (r *Runner) newBuilder(flags ...string) *builder {
	return &builder{Runner: r, extra: flags, binaries: map[*pkg]*binary{}}
}

// Prepare implements runner.Runner.
func (r *Runner) Prepare(ctx context.Context, units []*runner.Unit) { r.plain.start(ctx, units) }

// start builds, in the background, those of the units that nobody has asked for yet.
// Each call of the go command costs time, so batches grow: the first test starts soon,
// and a large project still takes few calls.
func (b *builder) start(ctx context.Context, units []*runner.Unit) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	var queue []*binary
	for _, u := range units {
		if p := b.packages[u]; b.binaries[p] == nil {
			b.binaries[p] = &binary{pkg: p, ready: make(chan struct{})}
			queue = append(queue, b.binaries[p])
		}
	}
	b.building.Go(func() {
		for size := runtime.GOMAXPROCS(0); len(queue) > 0; size = min(4*size, 128) {
			var batch []*binary
			batch, queue = takeBatch(queue, size)
			b.build(ctx, batch)
		}
	})
}

// get returns a unit's binary once it is built.
func (b *builder) get(ctx context.Context, u *runner.Unit) *binary {
	b.start(ctx, []*runner.Unit{u})
	b.mutex.Lock()
	bin := b.binaries[b.packages[u]]
	b.mutex.Unlock()
	<-bin.ready
	return bin
}

var majorVersion = regexp.MustCompile(`/v([2-9]|[1-9][0-9]+)$`)

// fileName returns the name that go test -c gives the binary.
func (p *pkg) fileName() string {
	name := path.Base(majorVersion.ReplaceAllString(p.ImportPath, "")) + ".test"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return name
}

// takeBatch takes packages whose binaries can share a folder, until size of them need linking.
func takeBatch(queue []*binary, size int) (batch, rest []*binary) {
	taken := map[string]bool{}
	for _, bin := range queue {
		name, links := strings.ToLower(bin.fileName()), min(1, len(bin.testFiles()))
		if taken[name] || size < links || size == 0 && len(rest) > 0 {
			rest = append(rest, bin)
			continue
		}
		taken[name], batch, size = true, append(batch, bin), size-links
	}
	return batch, rest
}

// build builds a batch in one call. If that fails, the packages that may be at fault are
// built alone, which gives each its own error.
func (b *builder) build(ctx context.Context, batch []*binary) {
	output, err := b.compile(ctx, batch, true)
	var suspects []*binary
	for _, bin := range batch {
		if err != nil && (bin.path == "" || strings.Contains(output, bin.ImportPath)) {
			suspects = append(suspects, bin)
		} else {
			close(bin.ready)
		}
	}
	for _, bin := range suspects {
		// Without the driver first: if the package is at fault, its errors are go test's own.
		if output, err := b.compile(ctx, []*binary{bin}, false); err != nil {
			bin.err = runner.Explain(output, err)
		} else if bin.path != "" {
			plain := bin.path
			if _, err := b.compile(ctx, []*binary{bin}, true); err != nil {
				bin.path, bin.driven = plain, false
			}
		}
		close(bin.ready)
	}
}

// compile calls go test -c, and sets the path of each binary that it made.
func (b *builder) compile(ctx context.Context, batch []*binary, driven bool) (output string, err error) {
	dir, err := os.MkdirTemp(b.Scratch, "build")
	if err != nil {
		return "", err
	}
	args := slices.Concat([]string{"test", "-c", "-o", dir + string(filepath.Separator)}, b.flags.build, b.extra)
	if driven {
		overlay, err := writeOverlay(dir, batch)
		if err != nil {
			return "", err
		}
		args = append(args, "-overlay", overlay)
	}
	for _, bin := range batch {
		args = append(args, bin.ImportPath)
	}
	cmd := exec.Command("go", args...)
	cmd.Dir = b.Dir
	cmd.Env = append(cmd.Environ(), "GOTMPDIR="+dir) // an interrupted build leaves nothing behind
	output, err = runner.Execute(ctx, cmd, 0)
	for _, bin := range batch {
		bin.path, bin.driven = filepath.Join(dir, bin.fileName()), driven
		if _, missing := os.Stat(bin.path); missing != nil {
			bin.path = ""
			if err == nil && len(bin.testFiles()) > 0 {
				err = missing
			}
		}
	}
	return output, err
}

// writeOverlay writes the file that makes the go command see a driver in each package.
func writeOverlay(dir string, batch []*binary) (name string, err error) {
	replace := map[string]string{}
	for _, bin := range batch {
		if len(bin.testFiles()) > 0 {
			source := filepath.Join(dir, bin.fileName()+".go")
			replace[filepath.Join(bin.Dir, driverFile)] = source
			err = errors.Join(err, os.WriteFile(source, []byte(strings.Replace(driver, "PACKAGE", bin.Name, 1)), 0o600))
		}
	}
	name = filepath.Join(dir, "overlay.json")
	text, _ := json.Marshal(map[string]any{"Replace": replace}) // strings always marshal
	return name, errors.Join(err, os.WriteFile(name, text, 0o600))
}
