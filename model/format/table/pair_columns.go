package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"frontload/model/format/internal/input"
	"frontload/model/format/internal/number"
)

// choosePairColumns gives each column of a table of pairs its role, or refuses the table.
func (t *table) choosePairColumns(h *header) error {
	if err := t.chooseTests(h); err != nil {
		return err
	}
	if err := t.chooseTime(h, time.Second); err != nil {
		return err
	}
	if err := t.chooseRequirements(h); err != nil {
		return err
	}
	for _, c := range h.columns {
		if !c.hinted && !slices.Contains([]role{testRole, requirementRole, hitsRole, timeRole}, c.role) {
			role, err := t.roleOfExtra(h, c)
			if err != nil {
				return t.At(h.line).Wrap(err)
			}
			c.role = role
		}
	}
	return nil
}

// chooseRequirements leaves the requirement role with the columns that name a requirement together.
func (t *table) chooseRequirements(h *header) error {
	if !h.has(requirementRole, listRole) {
		others := filter(h.columns, func(c *column) bool {
			return !c.hinted && c.role != testRole && c.role != timeRole && (len(h.columns) == 2 || !t.isBlank(c))
		})
		switch {
		case len(others) == 0 && h.has(timeRole):
			return t.At(h.line).Errorf("this table has times but no coverage; give it with --times")
		case len(others) == 0:
			return t.At(h.line).Errorf(`no column of requirements; head one "requirement"`)
		case len(others) > 1 || len(h.columns) > 2 && len(t.hints.entries) == 0:
			likeliest := cmp.Or(cell(h.with(unknownRole), 0), others[0])
			return t.At(h.line).Errorf("no column of requirements; if it is %s, %s",
				likeliest, t.hints.advice(likeliest, "requirement"))
		}
		others[0].role = requirementRole
	}
	// Split at spaces, a list of names such as "pay now" would pass for pairs.
	single := slices.DeleteFunc(slices.Concat(t.title, t.sample), func(r row) bool { return len(r.cells) > 1 })
	if t.separator == ' ' && h.line == 0 && 2*len(single) > len(t.sample) {
		return t.At(single[0].line).Errorf("expected a test and a requirement, with a tab, comma or semicolon between")
	}
	lists := h.with(listRole)
	if len(lists) > 1 {
		return t.At(h.line).Errorf("only one column may hold lists, not %s", listNames(lists))
	}
	for _, c := range h.with(requirementRole) {
		var err error
		switch {
		case c.hinted:
		case len(h.with(requirementRole, listRole)) > 1:
			c.role, err = t.roleOfPart(h, c)
		default:
			err = t.checkSoleRequirement(h, c)
		}
		if err != nil {
			return t.At(h.line).Wrap(err)
		}
	}
	return t.checkNotLists(h)
}

// roleOfPart returns the role of one of several columns that are headed as requirements.
// A "file" or "class" may be the test's own, and a "coverage" may be a percentage.
func (t *table) roleOfPart(h *header, c *column) (role, error) {
	values, tests := t.values(h, c), h.testColumn()
	others := filter(h.with(requirementRole, listRole), func(other *column) bool { return other != c })
	whole := cell(filter(others, func(other *column) bool { return t.namesWhole(h, other) }), 0)
	switch {
	case squeeze(c.heading) == "coverage" && every(values, isQuantity):
		return hitsRole, nil
	case every(values, looksLikeTest) && (whole != nil || isPlace(c) && slices.ContainsFunc(others, isPlace)):
		return perTestRole, nil
	case whole != nil && c.index < tests.index && tests.index < whole.index:
		return perTestRole, nil
	case whole != nil && t.determines(tests, c) && !t.determines(whole, c):
		return 0, fmt.Errorf("%s may describe the test, or be part of the requirement in %s; %s",
			c, whole, t.hints.advice(c, "ignore", "requirement"))
	case isCountHeading(c) && every(values, isQuantity) &&
		t.rowsAreUnique(append(others, tests)):
		return 0, t.countColumn(c)
	}
	return requirementRole, nil
}

// isPlace reports whether a column is headed as a file or a class, which a test has too.
func isPlace(c *column) bool {
	heading := squeeze(c.heading)
	return strings.Contains(heading, "file") || strings.Contains(heading, "path") || strings.Contains(heading, "class")
}

