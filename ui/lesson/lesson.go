// Package lesson reads the lessons from their page in the manual, and follows a student through one.
//
// On that page a lesson is a numbered heading, a paragraph that sums it up, a sh block with the command
// that sets the explorer up, and a numbered list of steps. In a step, each <kbd> element is a key to
// wait for, and bold text is something that the screen shows by then.
package lesson

import (
	"regexp"
	"strings"

	"frontload/docs"
)

// A Lesson is a guided experiment in the explorer.
type Lesson struct {
	// Number counts from 1.
	Number         int
	Title, Summary string
	// Args are the explorer's arguments: a suite and flags.
	Args  []string
	Steps []Step
}

// A Step is a few sentences, and the keys that lead to the next step.
type Step struct {
	Text []Span
}

// A Span is a piece of a step's text.
type Span struct {
	Kind Kind
	Text string
}

// A Kind says what a span stands for.
type Kind int

// The kinds of span.
const (
	Prose Kind = iota
	// Key is a key that the student is to press.
	Key
	// Reading is a figure or word that the screen shows.
	Reading
)

var (
	heading = regexp.MustCompile(`(?s)^\d+\. (.*?)\n\n(.*?)\n\n`)
	command = regexp.MustCompile("(?s)```sh\nfrontload (.*?)\n```")
	item    = regexp.MustCompile(`(?m)^\d+\. (.*(?:\n +.*)*)`)
	markup  = regexp.MustCompile(`<kbd>(.*?)</kbd>|\*\*(.*?)\*\*`)
)

// All returns the lessons in order.
func All() []Lesson { return parse(docs.Lessons) }

func parse(page string) []Lesson {
	var lessons []Lesson
	// Git may check the page out with Windows line endings.
	page = strings.ReplaceAll(page, "\r\n", "\n")
	for section := range strings.SplitSeq(page, "\n## ") {
		head := heading.FindStringSubmatch(section)
		if head == nil {
			continue
		}
		lesson := Lesson{
			Number:  len(lessons) + 1,
			Title:   head[1],
			Summary: oneLine(head[2]),
			Args:    strings.Fields(strings.ReplaceAll(command.FindStringSubmatch(section)[1], "\\\n", " ")),
		}
		for _, step := range item.FindAllStringSubmatch(section[len(head[0]):], -1) {
			lesson.Steps = append(lesson.Steps, parseStep(oneLine(step[1])))
		}
		lessons = append(lessons, lesson)
	}
	return lessons
}

// oneLine joins wrapped lines, and drops the backticks that set names in code type.
func oneLine(text string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "`", "")
}

func parseStep(text string) Step {
	var step Step
	prose := markup.Split(text, -1)
	for i, match := range markup.FindAllStringSubmatch(text, -1) {
		marked := Span{Key, match[1]}
		if match[1] == "" {
			marked = Span{Reading, match[2]}
		}
		step.Text = append(step.Text, Span{Prose, prose[i]}, marked)
	}
	step.Text = append(step.Text, Span{Prose, prose[len(prose)-1]})
	return step
}

// Spans returns the text of the step's spans of one kind, in order.
func (s Step) Spans(kind Kind) []string {
	var texts []string
	for _, span := range s.Text {
		if span.Kind == kind {
			texts = append(texts, span.Text)
		}
	}
	return texts
}
