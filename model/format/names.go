package format

// names numbers distinct names from 0, in the order that they first come.
type names struct {
	list    []string
	numbers map[string]int32
	// Code runs in stretches, so the name that followed the last one before is tried first.
	follows []int32
	last    int32
}

func (n *names) number(name []byte) int32 {
	if len(n.list) == 0 {
		n.numbers = map[string]int32{}
	} else if guess := n.follows[n.last]; n.list[guess] == string(name) {
		n.last = guess
		return guess
	}
	number, ok := n.numbers[string(name)]
	if !ok {
		number = int32(len(n.list))
		n.list, n.follows = append(n.list, string(name)), append(n.follows, number)
		n.numbers[n.list[number]] = number
	}
	n.follows[n.last], n.last = number, number
	return number
}
