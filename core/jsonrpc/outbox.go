package jsonrpc

import (
	"bufio"
	"io"
	"sync"
)

// maxBacklog is how many bytes may wait for a peer that does not read, before the other is made to wait too.
const maxBacklog = 64 << 20

// An Outbox writes messages in the order sent. Sending never waits, so two
// peers that each write before they read cannot lock each other through us.
type Outbox struct {
	mu      sync.Mutex
	queue   []Message
	backlog int // the bytes that are not yet written
	written *sync.Cond
	closed  bool
	wake    chan struct{}
	done    chan struct{}
}

// NewOutbox returns an outbox that writes to w, and closes w when it is closed itself.
func NewOutbox(w io.WriteCloser) *Outbox {
	o := &Outbox{wake: make(chan struct{}, 1), done: make(chan struct{})}
	o.written = sync.NewCond(&o.mu)
	go func() {
		defer close(o.done)
		defer func() { _ = w.Close() }()
		// A peer that is gone shows itself to whoever reads from it, so errors are dropped here.
		buffered := bufio.NewWriterSize(w, 64<<10)
		for closed := false; !closed; {
			<-o.wake
			o.mu.Lock()
			batch := o.queue
			o.queue, closed = nil, o.closed
			o.mu.Unlock()
			size := 0
			for _, m := range batch {
				size += len(m.Header) + len(m.Body)
				_, _ = buffered.WriteString(m.Header)
				_, _ = buffered.WriteString(m.Body)
			}
			_ = buffered.Flush()
			o.mu.Lock()
			o.backlog -= size
			o.mu.Unlock()
			o.written.Broadcast()
		}
	}()
	return o
}

// Send queues a message, unless o is closed.
func (o *Outbox) Send(m Message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.closed {
		o.queue, o.backlog = append(o.queue, m), o.backlog+len(m.Header)+len(m.Body)
		o.signal()
	}
}

// AwaitRoom returns once the peer is not too far behind.
func (o *Outbox) AwaitRoom() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.backlog > maxBacklog && !o.closed {
		o.written.Wait()
	}
}

// Close returns a channel that is closed once all that was sent has been written.
func (o *Outbox) Close() <-chan struct{} {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	o.written.Broadcast()
	o.signal()
	return o.done
}

func (o *Outbox) signal() {
	select {
	case o.wake <- struct{}{}:
	default:
	}
}
