package table

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"frontload/model/format/internal/input"
	"frontload/model/format/internal/number"
)

// A Purpose is what a table was given for.
type Purpose string

// The purposes. Each is also the prefix of its entries in --columns.
const (
	ForSuite  Purpose = ""
	ForTimes  Purpose = "times:"
	ForFaults Purpose = "faults:"
)

// Hints are what the user has said about a table's columns.
type Hints struct {
	purpose Purpose
	entries []hint
}

// A hint gives a role to the column with a heading, or else at a position from 1.
type hint struct {
	text     string
	heading  string
	position int
	role     role
	unit     time.Duration
}

var roleNames = map[string]role{
	"test":        testRole,
	"requirement": requirementRole,
	"fault":       requirementRole,
	"list":        listRole,
	"time":        timeRole,
	"unit":        unitRole,
	"hits":        hitsRole,
	"ignore":      ignoredRole,
}

// ParseHints returns the hints for one purpose. Each of lists is entries of the form COLUMN=ROLE, between commas.
func ParseHints(lists []string, purpose Purpose) (Hints, error) {
	hints := Hints{purpose: purpose}
	for entry := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		entry = strings.TrimSpace(entry)
		if entry == "" {
			continue
		}
		h, hintPurpose, err := parseHint(entry)
		if err != nil {
			return hints, err
		}
		if hintPurpose == purpose {
			hints.entries = append(hints.entries, h)
		}
	}
	return hints, nil
}

func parseHint(entry string) (hint, Purpose, error) {
	column, roleName, _ := strings.Cut(strings.ToLower(entry), "=")
	purpose := ForSuite
	for _, p := range []Purpose{ForTimes, ForFaults} {
		if rest, ok := strings.CutPrefix(column, string(p)); ok {
			column, purpose = rest, p
		}
	}
	roleName = strings.TrimSpace(roleName)
	h := hint{text: entry, heading: squeeze(column), role: roleNames[roleName]}
	if unit, ok := number.UnitNamed(roleName); ok {
		h.role, h.unit = timeRole, unit
	}
	if h.role == unknownRole || h.heading == "" {
		return h, purpose, fmt.Errorf("--columns %s: write a heading or a column's number, = and one of "+
			"test, requirement, list, hits, time, unit, ignore, or a unit of time such as ms", input.Quote(entry))
	}
	if number.IsDigits(h.heading) {
		h.position, _ = strconv.Atoi(h.heading) // one that overflows is the largest int, and names no column
		h.heading = ""
	}
	return h, purpose, nil
}

// CheckNone refuses hints for an input that is not a table.
func (hints Hints) CheckNone() error {
	if len(hints.entries) == 0 {
		return nil
	}
	what := map[Purpose]string{ForSuite: "the suite is not", ForTimes: "the times are not", ForFaults: "the faults are not"}
	return fmt.Errorf("--columns %s: %s in a table", input.Quote(hints.entries[0].text), what[hints.purpose])
}

func (h hint) names(c *column) bool {
	return h.position == c.index+1 || h.heading != "" && h.heading == squeeze(c.heading)
}

// apply gives a column the role that the user gave it, if any.
func (hints Hints) apply(c *column) {
	for _, h := range hints.entries {
		if h.names(c) {
			c.role, c.hinted = h.role, true
			if h.unit != 0 {
				c.unit = h.unit
			}
		}
	}
}

// check refuses a hint that names none of the columns.
func (hints Hints) check(columns []*column) error {
	for _, h := range hints.entries {
		if len(filter(columns, h.names)) > 0 {
			continue
		}
		advice := ""
		if hints.purpose == ForSuite {
			advice = "; for another table's column, put times: or faults: before it"
		}
		return fmt.Errorf("--columns %s names no column of this table, which has %s%s",
			input.Quote(h.text), listNames(columns), advice)
	}
	return nil
}

// advice spells the flag that would give a column one of some roles.
func (hints Hints) advice(c *column, roles ...string) string {
	name := squeeze(c.heading)
	if name == "" || number.IsDigits(name) {
		name = strconv.Itoa(c.index + 1)
	}
	text := fmt.Sprintf("say what it is with --columns %s%s=%s", hints.purpose, name, roles[0])
	for i, role := range roles[1:] {
		if i == len(roles)-2 {
			text += " or =" + role
		} else {
			text += ", =" + role
		}
	}
	return text
}
