package runner

import (
	"bytes"
	"fmt"
	"strings"
)

const (
	// keptOutput is how many bytes of the start, and of the end, of a long output are kept.
	keptOutput = 1 << 20
	// longestLine is the length at which a line is passed on without waiting for its end.
	longestLine = 8 << 20
)

// A Clip is a buffer of bounded size. Of a long text it keeps the start and the end.
type Clip struct{ text []byte }

// Write implements io.Writer, and never fails.
func (c *Clip) Write(p []byte) (int, error) {
	c.text = append(c.text, p...)
	if len(c.text) > 3*keptOutput {
		end := c.text[len(c.text)-keptOutput:]
		c.text = append(c.text[:keptOutput], "\n[output cut]\n"...)
		c.text = append(c.text, end...)
	}
	return len(p), nil
}

// Add appends some text.
func (c *Clip) Add(text []byte) { _, _ = c.Write(text) }

func (c *Clip) String() string { return string(c.text) }

// Take returns the text, and empties the buffer.
func (c *Clip) Take() string {
	text := c.String()
	c.text = c.text[:0]
	return text
}

// Lines is a writer that calls a function with each line, including its newline.
// The function must not keep the slice.
type Lines struct {
	Each    func(line []byte)
	partial []byte
}

// Write implements io.Writer, and never fails.
func (l *Lines) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		whole := line[len(line)-1] == '\n'
		if whole && len(l.partial) == 0 {
			l.Each(line)
			continue
		}
		l.partial = append(l.partial, line...)
		if whole || len(l.partial) > longestLine {
			l.Flush()
		}
	}
	return len(p), nil
}

// Flush passes on a last line that has no newline.
func (l *Lines) Flush() {
	if len(l.partial) > 0 {
		l.Each(l.partial)
		l.partial = l.partial[:0]
	}
}

// Explain puts what a process printed before the error that it ended with.
func Explain(output string, err error) error {
	output = strings.TrimSpace(output)
	if output == "" {
		return err
	}
	return fmt.Errorf("%s\n%w", output, err)
}