// isPackage reports whether a column is headed as a package, which may be a test's or a requirement's.
func isPackage(c *column) bool {
	return slices.Contains([]string{"package", "pkg", "module", "namespace", "component", "project"}, squeeze(c.heading))
}

// namesWhole reports whether a column's cells name requirements with no help. Line numbers and
// functions do not, since every file has its own; nor does a file, which may hold many.
func (t *table) namesWhole(h *header, c *column) bool {
	heading := squeeze(c.heading)
	if isPlace(c) || strings.Contains(heading, "function") || strings.Contains(heading, "method") {
		return false
	}
	isOnlyNumbers := func(value string) bool { return strings.Trim(value, "0123456789.,:- ") == "" }
	return !slices.ContainsFunc(t.values(h, c), isOnlyNumbers)
}

// determines reports whether, in the sample, rows that agree in column a also agree in column b.
func (t *table) determines(a, b *column) bool {
	seen := map[string]string{}
	for _, r := range t.sample {
		key, value := cell(r.cells, a.index), cell(r.cells, b.index)
		if first, ok := seen[key]; ok && first != value {
			return false
		}
		seen[key] = value
	}
	return true
}

// rowsAreUnique reports whether the sample has several rows, and no two agree in all the columns.
func (t *table) rowsAreUnique(columns []*column) bool {
	keys := make([]string, len(t.sample))
	for i, r := range t.sample {
		for _, c := range columns {
			keys[i] += cell(r.cells, c.index) + "\x00"
		}
	}
	return len(keys) > 1 && distinct(keys) == len(keys)
}

// isCountHeading reports whether a heading, such as "lines covered", may stand above counts.
func isCountHeading(c *column) bool {
	return slices.ContainsFunc(words(c.heading), func(word string) bool {
		return slices.Contains([]string{"lines", "statements", "stmts", "branches", "blocks", "functions", "coverage"}, word)
	})
}

func (t *table) countColumn(c *column) error {
	return fmt.Errorf("%s seems to say how much a test covers, and not what; if it does name requirements, %s",
		c, t.hints.advice(c, "requirement"))
}

// checkSoleRequirement refuses a column of requirements that seems to hold counts, times or the tests.
func (t *table) checkSoleRequirement(h *header, c *column) error {
	values, tests := t.values(h, c), h.testColumn()
	oneRowEach := t.rowsAreUnique(h.with(testRole))
	if isCountHeading(c) && oneRowEach && every(values, isQuantity) {
		return t.countColumn(c)
	}
	if roleOf(c.heading) == requirementRole {
		return nil
	}
	hasFraction := func(text string) bool { return !number.IsDigits(strings.TrimSuffix(text, ".0")) }
	if oneRowEach && every(values, number.IsTime) && slices.ContainsFunc(values, hasFraction) {
		return fmt.Errorf("%s seems to hold times, which are given with --times; if it does name requirements, %s",
			c, t.hints.advice(c, "requirement"))
	}
	if roleOf(tests.heading) != testRole && !tests.hinted && every(values, looksLikeTest) &&
		every(t.values(h, tests), looksLikeRequirement) {
		return fmt.Errorf("the tests seem to be in %s, and not first; %s", c, t.hints.advice(c, "test", "requirement"))
	}
	return nil
}

// checkNotLists refuses cells that hold several requirements each, as "r1 r2 r3" does. The signs are one row for each
// test, and items that are numbered and differ in amount, or that are shared between cells.
func (t *table) checkNotLists(h *header) error {
	parts := h.with(requirementRole)
	if len(parts) == 0 {
		return nil
	}
	c := parts[len(parts)-1]
	if c.hinted || !t.rowsAreUnique(append(h.with(testRole), parts[:len(parts)-1]...)) {
		return nil
	}
	var longest row
	most, numbered, shared := 1, true, false
	sizes, cellOf := map[int]bool{}, map[string]string{}
	for _, r := range t.sample {
		text := cell(r.cells, c.index)
		items := listItems(text)
		if strings.Contains(text, "(") { // the commas in f(x,y) separate nothing
			return nil
		}
		for _, item := range items {
			numbered = numbered && hasDigit(item)
			isWord := !hasDigit(item) && !strings.ContainsAny(text+cellOf[item], ",;|\n")
			shared = shared || cmp.Or(cellOf[item], text) != text && !isWord
			cellOf[item] = text
		}
		if len(items) > 0 {
			sizes[len(items)] = true
		}
		if len(items) > most {
			longest, most = r, len(items)
		}
	}
	if most > 1 && (shared || numbered && len(sizes) > 1) {
		return t.At(longest.line).Errorf("%s looks like a list; %s",
			input.Quote(longest.cells[c.index]), t.hints.advice(c, "list", "requirement"))
	}
	return nil
}

