package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/plan"
	"frontload/model/format"
)

// A reader gathers the rows of results tables.
type reader struct {
	Results
	fingerprints []string         // by suite; empty where it is not known
	configs      map[string]int32 // by Key
	seen         map[Run]bool     // runs with no outcome

	// The rest is about the table being read.
	header   []string
	columns  map[string]int
	settings []*engine.Setting
	spelt    map[string]int32 // configurations by their cells, which saves parsing them again
}

func newReader() *reader { return &reader{configs: map[string]int32{}, seen: map[Run]bool{}} }

// expect makes the reader number suites as a table does, and configurations as a list does.
func (r *reader) expect(t Table, configs []engine.Settings) {
	r.Results = NewResults(t.subjects)
	r.fingerprints = slices.Clone(t.fingerprints)
	r.Configs = slices.Clip(configs)
	for i, config := range configs {
		r.configs[Key(config)] = int32(i)
	}
}

// Read merges results tables, as written or as a spreadsheet saves them again.
// A run that is listed twice counts once, and a last row that was cut short is left out.
func Read(paths ...string) (Results, error) {
	r := newReader()
	for _, path := range paths {
		r.header = nil
		shortLine := 0
		err := format.ReadTable(path, func(line int, cells []string) error {
			if shortLine > 0 {
				return fmt.Errorf("the row before this, on line %d, is cut short", shortLine)
			}
			if i, ok := r.columns["version"]; ok && r.header != nil && cells[i] == "" {
				shortLine = line
				return nil
			}
			return r.row(cells)
		})
		if err != nil {
			return Results{}, err
		}
	}
	if len(r.Runs) == 0 {
		return Results{}, fmt.Errorf("%s: no runs to analyse", strings.Join(paths, ", "))
	}
	return r.Results, nil
}

func (r *reader) begin(header []string) error {
	r.header = slices.Clone(header)
	r.spelt = map[string]int32{}
	r.columns = map[string]int{}
	for i, name := range header {
		r.columns[strings.ToLower(name)] = i
	}
	if !r.has("suite") || !r.has("ce") && !r.has("score") && !r.has("version") {
		return errors.New("not a study's results: there are no columns suite and ce")
	}
	r.settings = slices.DeleteFunc(catalog.Settings(), func(s *engine.Setting) bool {
		return s == engine.Seed || !r.has(column(s))
	})
	return nil
}

func (r *reader) has(column string) bool {
	_, ok := r.columns[column]
	return ok
}

// cell returns a row's text in a column. A missing value is empty, even as R writes it.
func (r *reader) cell(cells []string, column string) string {
	if i, ok := r.columns[column]; ok && (cells[i] != "NA" || column == "suite") {
		return cells[i]
	}
	return ""
}

// parseNumber reads a cell. A study writes no thousands, so 1,234 is a decimal.
func parseNumber(text string) (float64, error) {
	if strings.Count(text, ",") == 1 && !strings.Contains(text, ".") {
		text = strings.Replace(text, ",", ".", 1)
	}
	return format.ParseNumber(text)
}

func (r *reader) row(cells []string) error {
	if r.header == nil || slices.Equal(cells, r.header) { // files joined with cat repeat their header
		return r.begin(cells)
	}
	run, err := r.outcome(cells)
	if err != nil {
		return err
	}
	fingerprint := r.cell(cells, "input")
	run.Suite, err = r.suite(format.CellText(r.cell(cells, "suite")), fingerprint)
	if err != nil {
		return err
	}
	run.Config, err = r.config(cells)
	if err != nil {
		return err
	}
	if len(r.Runs) == MaxRuns {
		return fmt.Errorf("there are more than the limit of %d runs", MaxRuns)
	}
	id := Run{Suite: run.Suite, Config: run.Config, Seed: run.Seed}
	if !r.seen[id] {
		// A table that was cut down to a few columns may not tell its runs apart.
		r.seen[id] = fingerprint != "" && r.cell(cells, "seed") != ""
		r.Runs = append(r.Runs, run)
	}
	return nil
}

// outcome reads a row's seed and figures.
func (r *reader) outcome(cells []string) (run Run, err error) {
	metric := cmp.Or(r.cell(cells, "metric"), plan.CE)
	scoreColumn := "score"
	if metric == plan.CE && r.cell(cells, scoreColumn) == "" {
		scoreColumn = "ce"
	}
	number := func(column string) float64 {
		text := r.cell(cells, column)
		if err != nil || text == "" && column != scoreColumn {
			return 0
		}
		v, fault := parseNumber(text)
		if fault == nil && (v < 0 || v > 1 && (column == "ce" || column == "score")) {
			fault = fmt.Errorf("%q is out of range", text)
		}
		if fault != nil {
			err = fmt.Errorf("%s: %w", column, fault)
		}
		return v
	}
	written := number("version")
	if written > version {
		return run, fmt.Errorf("these results are version %v, and this frontload reads up to %d; update it",
			written, version)
	}
	run = Run{
		Seed:        int(number("seed")),
		CE:          number("ce"),
		Score:       number(scoreColumn),
		Generations: int(number("generations")),
		Evaluations: int64(number("evaluations")),
		Seconds:     number("seconds"),
		Stop:        engine.Stop(r.cell(cells, "stop")),
	}
	r.Metric = cmp.Or(r.Metric, metric)
	if err == nil && metric != r.Metric {
		err = fmt.Errorf("this run maximised %q, not %q", metric, r.Metric)
	}
	return run, err
}

func (r *reader) suite(name, fingerprint string) (int32, error) {
	i := slices.Index(r.Suites, name)
	if i < 0 {
		i = len(r.Suites)
		r.Suites = append(r.Suites, name)
		r.fingerprints = append(r.fingerprints, "")
	}
	r.fingerprints[i] = cmp.Or(r.fingerprints[i], fingerprint)
	if fingerprint != "" && fingerprint != r.fingerprints[i] {
		return 0, fmt.Errorf("suite %q differs here in its tests, times, pins or weights", name)
	}
	return int32(i), nil
}

func (r *reader) config(cells []string) (int32, error) {
	texts := make([]string, len(r.settings))
	for i, s := range r.settings {
		texts[i] = r.cell(cells, column(s))
	}
	spelling := strings.Join(texts, "\n")
	if i, ok := r.spelt[spelling]; ok {
		return i, nil
	}
	config := engine.Settings{}
	for i, s := range r.settings {
		text := texts[i]
		if text == "" {
			continue
		}
		if v, err := parseNumber(text); s.Numeric && err == nil {
			text = strconv.FormatFloat(v, 'f', -1, 64)
		}
		value, err := s.Parse(text)
		if err != nil {
			return 0, err
		}
		config[s.Name] = value
	}
	if r.cell(cells, "version") == "1" && config[catalog.Algorithm.Name] != "" {
		for _, s := range SettingsOf(catalog.Method(config)) {
			if former, ok := sinceVersion1[s.Name]; ok {
				config[s.Name] = former
			}
		}
	}
	key := Key(config)
	if _, ok := r.configs[key]; !ok {
		r.configs[key] = int32(len(r.Configs))
		r.Configs = append(r.Configs, config)
	}
	r.spelt[spelling] = r.configs[key]
	return r.configs[key], nil
}
