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
	"strings"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/model/format"
)

// version is that of the results table. It is the last cell of every row, where it needs no comment line and shows
// that the row was written whole. Version 1 has no budget of evaluations, and no metric or score under CE.
const version = 2

// A Table is the layout of a CSV file with a row for each run.
type Table struct {
	subjects     []Subject
	fingerprints []string
	settings     []*engine.Setting
	version      int
}

// NewTable returns the layout for runs on some subjects, with a column for each of some settings.
func NewTable(subjects []Subject, settings []*engine.Setting) Table {
	t := Table{subjects: subjects, settings: settings, version: version}
	for _, s := range subjects {
		t.fingerprints = append(t.fingerprints, s.Fingerprint())
	}
	return t
}

// Table returns the layout for the plan's runs.
func (p *Plan) Table() Table { return NewTable(p.subjects, p.grid.Settings()) }

// asVersion1 returns the layout that version 1 had for the same study.
func (t Table) asVersion1() Table {
	t.version = 1
	t.settings = slices.DeleteFunc(slices.Clone(t.settings), func(s *engine.Setting) bool {
		return sinceVersion1[s.Name] != ""
	})
	return t
}

// needsVersion2 reports whether a configuration has a value that version 1 cannot hold.
func needsVersion2(config engine.Settings) bool {
	for name, former := range sinceVersion1 {
		if value, ok := config[name]; ok && value != former {
			return true
		}
	}
	return false
}

// column returns the heading of a setting's column.
func column(s *engine.Setting) string {
	if s == engine.Generations || s == engine.Evaluations { // the plain names are for what a run took
		return "max_" + s.Name
	}
	return strings.ReplaceAll(s.Name, "-", "_")
}

func (t Table) hasScore() bool { return t.version > 1 || t.subjects[0].Metric != plan.CE }

func (t Table) header() []string {
	cells := []string{"suite"}
	for _, s := range t.settings {
		cells = append(cells, column(s))
	}
	cells = append(cells, "seed", "ce", "generations", "evaluations", "seconds", "stop")
	if t.hasScore() {
		cells = append(cells, "metric", "score")
	}
	return append(cells, "input", "version")
}

func (t Table) row(r Run, config engine.Settings) []string {
	subject := t.subjects[r.Suite]
	cells := []string{format.TextCell(subject.Name)}
	for _, s := range t.settings {
		cells = append(cells, config[s.Name])
	}
	ce := ""
	if subject.CE != nil {
		ce = strconv.FormatFloat(r.CE, 'f', -1, 64)
	}
	cells = append(cells, strconv.Itoa(r.Seed), ce, strconv.Itoa(r.Generations),
		strconv.FormatInt(r.Evaluations, 10), strconv.FormatFloat(r.Seconds, 'f', 6, 64), string(r.Stop))
	if t.hasScore() {
		cells = append(cells, subject.Metric, strconv.FormatFloat(r.Score, 'f', -1, 64))
	}
	return append(cells, t.fingerprints[r.Suite], strconv.Itoa(t.version))
}

// Write writes a whole table.
func (t Table) Write(w io.Writer, results Results) error {
	rows := csv.NewWriter(w)
	err := rows.Write(t.header())
	for i := 0; i < len(results.Runs) && err == nil; i++ {
		run := results.Runs[i]
		err = rows.Write(t.row(run, results.Configs[run.Config]))
	}
	rows.Flush()
	return errors.Join(err, rows.Error())
}

// A Journal is a table in a file, to which runs are added as they end.
type Journal struct {
	table Table
	file  *os.File
}

// Append writes a row in one piece, so that even a killed process loses no run that it recorded.
func (j *Journal) Append(r Run, config engine.Settings) error {
	return csv.NewWriter(j.file).WriteAll([][]string{j.table.row(r, config)})
}

// Close closes the file.
func (j *Journal) Close() error { return j.file.Close() }

// Open opens or makes the file at path, and returns the runs that it holds. Their configurations are numbered as in
// known, and others after those. accept may refuse a run. A last line that was cut short is removed.
// A file with anything but accepted runs on the table's subjects is refused, and left as it is.
func (t Table) Open(
	path string, known []engine.Settings, accept func(Run, engine.Settings) error,
) (*Journal, Results, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, Results{}, err
	}
	journal := &Journal{table: t, file: file}
	r := newReader()
	r.expect(t, known)
	if err := journal.resume(r, accept); err != nil {
		return nil, Results{}, errors.Join(err, file.Close())
	}
	return journal, r.Results, nil
}

// Open is Table.Open for a file that may hold some of the plan's runs.
func (p *Plan) Open(path string) (*Journal, Results, error) {
	return p.Table().Open(path, p.configs, func(r Run, _ engine.Settings) error {
		if !p.includes(r) {
			return errors.New("this run is from a study with other settings, another seed or more trials")
		}
		return nil
	})
}

// resume reads the file's runs, and leaves the file ready for another row.
func (j *Journal) resume(r *reader, accept func(Run, engine.Settings) error) error {
	var text []byte
	info, err := j.file.Stat()
	if err == nil && info.Mode().IsRegular() {
		text, err = io.ReadAll(j.file)
	}
	if err != nil {
		return err
	}
	var header bytes.Buffer
	if err := j.table.Write(&header, Results{}); err != nil {
		return err
	}
	if rest, ok := bytes.CutPrefix(header.Bytes(), text); ok {
		_, err := j.file.Write(rest)
		return err
	}
	whole, line, err := j.read(text, r, accept)
	switch {
	case err != nil:
		return fmt.Errorf("%s:%d: %w; write to another file", j.file.Name(), line, err)
	case whole < len(text):
		err = os.Truncate(j.file.Name(), int64(whole)) // Windows cannot truncate through a handle that appends
	case text[whole-1] != '\n':
		_, err = j.file.WriteString("\n")
	}
	return err
}

// wholeRows returns the length of text without its last line, if that was cut short.
func wholeRows(text []byte, columns int) int {
	lastLine := bytes.LastIndexByte(text, '\n') + 1
	cells, _ := csv.NewReader(bytes.NewReader(text[lastLine:])).Read() // a row that does not parse is cut short too
	if lastLine == 0 || len(cells) >= columns && cells[len(cells)-1] != "" {
		return len(text) // only the line break is missing
	}
	return lastLine
}

func strictRows(text []byte) *csv.Reader {
	return csv.NewReader(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff"))))
}

// read gives r the rows of text. It returns the length of the whole ones, or the line of the first that is refused.
func (j *Journal) read(text []byte, r *reader, accept func(Run, engine.Settings) error) (whole, line int, err error) {
	header, _ := strictRows(text).Read()
	if !slices.ContainsFunc(r.Configs, needsVersion2) && slices.Equal(header, j.table.asVersion1().header()) {
		j.table = j.table.asVersion1()
	}
	if !slices.Equal(header, j.table.header()) {
		return 0, 1, errors.New("this is not a table with the columns of this study")
	}
	whole = wholeRows(text, len(header))
	rows := strictRows(text[:whole])
	for {
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return whole, 0, nil
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return 0, fault.Line, fault.Err
		}
		had := len(r.Runs)
		err = r.row(cells)
		switch {
		case err != nil:
		case len(r.Suites) > len(j.table.subjects):
			err = errors.New("this run is from a study with other suites")
		case len(r.Runs) > had:
			err = accept(r.Runs[had], r.Configs[r.Runs[had].Config])
		}
		if err != nil {
			line, _ = rows.FieldPos(0)
			return 0, line, err
		}
	}
}
