package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"frontload/engine/plan"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui/theme"
)

// pinFlags are the flags that hold a person's judgement: pins and weights.
type pinFlags struct {
	file        string
	first, last []string
	weights     weightFlag
}

func (f *pinFlags) declare(cmd *cobra.Command) {
	f.declareWeights(cmd)
	cmd.Flags().StringArrayVar(&f.first, "first", nil, "run the test `ID` first (repeatable)")
	cmd.Flags().StringArrayVar(&f.last, "last", nil, "run the test `ID` last (repeatable)")
}

func (f *pinFlags) declareWeights(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.file, "pins", "", "the `FILE` of pins and weights (default: "+format.PinsFile+" beside the suite)")
	cmd.Flags().Var(&f.weights, "weight",
		"make a folder, a file or PATH:LINE-LINE matter N times as much; 0 ignores it (repeatable)")
}

// path returns where the pins of a suite are kept. A sample's are in the current folder.
func (f *pinFlags) path(suitePath string) string {
	if f.file != "" {
		return f.file
	}
	return filepath.Join(suiteFolder(suitePath), format.PinsFile)
}

// read returns the file's pins. Only a file that was asked for has to exist.
func (f *pinFlags) read(suitePath string) (model.Pins, error) {
	pins, err := format.ReadPins(f.path(suitePath))
	if f.file == "" && errors.Is(err, fs.ErrNotExist) {
		return model.Pins{}, nil
	}
	return pins, err
}

// with adds the flags to the file's pins. Their pins go outside the file's, and their weights win.
func (f *pinFlags) with(stored model.Pins) model.Pins {
	pins := stored.WithOutermost(f.first, f.last)
	for place, weight := range f.weights {
		pins = pins.WithWeight(place, weight)
	}
	return pins
}

// plan makes the plan for a request whose Pins are the file's.
// A flag that names nothing in the suite is an error.
func (f *pinFlags) plan(request plan.Request, suitePath string) (p *plan.Plan, notes []string, err error) {
	stored := request.Pins
	request.Pins = f.with(stored)
	p, err = plan.New(request)
	if errors.As(err, new(plan.PinsError)) && stored.Len() > 0 {
		return nil, nil, fmt.Errorf("%s: %w", f.path(suitePath), err)
	}
	if err != nil {
		return nil, nil, err
	}
	if err := f.checkNames(p, suitePath); err != nil {
		return nil, nil, err
	}
	return p, f.notes(p, suitePath), nil
}

// notes names what the pins file holds in vain, and the dependencies that the pins override.
func (f *pinFlags) notes(p *plan.Plan, suitePath string) (notes []string) {
	if len(p.Missing) > 0 {
		notes = append(notes, fmt.Sprintf("%s: ignoring pins on %s that the suite lacks: %s",
			f.path(suitePath), theme.Plural(len(p.Missing), "test"), listFew(p.Missing)))
	}
	var unmatched []string
	for _, place := range p.Unmatched() {
		unmatched = append(unmatched, place.String())
	}
	if len(unmatched) > 0 {
		notes = append(notes, fmt.Sprintf("%s: ignoring %s on code that no test covers: %s",
			f.path(suitePath), theme.Plural(len(unmatched), "weight"), listFew(unmatched)))
	}
	var overridden []string
	for _, pair := range p.Overridden {
		overridden = append(overridden, pair[0]+" before "+pair[1])
	}
	if len(overridden) > 0 {
		notes = append(notes, "tests may fail, because the pins rule out the order that they need: "+listFew(overridden))
	}
	return notes
}

// checkNames refuses a flag that names a test or a place that the suite lacks.
func (f *pinFlags) checkNames(p *plan.Plan, suitePath string) error {
	for _, id := range slices.Concat(f.first, f.last) {
		if slices.Contains(p.Missing, id) {
			return fmt.Errorf("cannot pin %q: %s has no such test", id, suitePath)
		}
	}
	for _, place := range p.Unmatched() {
		if _, given := f.weights[place]; !given {
			continue
		}
		if !p.HasCoverage() {
			return fmt.Errorf("cannot weight %q: %s has no coverage", place, suitePath)
		}
		return fmt.Errorf("cannot weight %q: no test of %s covers it; its paths are like %s",
			place, suitePath, likestPath(p.Suite, place.Path))
	}
	return nil
}

// likestPath returns a path of the suite that holds the last part of the given one, or else its first path.
func likestPath(s *model.Suite, path string) string {
	name := strings.ToLower(filepath.Base(path))
	i := slices.IndexFunc(s.Requirements, func(r model.Requirement) bool {
		return strings.Contains(strings.ToLower(r.Place().Path), name)
	})
	return s.Requirements[max(i, 0)].Place().Path
}

// listFew joins the first ten names.
func listFew(names []string) string {
	const most = 10
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + theme.Count(len(names)-most) + " more"
	}
	return strings.Join(names, ", ")
}

// A weightFlag is every --weight.
type weightFlag model.Weights

func (w *weightFlag) Type() string { return "PATH=N" }

func (w *weightFlag) String() string { return strings.Join(spellWeights(model.Weights(*w)), ", ") }

func (w *weightFlag) Set(text string) error {
	equals := strings.LastIndexByte(text, '=')
	if equals < 0 {
		return errors.New("expected PATH=N, as in billing=10 or billing/pay.go:10-25=0")
	}
	place, err := model.ParsePlace(text[:equals])
	if err != nil {
		return err
	}
	weight, err := model.ParseWeight(text[equals+1:])
	if err != nil {
		return err
	}
	weights := weightFlag{}
	maps.Copy(weights, *w)
	weights[place] = weight
	*w = weights
	return nil
}

// spellWeights writes each weight as --weight takes it.
func spellWeights(weights model.Weights) (texts []string) {
	for _, place := range weights.Places() {
		texts = append(texts, place.String()+"="+strconv.FormatFloat(weights[place], 'f', -1, 64))
	}
	return texts
}
