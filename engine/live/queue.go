package live

import (
	"context"
	"time"
)

const (
	// stepPatience is how long a running search may keep a command waiting before its step is abandoned.
	stepPatience = 8 * time.Millisecond
	// travelPatience is how long going to a generation may keep an urgent command waiting.
	travelPatience = 2 * time.Second
)

// A command runs on the session's goroutine, once the generation that was asked for before it is reached.
type command struct {
	do func(*worker) error
	// urgent says that it does not wait for ever.
	urgent bool
}

// A queue carries commands to the session's goroutine. The session's mutex guards it.
type queue struct {
	commands []command
	// sent counts the commands and the nudges so far.
	sent  int
	ready chan struct{}
	// These cancel the work under way. They are nil until there is any.
	abandonStep, abandonTravel context.CancelFunc
}

func (q *queue) push(c command) {
	q.commands = append(q.commands, c)
	q.hurry(c)
	q.nudge()
}

// hurry limits how long the work under way may keep a command waiting.
func (q *queue) hurry(c command) {
	if q.abandonStep == nil {
		return
	}
	time.AfterFunc(stepPatience, q.abandonStep)
	if c.urgent {
		time.AfterFunc(travelPatience, q.abandonTravel)
	}
}

// nudge wakes the goroutine, and asks it for a new snapshot.
func (q *queue) nudge() {
	q.sent++
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

// renew returns new contexts for the steps of a running search, and for going to a generation.
func (q *queue) renew(ctx context.Context) (stepping, travelling context.Context) {
	if q.abandonStep != nil {
		q.abandonStep()
		q.abandonTravel()
	}
	stepping, q.abandonStep = context.WithCancel(ctx)
	travelling, q.abandonTravel = context.WithCancel(ctx)
	for _, c := range q.commands {
		if c.urgent {
			q.hurry(c)
			break
		}
	}
	return stepping, travelling
}
