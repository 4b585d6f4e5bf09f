package live

import (
	"slices"
	"time"

	"frontload/engine"
)

// checkpoints are copies of a search at some moments of its run. Any other moment is reached by
// replaying from the copy before it. The clock decides where they lie, which changes no result.
type checkpoints struct {
	list []checkpoint
	// spacing is the work from one to the next, and work is what has been done since the last.
	// The spacing doubles whenever every other copy is dropped.
	spacing, work time.Duration
}

// A checkpoint's search is never stepped, so branches may share it.
type checkpoint struct {
	moment
	search *engine.Search
	bytes  int
}

const (
	leastSpacing = 10 * time.Millisecond
	// A branch keeps at most this many copies, in at most this much memory.
	mostCheckpoints     = 512
	mostCheckpointBytes = 64 << 20
)

// before returns the last checkpoint that is not after a moment, or nil.
func (c *checkpoints) before(m moment) *checkpoint {
	for i, saved := range slices.Backward(c.list) {
		if !saved.after(m) {
			return &c.list[i]
		}
	}
	return nil
}

// offer counts the work that it took to reach a moment, and copies the search if one is due.
func (c *checkpoints) offer(search *engine.Search, now moment, work time.Duration) {
	if len(c.list) > 0 && !now.after(c.list[len(c.list)-1].moment) {
		return
	}
	c.work += work
	copier, ok := search.Algorithm.(engine.Copier)
	if !ok || c.work < max(c.spacing, leastSpacing) {
		return
	}
	c.work = 0
	size := copier.Bytes()
	if size > mostCheckpointBytes {
		return
	}
	for len(c.list) >= mostCheckpoints || c.bytes()+size > mostCheckpointBytes {
		c.thin()
	}
	c.list = append(slices.Clip(c.list), checkpoint{now, search.Copy(), size})
}

func (c *checkpoints) bytes() (total int) {
	for _, saved := range c.list {
		total += saved.bytes
	}
	return total
}

// thin drops every other checkpoint, starting with the first.
func (c *checkpoints) thin() {
	var kept []checkpoint
	for i := 1; i < len(c.list); i += 2 {
		kept = append(kept, c.list[i])
	}
	c.list, c.spacing = kept, 2*max(c.spacing, leastSpacing)
}

// cut forgets the checkpoints after a moment.
func (c *checkpoints) cut(m moment) {
	c.list = slices.DeleteFunc(slices.Clone(c.list), func(saved checkpoint) bool { return saved.after(m) })
	if len(c.list) == 0 {
		c.spacing = 0
	}
}
