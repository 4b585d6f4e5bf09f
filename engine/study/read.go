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
	"frontload/model/format"
)

// version is that of the results table. It is the last cell of every row, where it
// needs no comment line and shows that the row was written whole.
const version = 1

// ceMetric is the metric that needs no columns of its own.
const ceMetric = "ce"

// column returns the heading of a setting's column.
func column(s *engine.Setting) string {
	if s == engine.Generations { // "generations" is how many a run took
		return "max_generations"
	}
	return strings.ReplaceAll(s.Name, "-", "_")
}

// formulaMarks are the characters that make a spreadsheet evaluate a cell, and the one that stops it.
const formulaMarks = "=+-@'"

// escape keeps a name as text in a spreadsheet.
func escape(name string) string {
	if strings.IndexAny(name, formulaMarks) == 0 {
		return "'" + name
	}
	return name
}

func unescape(cell string) string {
	if name, ok := strings.CutPrefix(cell, "'"); ok && escape(name) == cell {
		return name
	}
	return cell
}

// A reader gathers the rows of results tables.
type reader struct {
	Results
	inputs  []string // each suite's fingerprint, if known
	configs map[string]int32
	seen    map[Run]bool // runs with no outcome

	// The rest is about the table being read.
	header   []string
	columns  map[string]int
	settings []*engine.Setting
	spelt    map[string]int32 // configs by their cells
}

func newReader() *reader { return &reader{configs: map[string]int32{}, seen: map[Run]bool{}} }

// Read merges results tables, as written or as a spreadsheet saves them again.
// A run that is listed twice counts once, and a last row that was cut short is left out.
func Read(paths ...string) (Results, error) {
	r := newReader()
	for _, path := range paths {
		r.header = nil
		short := 0
		err := format.ReadTable(path, func(line int, cells []string) error {
			if short > 0 {
				return fmt.Errorf("the row before this, on line %d, is cut short", short)
			}
			if i, ok := r.columns["version"]; ok && r.header != nil && cells[i] == "" {
				short = line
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
	r.header, r.columns, r.spelt = slices.Clone(header), map[string]int{}, map[string]int32{}
	for i, name := range header {
		r.columns[strings.ToLower(name)] = i
	}
	has := func(name string) bool { _, ok := r.columns[name]; return ok }
	if !has("suite") || !has("ce") && !has("version") {
		return errors.New("not a study's results: there are no columns suite and ce")
	}
	r.settings = slices.DeleteFunc(catalog.Settings(), func(s *engine.Setting) bool { return s == engine.Seed || !has(column(s)) })
	return nil
}

func (r *reader) cell(cells []string, name string) string {
	if i, ok := r.columns[name]; ok {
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

func (r *reader) row(cells []string) (err error) {
	if r.header == nil || slices.Equal(cells, r.header) { // files joined with cat repeat their header
		return r.begin(cells)
	}
	number := func(name string, needed bool) float64 {
		text := r.cell(cells, name)
		if err != nil || text == "" && !needed {
			return 0
		}
		v, fault := parseNumber(text)
		if fault == nil && (v < 0 || needed && v > 1) {
			fault = fmt.Errorf("%q is out of range", text)
		}
		if fault != nil {
			err = fmt.Errorf("%s: %w", name, fault)
		}
		return v
	}
	if v := number("version", false); v > version {
		return fmt.Errorf("these results are version %v, and this frontload reads up to %d; update it", v, version)
	}
	run := Run{
		Seed: int(number("seed", false)), CE: number("ce", true), Seconds: number("seconds", false),
		Generations: int(number("generations", false)), Evaluations: int64(number("evaluations", false)),
	}
	metric := cmp.Or(r.cell(cells, "metric"), ceMetric)
	if run.Score = run.CE; metric != ceMetric {
		run.Score = number("score", true)
	}
	if r.Metric = cmp.Or(r.Metric, metric); err != nil {
		return err
	} else if metric != r.Metric {
		return fmt.Errorf("this run maximised %q, not %q", metric, r.Metric)
	}
	input := r.cell(cells, "input")
	if run.Suite, err = r.suite(unescape(r.cell(cells, "suite")), input); err != nil {
		return err
	}
	if run.Config, err = r.config(cells); err != nil {
		return err
	}
	if len(r.Runs) == MaxRuns {
		return fmt.Errorf("there are more than the limit of %d runs", MaxRuns)
	}
	if id := (Run{Suite: run.Suite, Config: run.Config, Seed: run.Seed}); !r.seen[id] {
		// A table that was cut down to a few columns may not tell its runs apart.
		r.seen[id] = input != "" && r.cell(cells, "seed") != ""
		r.Runs = append(r.Runs, run)
	}
	return nil
}

func (r *reader) suite(name, input string) (int32, error) {
	i := slices.Index(r.Suites, name)
	if i < 0 {
		i, r.Suites, r.inputs = len(r.Suites), append(r.Suites, name), append(r.inputs, "")
	}
	if r.inputs[i] = cmp.Or(r.inputs[i], input); input != "" && input != r.inputs[i] {
		return 0, fmt.Errorf("suite %q differs here in its tests, times or pins", name)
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
		if text == "" || text == "NA" { // as R writes an empty cell
			continue
		}
		if v, err := parseNumber(text); s.Numeric && err == nil {
			text = strconv.FormatFloat(v, 'f', -1, 64)
		}
		var err error
		if config[s.Name], err = s.Parse(text); err != nil {
			return 0, err
		}
	}
	i, ok := r.configs[key(config)]
	if !ok {
		i, r.Configs = int32(len(r.Configs)), append(r.Configs, config)
	}
	r.configs[key(config)], r.spelt[spelling] = i, i
	return i, nil
}
