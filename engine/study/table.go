package study

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
)

// A Table writes a plan's runs as CSV.
type Table struct {
	plan   *Plan
	inputs []string
	csv    *csv.Writer
}

func (p *Plan) newTable(w io.Writer) *Table {
	t := &Table{plan: p, csv: csv.NewWriter(w)}
	for _, s := range p.subjects {
		t.inputs = append(t.inputs, s.fingerprint())
	}
	return t
}

func (t *Table) header() []string {
	cells := []string{"suite"}
	for _, s := range t.plan.settings {
		cells = append(cells, column(s))
	}
	cells = append(cells, "seed", "ce", "generations", "evaluations", "seconds", "stop")
	if t.plan.subjects[0].Metric != ceMetric {
		cells = append(cells, "metric", "score")
	}
	return append(cells, "input", "version")
}

func (t *Table) cells(r Run) []string {
	subject := t.plan.subjects[r.Suite]
	cells := []string{escape(subject.Name)}
	for _, s := range t.plan.settings {
		cells = append(cells, t.plan.configs[r.Config][s.Name])
	}
	cells = append(cells, strconv.Itoa(r.Seed), strconv.FormatFloat(r.CE, 'f', -1, 64), strconv.Itoa(r.Generations),
		strconv.FormatInt(r.Evaluations, 10), strconv.FormatFloat(r.Seconds, 'f', 6, 64), string(r.Stop))
	if subject.Metric != ceMetric {
		cells = append(cells, subject.Metric, strconv.FormatFloat(r.Score, 'f', -1, 64))
	}
	return append(cells, t.inputs[r.Suite], strconv.Itoa(version))
}

// Append writes a row in one piece, so that even a killed process loses no run that it recorded.
func (t *Table) Append(r Run) error { return t.csv.WriteAll([][]string{t.cells(r)}) }

// Write writes a whole table.
func (p *Plan) Write(w io.Writer, runs []Run) error {
	t := p.newTable(w)
	err := t.csv.Write(t.header())
	for i := 0; i < len(runs) && err == nil; i++ {
		err = t.csv.Write(t.cells(runs[i]))
	}
	return errors.Join(err, t.csv.WriteAll(nil))
}

// Resume returns the runs that a file holds, and a table that adds to them. The file is open
// to read and append, and may be empty. A last line that was cut short is removed.
// A file with anything but runs of this plan is refused, and left as it is.
func (p *Plan) Resume(f *os.File) (*Table, []Run, error) {
	var text []byte
	info, err := f.Stat()
	if err == nil && info.Mode().IsRegular() {
		text, err = io.ReadAll(f)
	}
	if err != nil {
		return nil, nil, err
	}
	t, header := p.newTable(f), new(bytes.Buffer)
	if err := p.Write(header, nil); err != nil {
		return nil, nil, err
	}
	if rest, ok := bytes.CutPrefix(header.Bytes(), text); ok {
		_, err := f.Write(rest)
		return t, nil, err
	}
	whole := bytes.LastIndexByte(text, '\n') + 1
	last, _ := csv.NewReader(bytes.NewReader(text[whole:])).Read() // a row that does not parse is cut short too
	if whole == 0 || len(last) >= len(t.header()) && last[len(last)-1] != "" {
		whole = len(text) // only the line break is missing
	}
	runs, line, err := t.read(text[:whole])
	switch {
	case err != nil:
		return nil, nil, fmt.Errorf("%s:%d: %w; write to another file", f.Name(), line, err)
	case whole < len(text):
		err = os.Truncate(f.Name(), int64(whole)) // Windows cannot truncate through a handle that appends
	case text[whole-1] != '\n':
		_, err = f.WriteString("\n")
	}
	return t, runs, err
}

// read returns the runs in a table's text, or the line of the first that is not the plan's.
func (t *Table) read(text []byte) (runs []Run, line int, err error) {
	rows, r, p := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff")))), newReader(), t.plan
	if header, _ := rows.Read(); !slices.Equal(header, t.header()) {
		return nil, 1, errors.New("this is not a table with the columns of this study")
	}
	// The reader numbers suites and configurations as the plan does, and others after them.
	r.Results, r.inputs = p.Results(), slices.Clone(t.inputs)
	r.Configs = slices.Clip(r.Configs)
	for i, config := range p.configs {
		r.configs[key(config)] = int32(i)
	}
	for err = r.begin(t.header()); err == nil; {
		var cells []string
		if cells, err = rows.Read(); errors.Is(err, io.EOF) {
			return r.Runs, 0, nil
		} else if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fault.Line, fault.Err
		}
		line, _ = rows.FieldPos(0)
		if err = r.row(cells); err == nil && len(r.Runs) > 0 && !p.includes(r.Runs[len(r.Runs)-1]) {
			err = errors.New("this run is from a study with other suites, settings, seed or more trials")
		}
	}
	return nil, line, err
}
