package gocover

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
)

// Most tests take less than the hundredth of a second to which go test rounds their times. Noting when
// their lines of output arrive is no remedy on a busy machine, where several arrive at once. So the
// binaries that are measured are built with one string of the testing package replaced.
var (
	roundedTime = []byte(`"%.2fs", d.Seconds()`)
	preciseTime = []byte(`"%.6fs", d.Seconds()`)
)

// writeClockOverlay returns the build flag that makes tests print microseconds, or nothing if that cannot be had.
func (m *module) writeClockOverlay(env goEnv) string {
	// The go command takes one overlay only, and none for a toolchain that it has downloaded.
	inModuleCache, err := filepath.Rel(env.GOMODCACHE, env.GOROOT)
	if m.tool.Flag("overlay") != "" || err == nil && filepath.IsLocal(inModuleCache) {
		return ""
	}
	original := filepath.Join(env.GOROOT, "src", "testing", "testing.go")
	source, err := os.ReadFile(original)
	if err != nil || !bytes.Contains(source, roundedTime) {
		return ""
	}
	replacement, overlay := filepath.Join(m.Scratch, "testing.go"), filepath.Join(m.Scratch, "overlay.json")
	text, _ := json.Marshal(map[string]any{"Replace": map[string]string{original: replacement}}) // strings always marshal
	if os.WriteFile(replacement, bytes.Replace(source, roundedTime, preciseTime, 1), 0o600) != nil ||
		os.WriteFile(overlay, text, 0o600) != nil {
		return ""
	}
	return "-overlay=" + overlay
}
