package report

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// sortByTime puts the reports under a folder in the order that they were made, and says what told it.
//
// Timestamps are the best evidence. Numbered names, as in build-12, come next: they outlast a checkout
// or a download, which the files' own times do not.
func sortByTime(folder string, reports []*pastReport) (sortedBy string) {
	numerically := collate.New(language.Und, collate.Numeric)
	slices.SortStableFunc(reports, func(a, b *pastReport) int { return numerically.CompareString(a.path, b.path) })

	stamps, modified := map[*pastReport]time.Time{}, map[*pastReport]time.Time{}
	distinctStamps := map[int64]bool{}
	for _, r := range reports {
		if stamp, ok := parseTimestamp(r.timestamp); ok {
			stamps[r] = stamp
			distinctStamps[stamp.UnixNano()] = true
		}
		info, err := os.Stat(r.path)
		if err == nil {
			modified[r] = info.ModTime()
		}
	}
	sortBy := func(times map[*pastReport]time.Time) {
		slices.SortStableFunc(reports, func(a, b *pastReport) int { return times[a].Compare(times[b]) })
	}
	switch {
	case len(stamps) == len(reports) && len(distinctStamps) > 1:
		sortBy(stamps)
		return "timestamps"
	case areNumbered(folder, reports):
		return "names"
	case len(distinctStamps) > 1:
		maps.Copy(modified, stamps)
		sortBy(modified)
		return "timestamps, or their files' times"
	}
	sortBy(modified)
	return "files' times"
}

// areNumbered reports whether the reports' paths have the same text before a number, and that number is no hash.
func areNumbered(folder string, reports []*pastReport) bool {
	prefixes := map[string]bool{}
	for _, r := range reports {
		name, _ := filepath.Rel(folder, r.path) // the file was found under the folder
		start := strings.IndexAny(name, "0123456789")
		if start < 0 {
			return false
		}
		after := strings.TrimLeft(name[start:], "0123456789")
		if strings.IndexAny(after, "abcdef") == 0 {
			return false
		}
		prefixes[name[:start]] = true
	}
	return len(prefixes) == 1
}

// parseTimestamp reads the forms that runners write. One with no zone is taken for UTC.
func parseTimestamp(text string) (time.Time, bool) {
	layouts := []string{
		time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04",
		time.DateTime, "2006-01-02 15:04:05Z07:00", time.DateOnly, time.RFC1123, time.RFC1123Z,
	}
	for _, layout := range layouts {
		t, err := time.Parse(layout, strings.TrimSpace(text))
		if err == nil {
			return t, true
		}
	}
	seconds, err := strconv.ParseInt(text, 10, 64)
	return time.Unix(seconds, 0), err == nil
}
