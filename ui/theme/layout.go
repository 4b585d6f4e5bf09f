package theme

// Block pads or cuts lines to exactly width by height cells. Like all of this file, it takes any size, even a negative one.
func Block(lines []string, width, height int) []string {
	block := make([]string, max(0, height))
	for i := range block {
		if i < len(lines) {
			block[i] = lines[i]
		}
		block[i] = Fit(block[i], width)
	}
	return block
}

// Beside joins blocks of one height from left to right.
func Beside(blocks ...[]string) []string {
	var lines []string
	for _, block := range blocks {
		for i, line := range block {
			if i == len(lines) {
				lines = append(lines, "")
			}
			lines[i] += line
		}
	}
	return lines
}