// roleOfExtra returns the role of a column that its heading has not put to use. The cells decide, and
// where the sample cannot show that the column is harmless, the role has a condition that every row must meet.
func (t *table) roleOfExtra(h *header, c *column) (role, error) {
	values := t.values(h, c)
	isRemark := c.role == ignoredRole
	switch {
	case c.role == unitRole && h.has(timeRole):
		return unitRole, nil
	case isRemark && every(values, isSureVerdict):
		return hitsRole, nil
	case !isRemark && slices.ContainsFunc(values, t.isVerdict):
		return hitsRole, nil
	case isRemark:
		return ignoredRole, nil
	case t.hints.purpose == ForFaults && isMutatorHeading(c) && namesFaults(h):
		return ignoredRole, nil
	case t.hints.purpose == ForFaults && isIDHeading(c) && !namesFaults(h):
		return 0, t.unknownColumn(c) // it may tell apart two mutants of one line
	case (c.role == idRole || squeeze(c.heading) == "") && countsRows(values):
		return ignoredRole, nil
	case c.role == outcomeRole && t.hints.purpose == ForFaults && len(values) > 0:
		return 0, t.unknownColumn(c)
	case c.role == idRole, c.role == groupRole:
		return perTestRole, nil
	case c.role == outcomeRole && !every(values, t.isAnswer):
		return perTestRole, nil
	case every(values, t.isAnswer) || every(values, isQuantity):
		// Numbers and marks may be hits or times. Only the same one on every row cannot matter, unless it says no.
		hit, _ := t.parseHits([]byte(values[0]))
		if !hit || distinct(values) > 1 || isSureVerdict(c.heading) {
			return 0, t.unknownColumn(c)
		}
		return constantRole, nil
	case t.requirementsAreWhole(h) && (t.hints.purpose == ForSuite || isPackage(c)):
		return perTestRole, nil
	}
	return constantRole, nil // it may say which file a line number is in, or whether a fault was found
}

// takeMutantIDs uses an "id" column for the faults where the tests are under "killed by", since each row is a mutant.
func (h *header) takeMutantIDs() {
	tests := h.testColumn()
	if tests == nil || !strings.HasPrefix(squeeze(tests.heading), "kill") || namesFaults(h) {
		return
	}
	for _, c := range filter(h.with(idRole), isIDHeading) {
		c.role = requirementRole
	}
}

func isIDHeading(c *column) bool { return squeeze(c.heading) == "id" }

// isMutatorHeading reports whether a column is headed as the kind of change that made a mutant.
func isMutatorHeading(c *column) bool {
	return slices.Contains([]string{"mutator", "mutatorname", "operator", "mutationoperator"}, squeeze(c.heading))
}

// namesFaults reports whether a column gives each fault an id of its own, and not just its place in the code.
func namesFaults(h *header) bool {
	return slices.ContainsFunc(h.with(requirementRole, listRole), func(c *column) bool {
		return isIDHeading(c) || slices.ContainsFunc([]string{"fault", "mutant", "bug", "defect"}, func(word string) bool {
			return strings.Contains(squeeze(c.heading), word)
		})
	})
}

func (t *table) requirementsAreWhole(h *header) bool {
	return slices.ContainsFunc(h.with(requirementRole, listRole), func(c *column) bool {
		return isPlace(c) || t.namesWhole(h, c)
	})
}

// countsRows reports whether the values are whole numbers that go up by one.
func countsRows(values []string) bool {
	first, err := strconv.Atoi(cell(values, 0))
	for i, value := range values {
		if value != strconv.Itoa(first+i) {
			return false
		}
	}
	return err == nil
}

func (t *table) unknownColumn(c *column) error {
	// To read a column such as "survived" as hits would count the wrong rows.
	if yes, ok := parseVerdict(c.heading, t.hints.purpose); ok && !yes {
		return fmt.Errorf("%s could change the result, and says the opposite of hits; remove the rows that do not count, "+
			"and %s", c, t.hints.advice(c, "ignore"))
	}
	return fmt.Errorf("%s could change the result, and its heading does not say how; %s",
		c, t.hints.advice(c, "hits", "time", "test", "requirement", "ignore"))
}
