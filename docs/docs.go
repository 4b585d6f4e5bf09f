// Package docs holds the pages of the manual that the program itself shows.
package docs

import _ "embed" // for the page below

// Lessons is the text of the lessons. Package ui/lesson describes its layout.
//
//go:embed lessons.md
var Lessons string
