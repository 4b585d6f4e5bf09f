package run

import (
	"strconv"
	"strings"

	"frontload/ui/view"
)

// foldCase makes ASCII letters lower case. Unlike strings.ToLower, it keeps every offset.
func foldCase(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] = c + 'a' - 'A'
		}
	}
	return string(folded)
}

// find goes to the first match at or after an offset or, backwards, to the last before it. It wraps round.
func (o *output) find(from int, backwards bool) view.Command {
	text, query := foldCase(o.text), foldCase(o.query)
	from = min(from, len(text))
	o.matches, o.match = strings.Count(text, query), -1
	switch {
	case query == "":
		return nil
	case o.matches == 0:
		return view.Warn("the output has no " + strconv.Quote(o.query))
	case backwards:
		o.match = strings.LastIndex(text[:from], query)
		if o.match < 0 {
			o.match = strings.LastIndex(text, query)
		}
	case strings.Contains(text[from:], query):
		o.match = from + strings.Index(text[from:], query)
	default:
		o.match = strings.Index(text, query)
	}
	o.ordinal = strings.Count(text[:o.match], query) + 1
	o.top, o.follows = o.lineBefore(o.match+1), false
	for range min(2, o.height/4) { // a little of what leads up to it
		o.top = o.lineBefore(o.top)
	}
	o.clamp()
	return nil
}

func (o *output) searchKeys() []view.Binding {
	ask := view.Ask{Label: "Find in the output", Done: func(text string) view.Command {
		o.query = text
		return view.Batch{view.Focus("output"), o.find(o.top, false)}
	}}
	keys := []view.Binding{{
		Keys: "/", Hint: "find", Help: "find in the output; then n and N for the next, the one before",
		Refusal: view.If(o.text == "", "there is no output to search: l shows the runner's"), Do: view.Send(ask),
	}}
	if o.query != "" {
		keys = append(keys, view.Binding{Keys: "n N", Label: "n/N", Hint: "next", Do: func(key int) view.Command {
			if key == 0 {
				return o.find(o.match+len(o.query), false)
			}
			return o.find(max(0, o.match), true)
		}})
	}
	return keys
}

// findAll returns where each match of a query starts and ends.
func findAll(text, query string) (spans [][]int) {
	for end := 0; query != "" && strings.Contains(text[end:], query); {
		start := end + strings.Index(text[end:], query)
		end = start + len(query)
		spans = append(spans, []int{start, end})
	}
	return spans
}
