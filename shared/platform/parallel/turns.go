package parallel

import "sync"

// Queue makes callers with the same key go one after another, and lets those who waited together share one turn.
// It only spares one process repeated work and lost races: correctness rests on conditional writes.
// Its zero value is ready.
type Queue[T any] struct {
	mutex sync.Mutex
	byKey map[string]*line[T]
}

type line[T any] struct {
	sync.Mutex
	callers int
	// begun counts the turns begun. succeeded is the number of the latest one that returned no error.
	begun, succeeded uint64
	result           T
}

// Take runs work, which must read the truth afresh. When another caller's work began after this call and
// succeeded, it returns that result instead, since that work saw all that this one would.
func (q *Queue[T]) Take(key string, work func() (T, error)) (T, error) {
	return q.take(key, true, work)
}

func (q *Queue[T]) take(key string, mayShare bool, work func() (T, error)) (T, error) {
	q.mutex.Lock()
	if q.byKey == nil {
		q.byKey = map[string]*line[T]{}
	}
	own := q.byKey[key]
	if own == nil {
		own = &line[T]{}
		q.byKey[key] = own
	}
	own.callers++
	arrived := own.begun
	q.mutex.Unlock()

	own.Lock()
	defer func() {
		own.Unlock()
		q.mutex.Lock()
		defer q.mutex.Unlock()
		if own.callers--; own.callers == 0 {
			delete(q.byKey, key)
		}
	}()
	if mayShare && own.succeeded > arrived {
		return own.result, nil
	}
	q.mutex.Lock()
	own.begun++
	number := own.begun
	q.mutex.Unlock()
	result, err := work()
	if err == nil {
		own.succeeded, own.result = number, result
	}
	return result, err
}

// Turns is a Queue for work that has no result.
type Turns struct{ queue Queue[struct{}] }

// Take is Queue.Take.
func (t *Turns) Take(key string, work func() error) error {
	_, err := t.queue.Take(key, func() (struct{}, error) { return struct{}{}, work() })
	return err
}

// TakeOwn is Take for work that knows something which no other caller's does, and so always runs.
func (t *Turns) TakeOwn(key string, work func() error) error {
	_, err := t.queue.take(key, false, func() (struct{}, error) { return struct{}{}, work() })
	return err
}
