package live

// A Mailbox carries values from one goroutine to another. The latest wins, so the sender never waits.
type Mailbox[T any] chan T

// NewMailbox returns an empty mailbox.
func NewMailbox[T any]() Mailbox[T] { return make(Mailbox[T], 1) }

// Put replaces any value not yet taken. Only one goroutine may call it.
func (m Mailbox[T]) Put(v T) {
	select {
	case <-m:
	default:
	}
	m <- v
}
