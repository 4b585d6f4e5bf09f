package view

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"
)

// A Memo is a value that is too slow to work out between frames. The zero Memo is empty.
type Memo[K comparable, V any] struct {
	key        K
	value      V
	done, busy bool
}

// Want returns the work that computes the value for key in the background, or nil if the memo has that value
// or is busy with another. Call it on each Refresh.
func (m *Memo[K, V]) Want(key K, compute func(ctx context.Context) V) Command {
	if m.busy || m.Has(key) {
		return nil
	}
	m.busy = true
	return Go(func(ctx context.Context) tea.Msg { return memoResult[K, V]{m, key, compute(ctx)} })
}

// Has reports whether the latest value is the one for key.
func (m *Memo[K, V]) Has(key K) bool { return m.done && m.key == key }

// Value returns the latest value, which is zero at first.
func (m *Memo[K, V]) Value() V { return m.value }

// A Result is a message with a memo's value. The explorer stores it, and a Refresh follows.
type Result interface{ Store() }

type memoResult[K comparable, V any] struct {
	memo  *Memo[K, V]
	key   K
	value V
}

func (r memoResult[K, V]) Store() { *r.memo = Memo[K, V]{key: r.key, value: r.value, done: true} }
